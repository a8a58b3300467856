package remote

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"marceau/internal/remote/cluster"
	"marceau/internal/remote/wire"
	"marceau/internal/storage/codec"
	"marceau/internal/stream/diag"
	"marceau/internal/value"
)

// inbox turns one worker's news into rows, text and errors. It belongs to
// whoever holds the lock.
type inbox struct {
	pool           *pool
	decoder        codec.Decoder
	stdout, stderr safeLines
	// watched is set if the rows go straight to a terminal.
	watched bool
	// stop stops the worker, and garbled is the reason, if it sent rows that make no sense.
	stop    context.CancelFunc
	garbled error
}

func newInbox(w *pool, classes map[string]*value.TupleClass) *inbox {
	c := w.call
	return &inbox{
		// With no session, a decoder makes only data.
		pool: w, decoder: codec.Decoder{Options: codec.Options{Classes: classes}},
		stdout: safeLines{to: c.Shell.Output()}, stderr: safeLines{to: w.stderr},
		watched: c.After != nil && c.After.Op == c.Shell.Operators().Print && c.Shell.Output().IsTerminal(),
	}
}

func (b *inbox) take(t *value.Thread, n news) error {
	b.stderr.label = labelOf(n.host)
	for _, frame := range n.frames {
		if b.garbled != nil {
			break
		}
		if err := b.takeFrame(t, n.host, frame); err != nil {
			return err
		}
	}
	if n.last {
		return b.finish(n)
	} else if n.failure != nil {
		b.report(n.host, n.failure)
	}
	return nil
}

func (b *inbox) takeFrame(t *value.Thread, host cluster.Host, frame wire.Frame) (err error) {
	switch output := b.pool.call.Shell.Output(); {
	case frame.Kind == wire.Rows:
		err = b.emit(t, host, frame.Payload)
	case frame.Kind == wire.Report:
		b.report(host, errors.New(string(frame.Payload)))
	case frame.Kind == wire.Stderr:
		_, _ = b.stderr.Write(frame.Payload)
	case output.IsTerminal():
		_, err = b.stdout.Write(frame.Payload)
	default:
		_, err = output.Write(frame.Payload)
	}
	return err
}

func (b *inbox) emit(t *value.Thread, host cluster.Host, rows []byte) error {
	c := b.pool.call
	for len(rows) > 0 {
		row, rest, err := b.decoder.CutRow(rows)
		if err != nil {
			b.garbled = fmt.Errorf("the stream is garbled: %w", err)
			b.stop()
			return nil
		}
		rows = rest
		if b.pool.labelled {
			row.Value = append(value.Tuple{host}, row.Fields()...)
		} else if text, ok := row.Whole().(string); ok && b.watched {
			// A lone string is the one row that prints as it is.
			row.Value = escape(text)
		}
		if c.First {
			c.Command.Progress.Rows.Add(1)
		}
		if err := cmp.Or(t.Check(), c.Emit(row)); err != nil {
			return err
		}
	}
	return nil
}

// finish makes an error row of a host's failure, so that the others go on. A
// worker on this machine has no others, and its failure is the command's.
func (b *inbox) finish(n news) error {
	_ = b.stderr.flush()
	switch failure := cmp.Or(b.garbled, n.failure); {
	case failure != nil && n.host.Name == "":
		return cmp.Or(b.stdout.flush(), failure)
	case failure != nil:
		b.report(n.host, failure)
	case n.status != 0:
		b.pool.call.Command.Fail(n.status)
	}
	return b.stdout.flush()
}

// report shows an error row. It has no excerpt, since a worker's text brings its own.
func (b *inbox) report(host cluster.Host, cause error) {
	c := b.pool.call
	failure := &diag.Error{
		Stage: c.Syntax.Span.Position() + ": " + c.Name(),
		Cause: fmt.Errorf("%s%w", labelOf(host), cause),
	}
	if hinted, ok := errors.AsType[*diag.Error](cause); ok {
		failure.Hint = hinted.Hint
	}
	if catcher := c.Command.Catcher; catcher != nil {
		_ = catcher.Catch(c.Thread, failure) // It remembers the error for when its block ends.
		return
	}
	c.Command.Fail(1)
	c.Command.NoteError()
	c.Command.Report(failure)
}
