package re

import (
	"context"
	"errors"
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

func TestRunawayMatchEndsWhenInterrupted(t *testing.T) {
	for source, length := range map[string]int{
		`(a|aa)+\1$`: 99, `(?:(?:){2000000000}){2000000000}`: 1, `(?:(?=a*b)a)*c?`: 1 << 23, `a{2,9999999}\d`: 1 << 23,
	} {
		ctx, cancel := context.WithTimeout(t.Context(), 20*time.Millisecond)
		thread, subject := newThread(ctx), text{data: strings.Repeat("a", length) + "b"}
		err := thread.Try(func() { finder(anywhere)(thread, compile(source, 0), subject, everywhere) })
		cancel()
		if !errors.Is(err, context.DeadlineExceeded) {
			t.Errorf("%s gave %v, want an interrupt", source, err)
		}
	}
}

const logLine = `10.1.2.3 - - [05/Mar/2024:14:07:09 +0100] "GET /index.html HTTP/1.1" 200 5120`

func BenchmarkSearch(b *testing.B) {
	thread, search := newThread(b.Context()), finder(anywhere)
	for b.Loop() {
		search(thread, compile(`"(\w+) (\S+) [^"]*" (\d+)`, 0), text{data: logLine}, everywhere)
	}
}

func BenchmarkSubstitute(b *testing.B) {
	thread, args := newThread(b.Context()), []any{"#", logLine, 0}
	for b.Loop() {
		substitute(thread, compile(`[0-9]+`, 0), args)
	}
}
