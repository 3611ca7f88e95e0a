// Package parallel runs work on several goroutines without letting a panic end the process.
package parallel

import (
	"runtime/debug"
	"sync/atomic"

	"golang.org/x/sync/errgroup"
)

// Group is an errgroup.Group whose Wait panics if one of its functions did, so that the waiter's caller can recover.
type Group struct {
	errgroup.Group
	first atomic.Pointer[Panic]
}

// Panic is what Wait panics with.
type Panic struct {
	Value any
	Stack []byte // of the goroutine that first panicked
}

// Recovered describes the result of recover. Call it from the deferred function, while the stack still stands.
func Recovered(value any) *Panic {
	if passed, ok := value.(*Panic); ok {
		return passed
	}
	return &Panic{value, debug.Stack()}
}

// Go runs work on a new goroutine, once the group's limit allows.
func (g *Group) Go(work func() error) {
	g.Group.Go(func() error {
		defer func() {
			if value := recover(); value != nil {
				g.first.CompareAndSwap(nil, Recovered(value))
			}
		}()
		return work()
	})
}

// Wait waits for all work, and returns its first error.
func (g *Group) Wait() error {
	err := g.Group.Wait()
	if first := g.first.Load(); first != nil {
		panic(first)
	}
	return err
}
