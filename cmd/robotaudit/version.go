package main

import (
	"cmp"
	"runtime/debug"
)

// release is set by the Makefile, through the linker.
var release string

// version returns the release that the Makefile names, or else the version that the Go toolchain recorded.
func version() string {
	recorded := ""
	if build, ok := debug.ReadBuildInfo(); ok {
		recorded = build.Main.Version
	}
	return cmp.Or(release, recorded, "(devel)")
}
