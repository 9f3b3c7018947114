package main

import (
	"fmt"
	"log"
	"os/exec"
	"time"
)

// audit has the programs take turns, since a machine's speed drifts.
func (b *bench) audit() {
	site := b.serve(20_000)
	_, noWget := exec.LookPath("wget2")
	var audits, baselines, downloads []cost
	for turn := range 5 {
		if turn%2 == 0 {
			baselines = append(baselines, b.baseline(site))
		}
		audits = append(audits, b.crawl(site, 32))
		if noWget == nil {
			downloads = append(downloads, b.download(site))
		}
	}
	ours, theirs := middle(audits), middle(baselines)
	b.atLeast("Audit of 20,000 pages", theirs.seconds/ours.seconds, "x", 8, 15, against(ours, theirs))
	if noWget != nil {
		log.Println("skipped in part: it needs wget2")
		return
	}
	theirs = middle(downloads)
	b.atLeast("  against wget2", theirs.seconds/ours.seconds, "x", 1.2, 2, fmt.Sprintf("against %.2f s", theirs.seconds))
}

// download times wget2 to its last request, as it lingers after that. It misses the pages that only a sitemap lists.
func (b *bench) download(site string) cost {
	getCounts(site + "__stats?reset=1")
	wget := exec.Command("wget2", "--quiet", "--recursive", "--level=inf", "--max-threads=32", "--robots=off", "--delete-after", site)
	wget.Dir = b.emptyFolder("theirs")
	start := time.Now()
	check(wget.Start())
	requests, last := 0, start
	for time.Since(last) < time.Second {
		time.Sleep(20 * time.Millisecond)
		if now := getCounts(site + "__stats")["requests"]; now > requests {
			requests, last = now, time.Now()
		}
	}
	stop(wget)
	return cost{seconds: last.Sub(start).Seconds()}
}
