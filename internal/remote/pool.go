// Package remote is the shell's side of remote, sudo, upload and download: it
// starts a worker on each host, and passes on what they send.
package remote

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"strconv"
	"sync"

	"marceau/internal/eval/engine"
	"marceau/internal/pipeline/op"
	"marceau/internal/remote/cluster"
	"marceau/internal/remote/wire"
	"marceau/internal/sys/process"
	"marceau/internal/value"
)

const (
	// maxDepth stops a pipeline that sends itself to its own cluster.
	maxDepth = 4
	// newsInFlight is how far the workers may get ahead of the next stage.
	newsInFlight = 8
)

// pool is the workers of one run of an operator.
type pool struct {
	call *op.Call
	// request is the first frame for each worker.
	request []byte
	// labelled puts each row's host before its fields.
	labelled bool

	// These are what the links need of the session, as it was at the start.
	spec        process.Spec
	searchPath  string
	stderr      io.Writer
	interrupted <-chan struct{}

	// life ends when the workers are to stop. How they then end is no news.
	life context.Context
	stop context.CancelFunc
	// settled is closed when every link has called its settle, or ended.
	settled chan struct{}
	// news is closed when every launcher has gone.
	news chan news
}

// news is what a link has for the holder of the lock.
type news struct {
	from   *inbox
	host   cluster.Host
	frames []wire.Frame
	// failure is an error row, unless last is set: it is then why the worker's
	// result is not whole, if it is not.
	failure error
	last    bool
	status  int
}

func newPool(c *op.Call, kind wire.Kind, body []byte) (*pool, error) {
	environ := c.Shell.Environ()
	depth, _ := strconv.Atoi(environ.Get(wire.DepthVariable))
	if depth >= maxDepth {
		return nil, fmt.Errorf("workers start workers over %d deep", maxDepth)
	}
	payload := append([]byte{byte(max(depth, 0) + 1)}, body...)
	return &pool{
		call: c, request: wire.Frame{Kind: kind, Payload: payload}.Append(nil),
		spec: process.Spec{Env: environ.Entries(), Dir: c.Shell.Dir()}, searchPath: environ.Get("PATH"),
		stderr: c.Shell.Stderr(), interrupted: c.Thread.Context().Done(),
		settled: make(chan struct{}), news: make(chan news, newsInFlight),
	}, wire.CheckSize(len(payload))
}

// start starts the workers. It must be followed by follow.
func (w *pool) start(launches []cluster.Launch, converse func(*link) error) {
	w.life, w.stop = context.WithCancel(w.call.Thread.Context())
	// Records from different hosts get one class, as those of one file have.
	classes := map[string]*value.TupleClass{}
	var links, unsettled sync.WaitGroup
	for _, launch := range launches {
		unsettled.Add(1)
		l := &link{pool: w, Launch: launch, inbox: newInbox(w, classes), settle: sync.OnceFunc(unsettled.Done)}
		l.life, l.inbox.stop = context.WithCancel(w.life)
		links.Go(func() {
			defer l.settle()
			last := news{failure: l.run(converse), last: true}
			if l.end != nil {
				last.status = int(l.end[0])
			}
			l.post(last)
		})
	}
	go func() {
		unsettled.Wait()
		close(w.settled)
		links.Wait()
		close(w.news)
	}()
}

// follow passes on the news until the workers end, or the next stage stops. They
// have all gone when it returns.
func (w *pool) follow(t *value.Thread) error {
	defer t.Wait(func() {
		w.stop()
		for open := true; open; {
			_, open = <-w.news
		}
	})
	for {
		var n news
		var open bool
		// An interrupt needs no watching for, since it ends the workers.
		t.Wait(func() { n, open = <-w.news })
		if err := t.Check(); err != nil || !open || w.life.Err() != nil {
			return cmp.Or(err, t.Interrupted())
		}
		if err := n.from.take(t, n); err != nil {
			return cmp.Or(t.Interrupted(), err)
		}
	}
}

// run is start and follow.
func (w *pool) run(launches []cluster.Launch, converse func(*link) error) error {
	w.start(launches, converse)
	return w.follow(w.call.Thread)
}

// Run runs a pipeline on each worker, and emits the rows, each after its host if it has one.
func Run(c *op.Call, launches []cluster.Launch, p *engine.Pipeline) error {
	w, err := newPipelinePool(c, wire.Run, p)
	if err != nil {
		return err
	}
	w.labelled = launches[0].Host.Name != ""
	return w.run(launches, (*link).listen)
}

func newPipelinePool(c *op.Call, kind wire.Kind, p *engine.Pipeline) (*pool, error) {
	body, err := wire.EncodeTask(c.Thread, c.Shell, p)
	if err != nil {
		return nil, err
	}
	return newPool(c, kind, body)
}
