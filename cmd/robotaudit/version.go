package main

import "runtime/debug"

// version is what the Go toolchain recorded of the checkout that was built.
func version() string {
	if build, ok := debug.ReadBuildInfo(); ok && build.Main.Version != "" {
		return build.Main.Version
	}
	return "(devel)"
}
