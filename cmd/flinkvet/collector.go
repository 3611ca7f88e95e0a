package main

import (
	"math"
	"os"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
)

// quietHeap is the memory that a run may take before it first collects garbage. Most checks end sooner.
const quietHeap = 88 << 20

// tuneCollector suits the garbage collector to a short run, unless the user has set it.
func tuneCollector() {
	if os.Getenv("GOGC") != "" || os.Getenv("GOMEMLIMIT") != "" {
		return
	}
	debug.SetGCPercent(-1)
	debug.SetMemoryLimit(quietHeap)
	// A limit that stayed would make a large run collect without pause, so the first collection lifts it.
	afterCollection(func() {
		adjustHeadroom()
		debug.SetMemoryLimit(math.MaxInt64)
	})
}

// adjustHeadroom lets the heap grow by about a fixed amount between collections, rather than double, and
// does so again after each. Nearly all that a check allocates stays in use, so doubling would only waste memory.
func adjustHeadroom() {
	const headroom, leastPercent, mostPercent = 48 << 20, 20, 60
	live := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
	metrics.Read(live)
	debug.SetGCPercent(int(min(max(100*headroom/max(live[0].Value.Uint64(), 1), leastPercent), mostPercent)))
	afterCollection(adjustHeadroom)
}

func afterCollection(do func()) {
	runtime.AddCleanup(new([64]byte), func(do func()) { do() }, do)
}
