package parquet

import (
	"cmp"
	"fmt"
	"slices"

	"marceau/internal/stream"
	"marceau/internal/stream/diag"
)

// chunk is some rows of a row group.
type chunk struct {
	*reader
	leaves   []*columnChunk
	number   int64
	from, to int
}

// Fill implements stream.Chunk.
func (c *chunk) Fill(b *stream.Batch) { c.fill(b, slices.Repeat([]bool{true}, len(c.columns))) }

// FillColumns implements stream.ColumnChunk.
func (c *chunk) FillColumns(b *stream.Batch, wanted *stream.KeyTree) {
	inUse := slices.Clone(wanted.Columns(c.shape))
	if !slices.Contains(inUse, true) {
		// Rows are counted, rather than taken on the footer's word.
		flat := slices.IndexFunc(c.columns, func(n *node) bool { return n.shape == scalarShape })
		inUse[max(flat, 0)] = true
	}
	c.fill(b, inUse)
}

func (c *chunk) fill(b *stream.Batch, inUse []bool) {
	c.inUse.Store(&inUse)
	b.Reset(c.shape, len(c.columns), stream.Unread)
	var spent budget
	for i, column := range c.columns {
		if !inUse[i] {
			continue
		}
		if err := c.fillColumn(b, i, &spent); err != nil {
			c.fail(b, fmt.Errorf("cannot read %s: %w, in column %q", c.in.Name(), err, column.name))
			return
		}
	}
}

// fail ends the file. The chunks that other cores have begun add no error of their own.
func (c *chunk) fail(b *stream.Batch, err error) {
	b.Reset(stream.Shape{Single: true}, 1, stream.Values)
	if c.failed.CompareAndSwap(0, c.number) || c.number <= c.failed.Load() {
		b.AddOdd(stream.Of(diag.NoValue), err)
	}
}

func (c *chunk) fillColumn(b *stream.Batch, position int, spent *budget) (err error) {
	defer catchFault(&err)
	into, column := &b.Columns[position], c.columns[position]
	cursors := make([]cursor, column.end-column.first)
	for i, l := range c.leaves[column.first:column.end] {
		spans, err := l.spans(c.from, c.to, spent)
		if err != nil {
			return err
		}
		for _, s := range spans {
			defer s.release()
			c.warn(b, l.path, cmp.Or(s.doubt, l.doubt))
		}
		cursors[i] = cursor{l.leaf, spans}
	}
	if column.shape == scalarShape {
		gather(into, cursors[0].spans)
		return nil
	}
	a := assembler{column: column, cursors: cursors}
	into.Reset(stream.Values)
	for range c.to - c.from {
		into.Values = append(into.Values, a.row())
	}
	c.warn(b, column.name, a.doubt)
	return nil
}

// warn puts a doubt about a column, if there is one, before the batch's rows.
func (c *chunk) warn(b *stream.Batch, column, doubt string) {
	if doubt != "" {
		message := fmt.Sprintf("%s: column %q %s", c.in.Name(), column, doubt)
		warning := &diag.Warning{Topic: message, Message: message}
		b.Odd = append(b.Odd, stream.OddRow{Row: stream.Of(diag.NoValue), Err: warning})
	}
}
