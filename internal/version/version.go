// Package version holds the versions of the program and of the files that it reads and writes.
package version

import (
	"runtime/debug"
	"slices"
)

// The formats of files. A netdse reads every format up to its own.
const (
	Study   = 1
	Journal = 1
	Results = 1
)

// Module is netdse's module path.
const Module = "github.com/netdse/netdse"

// release is set by make dist, through the linker.
var release string

// Program returns the version of the release, or else the one that Go recorded for the module, or else "devel".
func Program() string {
	if release != "" {
		return release
	}
	if info, ok := debug.ReadBuildInfo(); ok {
		for _, module := range append(slices.Clone(info.Deps), &info.Main) {
			if module.Path == Module && module.Replace == nil && module.Version != "(devel)" && module.Version != "" {
				return module.Version
			}
		}
	}
	return "devel"
}
