package worker

import (
	"cmp"
	"encoding/binary"
	"time"

	"marceau/internal/pipeline/op"
	"marceau/internal/remote/wire"
	"marceau/internal/storage/codec"
	"marceau/internal/stream"
)

const (
	// batchTime is how long a batch should last: enough to hide a round trip, and
	// little enough that the hosts finish together.
	batchTime    = 100 * time.Millisecond
	maxBatchRows = 1 << 14
	// batchGrowth is how fast batches grow, in case the first rows were the easy ones.
	batchGrowth = 4
)

// feed is the source of a Split. It asks for one row, and then for as many as it
// can expect to get through in batchTime.
func (w *worker) feed(c *op.Call) error {
	size := 1
	w.want(size)
	for {
		rows, err := w.nextBatch(c)
		if err != nil || rows == nil {
			return err
		}
		// Slow rows are not asked for early, since another host may be free first.
		early := size > 1
		if early {
			w.want(size)
		}
		began := time.Now()
		if err := c.EmitChunks(rowChunks(rows)); err != nil {
			return err
		}
		perRow := time.Since(began)/time.Duration(len(rows)) + 1
		size = max(1, min(int(batchTime/perRow), batchGrowth*len(rows), maxBatchRows))
		if !early {
			w.want(size)
		}
	}
}

func (w *worker) want(rows int) {
	_ = wire.Send(w.output, wire.Want, binary.AppendUvarint(nil, uint64(rows)))
	w.output.Drain()
}

// nextBatch gives nil after the last.
func (w *worker) nextBatch(c *op.Call) (rows []stream.Row, err error) {
	var frame wire.Frame
	c.Thread.Wait(func() {
		select {
		case frame = <-w.frames:
		case <-c.Thread.Context().Done():
		}
	})
	if err := c.Thread.Check(); err != nil || frame.Kind == wire.Done {
		return nil, err
	} else if frame.Kind != wire.Rows {
		return nil, cmp.Or(c.Thread.Interrupted(), wire.ErrUnexpected(frame.Kind))
	}
	decoder := codec.Decoder{Options: codec.Options{Session: w.session, Classes: w.classes}}
	for data := frame.Payload; err == nil && (len(data) > 0 || rows == nil); {
		var row stream.Row
		row, data, err = decoder.CutRow(data)
		rows = append(rows, row)
	}
	return rows, err
}

// rowChunks cuts up rows, so that those of a chunk come from one file or from none.
func rowChunks(rows []stream.Row) stream.Chunks {
	return func(most int) (stream.Chunk, error) {
		if len(rows) == 0 {
			return nil, nil
		}
		count := 1
		for count < min(most, len(rows)) && rows[count].Origin.File == rows[0].Origin.File {
			count++
		}
		chunk := rowChunk(rows[:count])
		rows = rows[count:]
		return chunk, nil
	}
}

type rowChunk []stream.Row

func (c rowChunk) Fill(b *stream.Batch) {
	b.Reset(stream.Shape{Single: true}, 1, stream.Values)
	b.File = c[0].Origin.File
	for _, row := range c {
		b.Columns[0].Values = append(b.Columns[0].Values, row.Value)
		if b.File != nil {
			b.Lines = append(b.Lines, row.Origin.Line)
		}
	}
}
