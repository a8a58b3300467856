package shell

import (
	"cmp"
	"context"
	"errors"
	"iter"
	"sync"

	"marceau/internal/session"
	"marceau/internal/stream"
	"marceau/internal/stream/diag"
	"marceau/internal/syntax"
	"marceau/internal/value"
)

// Rows runs one pipeline, and yields the fields of each row that leaves it.
// Leaving the loop stops the pipeline, as Ctrl-C would.
//
// Each error row is yielded as an error, and the rows go on. A failure that ends
// the pipeline is yielded last: a syntax or command error, the context's error,
// or a [*StatusError] for a program that failed.
func (s *Session) Rows(ctx context.Context, pipeline string) iter.Seq2[[]any, error] {
	return func(yield func([]any, error) bool) {
		// Rows may be made on several goroutines, but the loop's body belongs on this one.
		running, cancel := context.WithCancel(ctx)
		r := &relay{arrived: make(chan struct{}, 1), ended: make(chan struct{})}
		go r.run(running, s, pipeline)
		defer func() {
			cancel()
			<-r.ended
		}()
		if r.deliver(yield) {
			if err := cmp.Or(ctx.Err(), r.failure); err != nil {
				yield(nil, err)
			}
		}
	}
}

// relay hands rows and errors over in order. The pipeline waits for each row to
// be dealt with, so it never runs ahead.
type relay struct {
	mutex    sync.Mutex
	waiting  []item
	reported bool
	arrived  chan struct{}
	// failure is set before ended is closed.
	failure error
	ended   chan struct{}
}

type item struct {
	fields []any
	err    error
	taken  chan struct{}
}

func (r *relay) run(ctx context.Context, s *Session, pipeline string) {
	defer close(r.ended)
	r.failure = s.core.Do(ctx, nil, func(t *value.Thread) error {
		status, err := s.core.RunPipeline(t, &syntax.Source{Name: "<pipeline>", Text: pipeline}, session.Destination{
			Emit: func(row stream.Row) error {
				taken := r.add(s.fieldsToGo(t, row.Fields()), nil)
				t.Wait(func() {
					select {
					case <-taken:
					case <-ctx.Done():
					}
				})
				return t.Interrupted()
			},
			Report: func(failure *diag.Error) { r.add(nil, errors.New(failure.Error())) },
		})
		if err == nil && status != 0 && !r.reported {
			return &StatusError{status}
		}
		return err
	})
}

func (r *relay) add(fields []any, err error) (taken chan struct{}) {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	taken = make(chan struct{})
	r.waiting, r.reported = append(r.waiting, item{fields, err, taken}), r.reported || err != nil
	select {
	case r.arrived <- struct{}{}:
	default:
	}
	return taken
}

// deliver yields until the pipeline ends, unless the loop is left first.
func (r *relay) deliver(yield func([]any, error) bool) (ended bool) {
	for !ended {
		select {
		case <-r.arrived:
		case <-r.ended:
			ended = true
		}
		r.mutex.Lock()
		items := r.waiting
		r.waiting = nil
		r.mutex.Unlock()
		for _, next := range items {
			if !yield(next.fields, next.err) {
				return false
			}
			close(next.taken)
		}
	}
	return true
}
