package re

import (
	"errors"
	"runtime/debug"
	"sync"
	"syscall"
	"time"
	"unsafe"

	"github.com/dlclark/regexp2/v2"

	"marceau/internal/value"
)

// regexp2 cannot be cancelled; it only has a time limit. So a match is first
// tried with a short limit, and the rare one that outlasts it starts again on a
// goroutine of its own, where it can be stopped: see findSlowly.
const (
	quickTime   = 20 * time.Millisecond
	clockPeriod = 20 * time.Millisecond
	longestTime = 10 * time.Minute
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

// findSlowly matches a copy of the subject in memory of its own. If the thread
// is interrupted, that memory is made unreadable, so that the abandoned match
// faults and ends instead of keeping a core busy.
func findSlowly(t *value.Thread, translated string, chars []rune, from int) ([]span, error) {
	program := compileProgram(translated, longestTime)
	memory, err := syscall.Mmap(-1, 0, (len(chars)+1)*int(unsafe.Sizeof(rune(0))),
		syscall.PROT_READ|syscall.PROT_WRITE, syscall.MAP_ANON|syscall.MAP_PRIVATE)
	if err != nil {
		return nil, value.NewOSError(err)
	}
	private := unsafe.Slice((*rune)(unsafe.Pointer(&memory[0])), len(chars))
	copy(private, chars)

	var spans []span
	var failure error
	finished, released := make(chan struct{}), make(chan struct{})
	defer close(released)
	go func() {
		debug.SetPanicOnFault(true)
		if fault := value.Try(func() { spans, failure = findNow(program, private, from, nil) }); fault != nil {
			failure = fault
		}
		close(finished)
		<-released
		_ = syscall.Munmap(memory) // It fails only for what was never mapped.
	}()
	t.Wait(func() {
		select {
		case <-finished:
		case <-t.Context().Done():
		}
	})
	if interrupt := t.Interrupted(); interrupt != nil {
		_ = syscall.Mprotect(memory, syscall.PROT_NONE) // Failing that, longestTime ends the match.
		return nil, interrupt
	}
	return spans, failure
}
