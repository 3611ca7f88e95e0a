package parallel_test

import (
	"errors"
	"io"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"flinkvet/internal/parallel"
)

func crash() error { panic("boom") }

func TestAPanicReachesTheOutermostWaiterWithItsStack(t *testing.T) {
	defer func() {
		if p := parallel.Recovered(recover()); p.Value != "boom" || !strings.Contains(string(p.Stack), "crash") {
			t.Errorf("got %v at\n%s", p.Value, p.Stack)
		}
	}()
	var outer parallel.Group
	outer.Go(func() error {
		var inner parallel.Group
		inner.Go(crash)
		return inner.Wait()
	})
	_ = outer.Wait()
}

func TestAnErrorStaysAnError(t *testing.T) {
	var group parallel.Group
	group.Go(func() error { return io.EOF })
	if err := group.Wait(); !errors.Is(err, io.EOF) {
		t.Error(err)
	}
}

func TestTryDoesAllTheWorkAndReturnsTheFirstFailureInOrder(t *testing.T) {
	done := make([]bool, 100)
	err := parallel.Try(len(done), func(i int) error {
		done[i] = true
		return map[int]error{40: io.EOF, 41: io.ErrClosedPipe}[i]
	})
	if !errors.Is(err, io.EOF) || slices.Contains(done, false) {
		t.Errorf("got %v after %v", err, done)
	}
}

func TestMemoComputesEachKeyOnce(t *testing.T) {
	var memo parallel.Memo[int, int]
	var computed atomic.Int32
	parallel.Each(100, func(i int) {
		if got := memo.Get(i%2, func() int { computed.Add(1); return 10 + i%2 }); got != 10+i%2 {
			t.Errorf("got %d for %d", got, i%2)
		}
	})
	if computed.Load() != 2 {
		t.Errorf("computed %d times", computed.Load())
	}
}
