package main

import (
	"math"
	"os"
	"runtime"
	"runtime/debug"
)

// quietHeap is the memory that a run may take before it first collects garbage. Most checks end sooner.
const quietHeap = 88 << 20

// growthPercent is how far the heap grows between later collections. Much of it stays in use, so doubling would waste memory.
const growthPercent = 35

// tuneCollector suits the garbage collector to a short run, unless the user has set it.
func tuneCollector() {
	if os.Getenv("GOGC") != "" || os.Getenv("GOMEMLIMIT") != "" {
		return
	}
	debug.SetGCPercent(-1)
	debug.SetMemoryLimit(quietHeap)
	// A limit that stayed would make a large run collect without pause, so the first collection lifts it.
	runtime.AddCleanup(new([64]byte), func(percent int) {
		debug.SetGCPercent(percent)
		debug.SetMemoryLimit(math.MaxInt64)
	}, growthPercent)
}
