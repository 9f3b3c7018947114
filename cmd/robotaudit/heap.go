package main

import (
	"os"
	"runtime/debug"
)

// tuneCollector suits the garbage collector to audits, and returns a ballast
// to keep alive. By default a small crawl, which makes garbage fast and holds
// little, collects hundreds of times a second, and a large one takes twice the
// memory that it holds. The ballast counts as held and, being untouched, takes none.
func tuneCollector() (ballast []byte) {
	if os.Getenv("GOGC") != "" {
		return nil
	}
	debug.SetGCPercent(50)
	return make([]byte, 64<<20)
}
