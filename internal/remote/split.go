package remote

import (
	"cmp"

	"marceau/internal/eval/engine"
	"marceau/internal/pipeline/op"
	"marceau/internal/remote/cluster"
	"marceau/internal/remote/wire"
	"marceau/internal/stream"
)

// splitter is one run of remote --split. Rows go out on the goroutine that pushes
// them, and come back on a second. It belongs to whoever holds the lock.
type splitter struct {
	call     *op.Call
	launches []cluster.Launch
	pipeline *engine.Pipeline

	pool        *pool
	distributor *distributor
	// The second goroutine sets outcome, and then closes followed.
	followed chan struct{}
	outcome  error
	// fed is set once no more rows will be pushed.
	fed bool
}

// Split gives a stage that deals its rows out among the workers, and emits what
// they make of them. Its operator must be Concurrent.
func Split(c *op.Call, launches []cluster.Launch, p *engine.Pipeline) op.Stage {
	s := &splitter{call: c, launches: launches, pipeline: p}
	return op.Stage{Push: s.push, End: s.end, Close: s.close}
}

// begin waits for the first row, or the end of them, so that a command that fails
// before then starts nothing.
func (s *splitter) begin() error {
	if s.pool != nil {
		return nil
	}
	w, err := newPipelinePool(s.call, wire.Split, s.pipeline)
	if err != nil {
		return err
	}
	s.pool, s.followed = w, make(chan struct{})
	s.distributor = newDistributor(w, len(s.launches), s.followed)
	w.start(s.launches, s.distributor.serve)
	t := s.call.Thread.Child()
	go func() {
		defer close(s.followed)
		t.AcquireLock()
		defer t.InterpreterLock().Release()
		raised := t.Try(func() { s.outcome = w.follow(t) })
		s.outcome = cmp.Or(raised, s.outcome)
		if !s.fed {
			s.call.StopUpstream()
		}
	}()
	return nil
}

func (s *splitter) push(row stream.Row) error {
	if err := s.begin(); err != nil {
		return err
	}
	dealt, err := s.distributor.distribute(row)
	if err != nil {
		return s.call.Reject(row, err)
	} else if !dealt {
		// The stop is our own whatever its cause, so that end is called to pass that on.
		return cmp.Or(s.call.Thread.Interrupted(), s.call.Stop())
	}
	return nil
}

func (s *splitter) end() error {
	if err := s.begin(); err != nil {
		return err
	}
	s.distributor.finish()
	s.await()
	return s.outcome
}

func (s *splitter) close(error) error {
	if s.pool != nil {
		s.pool.stop()
		s.await()
	}
	return nil
}

func (s *splitter) await() {
	s.fed = true
	s.call.Thread.Wait(func() { <-s.followed })
}
