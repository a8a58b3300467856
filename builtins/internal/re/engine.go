package re

import (
	"errors"
	"slices"
	"sync"
	"time"

	"github.com/dlclark/regexp2/v2"

	"marceau/internal/value"
)

// regexp2 cannot be cancelled; it only has a time limit. So a match is first
// tried with a short limit, and the rare one that outlasts it starts again on a
// goroutine of its own, where it can be abandoned: see findSlowly.
const (
	quickTime     = 20 * time.Millisecond
	clockPeriod   = 20 * time.Millisecond
	firstSlowTime = 4 * time.Second
	longestTime   = 10 * time.Minute
	// maxBacktracking is in words of eight bytes.
	maxBacktracking = 1 << 25
)

var setClockPeriod = sync.OnceFunc(func() { regexp2.SetTimeoutCheckPeriod(clockPeriod) })

func compileProgram(translated string, limit time.Duration) *regexp2.Regexp {
	setClockPeriod()
	program, err := regexp2.Compile(translated, regexp2.OptionMaxBacktrackingStackSize(maxBacktracking))
	if err != nil {
		panic(errorType.New("the pattern is not supported: %v", err))
	}
	program.MatchTimeout = limit
	return program
}

// span is where a group matched, in characters. Both are -1 if it did not.
type span struct{ start, stop int }

// find appends the span of each group of the first match, if there is one.
func find(t *value.Thread, program *regexp2.Regexp, chars []rune, from int, spans []span) []span {
	found, err := findNow(program, chars, from, spans)
	if errors.Is(err, regexp2.ErrMatchTimeout) {
		found, err = findSlowly(t, program.String(), chars, from)
		found = append(spans, found...)
	}
	switch {
	case err == nil:
		return found
	case errors.Is(err, regexp2.ErrBacktrackingStackLimit):
		panic(value.MemoryError.New("the match needs more than %d MiB to backtrack", maxBacktracking*8>>20))
	case errors.Is(err, regexp2.ErrMatchTimeout):
		panic(value.RuntimeError.New("one match took more than %v", longestTime))
	}
	panic(err)
}

func findNow(program *regexp2.Regexp, chars []rune, from int, spans []span) ([]span, error) {
	err := program.FindRunesMatches(chars, from, func(view regexp2.MatchView) bool {
		for number := range view.GroupCount() {
			start, length, matched := view.GroupRange(number)
			if !matched {
				start = -1
			}
			spans = append(spans, span{start, start + length})
		}
		return false
	})
	return spans, err
}

// findSlowly tries a match again and again, with twice the time limit each time.
// An interrupt returns at once, and the attempt that it leaves ends at its limit.
func findSlowly(t *value.Thread, translated string, chars []rune, from int) ([]span, error) {
	type outcome struct {
		spans []span
		err   error
	}
	private := slices.Clone(chars) // An abandoned attempt outlives the caller's buffer.
	for limit := firstSlowTime; ; limit = min(2*limit, longestTime) {
		program := compileProgram(translated, limit)
		finished := make(chan outcome, 1)
		go func() {
			var o outcome
			if raised := value.Try(func() { o.spans, o.err = findNow(program, private, from, nil) }); raised != nil {
				o.err = raised
			}
			finished <- o
		}()
		var result outcome
		t.Wait(func() {
			select {
			case result = <-finished:
			case <-t.Context().Done():
			}
		})
		if interrupt := t.Interrupted(); interrupt != nil {
			return nil, interrupt
		}
		if limit == longestTime || !errors.Is(result.err, regexp2.ErrMatchTimeout) {
			return result.spans, result.err
		}
	}
}
