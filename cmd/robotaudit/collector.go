package main

import (
	"runtime"
	"runtime/debug"
	"runtime/metrics"
)

// paceCollector suits the garbage collector to audits, now and after each collection. By default a small crawl, which makes
// garbage fast and holds little, collects hundreds of times a second, and a large one takes twice the memory that it holds.
func paceCollector() {
	const leastGarbage, leastPercent = 96 << 20, 20
	const smallestHeap = 4 << 20 // as the runtime counts it
	live := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
	metrics.Read(live)
	debug.SetGCPercent(max(leastPercent, int(100*leastGarbage/max(smallestHeap, live[0].Value.Uint64()))))
	runtime.AddCleanup(new(metrics.Sample), func(struct{}) { paceCollector() }, struct{}{})
}
