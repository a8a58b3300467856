package worker

import (
	"marceau/internal/pipeline"
	"marceau/internal/pipeline/op"
	"marceau/internal/remote/wire"
	"marceau/internal/storage/codec"
	"marceau/internal/stream"
	"marceau/internal/syntax"
	"marceau/internal/value"
)

func (w *worker) runPipeline(t *value.Thread, task []byte, takesRows bool) error {
	defer t.WatchMemory()()
	p, err := wire.DecodeTask(w.session, task, w.classes)
	if err != nil {
		return err
	}
	context := pipeline.Context{Shell: w.session, Command: w.command, Thread: t}
	emit := w.rowSender(p.Syntax.LastStage())
	if takesRows {
		return context.Feed(w.feed, p, emit)
	}
	return context.Run(p, nil, emit)
}

// rowSender sends the rows that leave the last stage. One that is not data is that stage's error row.
func (w *worker) rowSender(last *syntax.Stage) stream.Sink {
	blamed := op.Call{Syntax: last, Command: w.command}
	encoder := codec.Encoder{Options: codec.Options{ForExport: true}}
	var payload, frame []byte
	return func(row stream.Row) (err error) {
		payload, err = encoder.AppendRow(payload[:0], row)
		if err != nil {
			return blamed.Reject(row, err)
		}
		frame = wire.Frame{Kind: wire.Rows, Payload: payload}.Append(frame[:0])
		return w.send(frame)
	}
}
