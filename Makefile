export CGO_ENABLED := 0
# Property tests try the same cases each time; set another seed to try others.
export RAPID_SEED ?= 1

GOLANGCI_LINT := go run github.com/golangci/golangci-lint/v2/cmd/golangci-lint@v2.12.2
FUZZ_TIME ?= 2m

# The tag that is checked out, or else a name made from the commit.
export VERSION ?= $(shell git describe --tags --dirty --match 'v*' 2>/dev/null || \
	git describe --always --dirty 2>/dev/null | sed 's/^/v0.0.0+g/')

.PHONY: build demo test lab lint fuzz bench dist

build: ## build bin/robotaudit
	go build -ldflags '-X main.release=$(VERSION)' -o bin/ ./cmd/robotaudit

demo: build ## audit the demo site, with no network
	bin/robotaudit audit testdata/demo/site --base-url https://oakandlinen.example \
		--urls testdata/demo/search-console.csv --out audits/demo
	bin/robotaudit logs testdata/demo/access.log.gz --site audits/demo \
		--ranges testdata/demo/ranges --robots-since 2026-10-10

# The fleet's tests mostly wait, so more can run at once than there are cores.
test:
	go test -parallel 4 ./...

# No caching: the result also depends on the program and on the installed sites.
lab: ## check conclusions on real site software, as root; ONLY=TestAudit/www/posts-404 picks cases, and SAMPLE=1 one in six
	go test -tags lab -count=1 -timeout 30m -v $(if $(SAMPLE),-short) -run '$(value ONLY)' ./cmd/robotaudit/labtest

lint:
	@unformatted=$$(gofmt -l .); test -z "$$unformatted" || { echo "run gofmt on: $$unformatted"; exit 1; }
	go vet -tags lab ./...
	go vet -C testdata/bench ./...
	$(GOLANGCI_LINT) run

fuzz: ## run each fuzz target for FUZZ_TIME
	@set -e; grep -r --include='*_test.go' -o '^func Fuzz[A-Za-z]*' . | while IFS=: read -r file target; do \
		go test "$$(dirname "$$file")" -run '^$$' -fuzz "^$${target#func }$$" -fuzztime $(FUZZ_TIME) -fuzzminimizetime 1s; \
	done

bench: ## time robotaudit against the baseline; ONLY=audit,latency picks jobs
	go run -C testdata/bench ./run -only "$(ONLY)"

dist: build ## build archives and Debian packages into dist/
	.ci/dist
