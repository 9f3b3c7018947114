package main

import (
	"runtime/debug"
	"runtime/metrics"
	"time"
)

// paceCollector keeps the garbage collector suited to audits. By default a small crawl, which makes garbage fast
// and holds little, collects hundreds of times a second, and a large one takes twice the memory that it holds.
// It goes by the clock, as a hook on collections misses some, and one stale setting can cost gigabytes.
func paceCollector() {
	const leastGarbage, leastPercent = 96 << 20, 20
	const smallestHeap = 4 << 20 // as the runtime counts it
	live, current := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}, 0
	for tick := time.Tick(25 * time.Millisecond); ; <-tick {
		metrics.Read(live)
		if percent := max(leastPercent, int(100*leastGarbage/max(smallestHeap, live[0].Value.Uint64()))); percent != current {
			debug.SetGCPercent(percent)
			current = percent
		}
	}
}
