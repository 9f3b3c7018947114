package redirects

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"net/http"
	"strconv"
	"strings"

	"robotaudit/audit/sheet"
	"robotaudit/audit/weburl"
)

// A Host applies a built folder's _redirects and _headers as Netlify and Cloudflare do.
// Like them, it skips a line that it cannot read. The zero Host has no rules.
type Host struct {
	site     weburl.Origin
	rules    Map
	statuses map[int32]int // by line
	headers  []headerRule
}

// A headerRule is one block of a _headers file.
type headerRule struct {
	pattern *pattern
	lines   []string
}

// ReadHost reads the rules of a folder that will be served at the root of a site.
func ReadHost(folder fs.FS, site weburl.Origin) (Host, error) {
	rules, rulesErr := readOptional(folder, "_redirects")
	headers, headersErr := readOptional(folder, "_headers")
	host := Host{site: site, statuses: map[int32]int{}, headers: readHeaders(headers)}
	var rows []Row
	for line := range netlifyLines(rules) {
		status, _ := strconv.Atoi(cmp.Or(line.status, "301")) // three digits
		line.status = ""                                      // so that a rewrite keeps its target
		if status >= http.StatusBadRequest {
			line.to = cmp.Or(line.to, "/404.html")
		}
		if row, err := line.read(); err == nil {
			row.number, row.mayLoop = int32(line.number), row.forced && !row.passes && !weburl.HasScheme(line.from)
			rows, host.statuses[row.number] = append(rows, row), status
		}
	}
	host.rules = NewMap(site, site, rows)
	return host, cmp.Or(rulesErr, headersErr)
}

func readOptional(folder fs.FS, name string) (string, error) {
	file, err := folder.Open(name)
	if errors.Is(err, fs.ErrNotExist) {
		return "", nil
	}
	if err != nil {
		return "", err
	}
	defer file.Close()
	data, err := sheet.Load(file, sheet.MaxBytes)
	if err != nil {
		return "", fmt.Errorf("%s: %w", name, err)
	}
	return sheet.Decode(data)
}

func readHeaders(text string) (rules []headerRule) {
	for line := range strings.Lines(text) {
		switch line = strings.TrimSpace(line); {
		case strings.HasPrefix(line, "/"), weburl.HasScheme(line):
			// A host name with a placeholder is for previews, and gives no pattern.
			compiled, _ := wildcard(draft{from: line, Row: Row{anySlash: true}})
			rules = append(rules, headerRule{pattern: compiled})
		case rules != nil && !strings.HasPrefix(line, "#"):
			last := &rules[len(rules)-1]
			last.lines = append(last.lines, line)
		}
	}
	return rules
}

// Rule returns the status that a rule gives an address, or 0, and where it leads. Status 200 is a rewrite.
func (h *Host) Rule(address weburl.URL, hasFile bool) (status int, to weburl.URL) {
	row, found := h.rules.Find(address)
	if !found || row.Shadowed && hasFile {
		return 0, to
	}
	return h.statuses[row.number], row.To
}

// AddHeaders adds those that an address is served with.
func (h *Host) AddHeaders(header http.Header, address weburl.URL) {
	if h.headers == nil {
		return
	}
	request := newRequest(address, h.site)
	for _, rule := range h.headers {
		if rule.pattern == nil {
			continue
		}
		if _, matches := rule.pattern.apply(&request, h.site); matches {
			rule.addTo(header)
		}
	}
}

func (r headerRule) addTo(header http.Header) {
	for _, line := range r.lines {
		name, value, hasValue := strings.Cut(line, ":")
		name, detaches := strings.CutPrefix(name, "!")
		switch name = http.CanonicalHeaderKey(strings.TrimSpace(name)); {
		case detaches:
			header.Del(name)
		case name == "Content-Type":
			header.Set(name, strings.TrimSpace(value))
		case hasValue:
			header.Add(name, strings.TrimSpace(value))
		}
	}
}
