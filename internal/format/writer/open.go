package writer

import (
	"bufio"
	"cmp"
	"errors"
	"fmt"
	"io"
	"strings"

	"marceau/internal/format"
	"marceau/internal/stream"
	"marceau/internal/value"
)

// Open starts an output in a registered format.
func Open(f *format.Format, out *format.Output) (format.Writer, error) {
	if f.Writing.Stream != nil {
		return f.Writing.Stream(out)
	}
	return &tableWriter{Gathered: NewGathered(out.Environ), format: f, out: out}, nil
}

// tableWriter is the Writer of a format that needs all its columns first.
type tableWriter struct {
	*Gathered
	format *format.Format
	out    *format.Output
}

func (w *tableWriter) Write(row stream.Row) error { return w.Add(row) }

func (w *tableWriter) End() (err error) {
	if err := w.Finish(w.out.Thread, w.out.Columns()); err != nil {
		return err
	}
	// Libraries may replace the error that a write gave them, such as a later stage's stop.
	target := &firstError{Writer: w.out.Writer}
	buffered := bufio.NewWriterSize(target, bufferSize)
	w.out.Writer = buffered
	defer func() {
		switch panicked := recover().(type) {
		case nil:
		case *value.Exception, *value.Interrupt:
			panic(panicked)
		default:
			err = errors.New("cannot write these rows as " + w.format.Name + ": " +
				strings.TrimPrefix(fmt.Sprint(panicked), "runtime error: "))
		}
	}()
	err = w.format.Writing.Table(w.out, w.Gathered)
	if err == nil {
		err = buffered.Flush()
	}
	return cmp.Or(target.err, err)
}

type firstError struct {
	io.Writer
	err error
}

func (w *firstError) Write(data []byte) (n int, err error) {
	if w.err == nil {
		n, w.err = w.Writer.Write(data)
	}
	return n, w.err
}
