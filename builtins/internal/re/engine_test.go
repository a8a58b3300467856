package re

import (
	"context"
	"errors"
	"runtime"
	"strings"
	"testing"
	"time"

	"marceau/internal/value"
)

func newThread(ctx context.Context) *value.Thread {
	lock := value.NewInterpreterLock()
	lock.Acquire()
	return value.NewThread(ctx, nil, lock, &value.Control{})
}

func isMatchingSlowly() bool {
	stacks := make([]byte, 1<<20)
	return strings.Contains(string(stacks[:runtime.Stack(stacks, true)]), "findSlowly.func")
}

func eventually(holds func() bool) bool {
	for deadline := time.Now().Add(time.Minute); time.Now().Before(deadline); time.Sleep(5 * time.Millisecond) {
		if holds() {
			return true
		}
	}
	return false
}

func TestRunawayMatchEndsWhenInterrupted(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	go func() {
		eventually(isMatchingSlowly)
		cancel()
	}()
	thread := newThread(ctx)
	err := thread.Try(func() {
		finder(atStart)(thread, compile(`(a|aa)+\1$`, 0), strings.Repeat("a", 99)+"b", everywhere)
	})
	if !errors.Is(err, context.Canceled) {
		t.Errorf("got %v, want an interrupt", err)
	}
	if !eventually(func() bool { return !isMatchingSlowly() }) {
		t.Error("the abandoned match is still running")
	}
}

func TestSlowMatchGivesItsSpans(t *testing.T) {
	spans, err := findSlowly(newThread(t.Context()), `(x)?b`, []rune("ébb"), 2)
	if err != nil || len(spans) != 2 || spans[0] != (span{2, 3}) || spans[1] != (span{-1, -1}) {
		t.Errorf("got %v, %v", spans, err)
	}
}

func BenchmarkSearch(b *testing.B) {
	thread, search := newThread(b.Context()), finder(anywhere)
	lines := []any{
		`10.1.2.3 - - [05/Mar/2024:14:07:09 +0100] "GET /index.html HTTP/1.1" 200 5120`,
		`10.1.2.4 - - [05/Mar/2024:14:07:10 +0100] "POST /api/v1/items HTTP/1.1" 404 12`,
	}
	for i := 0; b.Loop(); i++ {
		search(thread, compile(`"(\w+) (\S+) [^"]*" (\d+)`, 0), lines[i%2], everywhere)
	}
}
