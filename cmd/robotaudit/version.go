package main

import (
	"cmp"
	"runtime/debug"
)

// release is set by the Makefile, through the linker.
var release string

// version names the checkout that was built, by the Makefile's word or else the Go toolchain's.
func version() string {
	recorded := ""
	if build, ok := debug.ReadBuildInfo(); ok {
		recorded = build.Main.Version
	}
	return cmp.Or(release, recorded, "(devel)")
}
