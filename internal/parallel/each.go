package parallel

import (
	"cmp"
	"runtime"
	"sync/atomic"
)

// Each calls work for every index below count, on as many goroutines as there are cores.
func Each(count int, work func(i int)) {
	var next atomic.Int64
	var workers Group
	for range min(count, runtime.GOMAXPROCS(0)) {
		workers.Go(func() error {
			for i := int(next.Add(1)) - 1; i < count; i = int(next.Add(1)) - 1 {
				work(i)
			}
			return nil
		})
	}
	_ = workers.Wait()
}

// Try is Each for work that can fail. It returns the failure with the lowest index, so that timing does not choose the message.
func Try(count int, work func(i int) error) error {
	failures := make([]error, count)
	Each(count, func(i int) { failures[i] = work(i) })
	return cmp.Or(failures...)
}
