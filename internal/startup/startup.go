// Package startup lets the heap of a program that imports it reach 64 MB before it is collected.
// Collecting a tiny heap again and again is much of the cost of starting and of loading the rules.
//
// It imports so little that it is initialised before the large libraries, which would
// set off the first collection before main began.
package startup

import (
	"os"
	"runtime"
	"runtime/debug"
)

func init() {
	if os.Getenv("GOGC") != "" {
		return
	}
	const percent = 1600 // the first collection comes at this share of 4 MB
	usual := debug.SetGCPercent(percent)
	runtime.AddCleanup(new(*int), func(usual int) { debug.SetGCPercent(usual) }, usual)
}
