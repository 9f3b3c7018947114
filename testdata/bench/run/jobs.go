package main

import (
	"fmt"
	"log"
	"os"
	"path"
	"regexp"
	"slices"
	"strconv"
)

func against(ours, theirs cost) string { return fmt.Sprintf("%v against %v", ours, theirs) }

// median runs a short job three times, as one run of it is mostly noise.
func median(run func() cost) cost { return middle([]cost{run(), run(), run()}) }

func middle(costs []cost) cost {
	slices.SortFunc(costs, func(a, b cost) int { return int(1e6 * (a.seconds - b.seconds)) })
	return costs[len(costs)/2]
}

func (b *bench) crawl(site string, connections int, arguments ...string) cost {
	return b.auditInto(b.emptyFolder("ours"), site, append(arguments, "--fetch-blocked", "--concurrency", strconv.Itoa(connections))...)
}

func (b *bench) sitemaps() {
	site := b.serve(1_000_000)
	theirs := b.baseline(site, "-no-crawl")
	ours := median(func() cost { return b.auditInto(b.emptyFolder("ours"), site, "--no-crawl") })
	b.atLeast("1,000,000 sitemap URLs", theirs.seconds/ours.seconds, "x", 30, 50, against(ours, theirs))
	b.atMost("  its memory", ours.megabytes, " MB", 350, 200, "")

	const live = "benchsite/robots.txt"
	edited := b.path("edited.txt")
	check(os.WriteFile(edited, append(must(os.ReadFile(live)), "\nUser-agent: *\nDisallow: /help/\n"...), 0o666))
	whatIf := median(func() cost { return b.time(1, "robotaudit", "diff", live, edited, "--site", b.path("ours")) })
	b.atLeast("What-if on that run", theirs.seconds/whatIf.seconds, "x", 50, 150, whatIf.String())

	check(os.Setenv("ROBOTAUDIT_BENCH_AUDIT", b.path("ours")))
	times := b.goBenchmark("./audit", "Judge", "3x")
	b.atMost("Judging all agents against core", times["all"]/times["core"], "x", 1.5, 1.5,
		fmt.Sprintf("%.2f s against %.2f s", times["all"]/1e9, times["core"]/1e9))
}

func (b *bench) latency() {
	const perSecond = 20 // on one connection, at 50 ms
	for _, connections := range []int{5, 32} {
		pages := 20 * perSecond * connections
		took := b.crawl(b.serve(pages, "-latency", "50ms"), connections)
		b.atLeast(fmt.Sprintf("Share of the rate that 50 ms allows, %d connections", connections),
			100*float64(pages)/float64(perSecond*connections)/took.seconds, "%", 90, 98, fmt.Sprintf("%d pages in %v", pages, took))
	}
}

func (b *bench) million() {
	tenth := b.crawl(b.serve(100_000, "-page-kb", "14"), 32)
	whole := b.crawl(b.serve(1_000_000, "-page-kb", "14"), 32)
	b.atMost("Crawl of 1,000,000 pages: memory", whole.megabytes, " MB", 500, 300, "")
	b.atMost("  time a page, against 100,000 pages", whole.seconds/tenth.seconds/10, "x", 1.5, 1.5, against(whole, tenth))
}

func (b *bench) growth() {
	one := b.auditInto(b.emptyFolder("ours"), b.serve(1_000_000), "--no-crawl")
	five := b.auditInto(b.emptyFolder("ours"), b.serve(5_000_000), "--no-crawl")
	b.atMost("5,000,000 sitemap URLs: time a URL, against 1,000,000", five.seconds/one.seconds/5, "x", 1.25, 1, against(five, one))
	b.atMost("  memory a URL", five.megabytes/one.megabytes/5, "x", 1.25, 1, "")
}

func (b *bench) matcher() {
	if os.Getenv("ROBOTAUDIT_CONFORMANCE") == "" {
		log.Println("skipped: it reads real files from the folder that ROBOTAUDIT_CONFORMANCE names")
		return
	}
	times := b.goBenchmark("./matcher", "RealFiles", "1s")
	for _, file := range []struct {
		name, rules string
		floor       float64
	}{{"patient.info", "20", 20}, {"www.screwfix.com", "369", 1000}, {"www.runescape.com", "4,997", 250}} {
		ours, theirs := times["protego--"+file.name+".txt/ours"], times["protego--"+file.name+".txt/temoto"]
		b.atLeast("Matcher against temoto, "+file.rules+" rules", theirs/ours, "x", file.floor, 2*file.floor,
			fmt.Sprintf("%.0f ns against %.0f ns", ours, theirs))
	}
}

// wildcards compares the slowest kind of file with the index against the slowest without it.
func (b *bench) wildcards() {
	slowest := map[string]float64{}
	for name, nanoseconds := range b.goBenchmark("./matcher", "NearMisses", "1s") {
		slowest[path.Base(name)] = max(slowest[path.Base(name)], nanoseconds)
	}
	ours, theirs := slowest["indexed"], slowest["one-by-one"]
	b.atLeast("500 KiB of like wildcards, against trying each rule", theirs/ours, "x", 5, 20, fmt.Sprintf("%.2f ms against %.2f ms", ours/1e6, theirs/1e6))
}

// goBenchmark returns the nanoseconds that each part of a Go benchmark takes.
func (b *bench) goBenchmark(pkg, name, length string) map[string]float64 {
	output := b.goCommand(b.repo, "test", pkg, "-run", "^$", "-bench", name, "-benchtime", length)
	times := map[string]float64{}
	for _, row := range regexp.MustCompile(`(?m)^Benchmark\w+/(\S+?)(?:-\d+)?\s+\d+\s+([\d.]+) ns/op`).FindAllStringSubmatch(output, -1) {
		times[row[1]] = must(strconv.ParseFloat(row[2], 64))
	}
	return times
}
