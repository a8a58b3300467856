package main

import (
	"context"
	"os"
	"os/signal"
	"sync"
	"syscall"
	"time"

	"marceau/internal/syntax"
	"marceau/internal/value"
	"marceau/parser"
)

// cleanUpTime is how long an interrupted script gets to end its children and
// remove its temporary files. Only one that is stuck in a system call needs it all.
const cleanUpTime = time.Second

// untilSignal runs a script that Ctrl-C, SIGTERM or SIGHUP interrupts, and gives its status.
func untilSignal(run func(ctx context.Context) int) int {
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
		status := 128 + int((<-signals).(syscall.Signal))
		caught <- status
		cancel()
		value.AbandonArithmetic()
		time.Sleep(cleanUpTime)
		os.Exit(status)
	}()
	status := run(ctx)
	select {
	case status = <-caught:
	default:
	}
	return status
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
