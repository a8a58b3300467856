// Package worker is the far side of remote, sudo, upload and download: a session
// that does one task for another shell.
package worker

import (
	"cmp"
	"context"
	"errors"
	"io"
	"strconv"
	"strings"
	"time"

	"marceau/internal/pipeline/op"
	"marceau/internal/remote/wire"
	"marceau/internal/session"
	"marceau/internal/stream"
	"marceau/internal/stream/diag"
	"marceau/internal/syntax"
	"marceau/internal/value"
)

const (
	// cleanUpTime is how long a task that is stopped gets to end its children and
	// remove its temporary files.
	cleanUpTime = time.Second
	// framesAhead holds all that the shell may send unasked during a Split, so the
	// end of the input is seen however busy the task is.
	framesAhead = 4
)

// worker is one task.
type worker struct {
	// life ends when the input does, which is how the shell says to stop.
	life    context.Context
	frames  chan wire.Frame
	output  *stream.Output
	session *session.Session
	command *op.Command
	classes map[string]*value.TupleClass
}

func serve(ctx context.Context, input io.Reader, output io.Writer, machine string, config session.Config) error {
	if err := wire.Greet(output, machine); err != nil {
		return err
	}
	life, stop := context.WithCancel(ctx)
	defer stop()
	w := &worker{
		life: life, frames: make(chan wire.Frame, framesAhead), output: stream.NewOutput(output),
		classes: map[string]*value.TupleClass{},
	}
	config.Stdout, config.Stderr = wire.Writer{To: w.output, Kind: wire.Stdout}, wire.Writer{To: w.output,
		Kind: wire.Stderr}
	w.session, w.command = session.New(config), &op.Command{Report: w.report}
	go func() {
		w.receive(wire.NewReader(input))
		stop()
		value.AbandonArithmetic()
	}()
	done := make(chan struct{})
	go func() {
		defer close(done)
		w.end(cmp.Or(w.session.Do(life, nil, w.work), w.session.Close()))
	}()
	select {
	case <-done:
	case <-life.Done():
		select {
		case <-done:
		case <-time.After(cleanUpTime):
		}
	}
	return nil
}

func (w *worker) receive(input *wire.Reader) {
	for {
		frame, err := input.Next()
		if err != nil {
			return
		}
		w.frames <- frame
	}
}

// next waits for a frame, so it is called without the lock.
func (w *worker) next() (wire.Frame, error) {
	select {
	case frame := <-w.frames:
		return frame, nil
	case <-w.life.Done():
		return wire.Frame{}, wire.ErrCutShort
	}
}

func (w *worker) work(t *value.Thread) (err error) {
	var request wire.Frame
	t.Wait(func() { request, err = w.next() })
	if err != nil {
		return err
	} else if len(request.Payload) == 0 {
		return wire.ErrUnexpected(request.Kind)
	}
	w.session.Environ().Set(wire.DepthVariable, strconv.Itoa(int(request.Payload[0])))
	switch body := request.Payload[1:]; request.Kind {
	case wire.Run, wire.Split:
		err = w.runPipeline(t, body, request.Kind == wire.Split)
	case wire.Upload:
		err = w.takeFiles(t, string(body))
	case wire.Download:
		err = w.sendFiles(t, strings.Split(string(body), "\x00"))
	default:
		err = wire.ErrUnexpected(request.Kind)
	}
	return cmp.Or(err, w.command.Finish(err))
}

// send keeps a frame in order with what was printed before it.
func (w *worker) send(frame []byte) error {
	w.session.Output().Drain()
	_, err := w.output.Write(frame)
	return err
}

func (w *worker) report(failure *diag.Error) {
	_ = w.send(wire.Frame{Kind: wire.Report, Payload: []byte(describe(failure))}.Append(nil))
}

func (w *worker) skip(err error) { w.report(&diag.Error{Cause: err}) }

// describe leaves out the line and the column, which are those of a copy of the source.
func describe(failure *diag.Error) string {
	text := strings.TrimSuffix(failure.Report(), "\n")
	if failure.Span.Source == nil {
		return text
	}
	return strings.TrimPrefix(text, failure.Span.Position()+": ")
}

// end sends the last frame, without which the shell takes no result for whole.
func (w *worker) end(failure error) {
	status, text := w.command.Status(), ""
	if exit, ok := errors.AsType[*value.Exit](failure); ok {
		if exit.Status != nil {
			status = *exit.Status
		}
	} else if failure != nil && w.life.Err() != nil {
		status, text = session.StatusInterrupted, "the worker was interrupted, so the result is incomplete"
	} else if failure != nil {
		status, text = session.StatusFailure, describe(diag.Locate(failure, syntax.Span{}, ""))
	}
	// There is nobody to tell if this fails.
	_ = wire.Send(w.output, wire.End, append([]byte{byte(status)}, text...))
	_ = w.output.Flush()
}
