package main

import (
	"context"
	"os"
	"os/signal"
	"sync"
	"sync/atomic"
	"syscall"
	"time"

	"marceau/internal/pipeline/op"
	"marceau/internal/session"
	"marceau/internal/syntax"
	"marceau/internal/value"
	"marceau/parser"
)

// cleanUpTime is how long an interrupted script gets to end its children and
// remove its temporary files. Only one that is stuck in a system call needs it all.
const cleanUpTime = time.Second

// echoTime is how soon a second signal is taken for the first again: timeout sends one to us, and one to our group.
const echoTime = 250 * time.Millisecond

// deliveryTime is ample for a signal that we send ourselves to arrive.
const deliveryTime = 100 * time.Millisecond

// interrupted is set once SIGINT has ended a script.
var interrupted atomic.Bool

// untilSignal runs a script that Ctrl-C, SIGTERM or SIGHUP interrupts, and gives its status.
func untilSignal(cleanup *op.Cleanup, run func(ctx context.Context) int) int {
	ctx, cancel := context.WithCancel(context.Background())
	defer cancel()
	// Listening waits on another thread for about as long as the first parse takes to build the grammar.
	signals := make(chan os.Signal, 1)
	var listening sync.WaitGroup
	listening.Go(func() { listen(signals) })
	_, _ = parser.Parse(&syntax.Source{})
	listening.Wait()
	caught := make(chan int, 1)
	go func() {
		ending := (<-signals).(syscall.Signal)
		interrupted.Store(ending == syscall.SIGINT)
		status := 128 + int(ending)
		caught <- status
		cancel()
		value.AbandonArithmetic()
		awaitCleanup(cleanup, signals)
		exit(status)
	}()
	status := run(ctx)
	select {
	case status = <-caught:
		return status
	default:
	}
	if status == session.StatusInterrupted {
		// Ctrl-C reached a program that had the terminal, and is being passed on to us.
		select {
		case <-caught:
		case <-time.After(deliveryTime):
		}
	}
	return status
}

// awaitCleanup waits until an interrupted script has had its time, not counting that of its
// deferred blocks. A later signal cuts short the one that is running.
func awaitCleanup(cleanup *op.Cleanup, signals <-chan os.Signal) {
	const tick = 50 * time.Millisecond
	began := time.Now()
	for idle := time.Duration(0); idle < cleanUpTime; {
		select {
		case <-signals:
			if time.Since(began) > echoTime {
				cleanup.Interrupt(nil)
			}
		case <-time.After(tick):
			idle += tick
		}
		if cleanup.Busy() {
			idle = 0
		}
	}
}

// exit ends the process. After Ctrl-C it dies by the signal, which is what makes a
// calling shell leave its loop.
func exit(status int) {
	if interrupted.Load() {
		signal.Reset(syscall.SIGINT)
		_ = syscall.Kill(os.Getpid(), syscall.SIGINT)
		time.Sleep(deliveryTime)
	}
	os.Exit(status)
}

func listen(endings chan<- os.Signal) {
	// With a handler, a write to a closed pipe fails instead of killing us.
	signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE)
	for _, ending := range []os.Signal{syscall.SIGINT, syscall.SIGQUIT, syscall.SIGTERM, syscall.SIGHUP} {
		if !signal.Ignored(ending) {
			signal.Notify(endings, ending)
		}
	}
}
