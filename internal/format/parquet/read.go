package parquet

import (
	"cmp"
	"fmt"
	"io"
	"slices"
	"strconv"
	"sync/atomic"

	meta "github.com/parquet-go/parquet-go/format"

	"marceau/internal/format"
	"marceau/internal/stream"
	"marceau/internal/stream/diag"
)

const (
	// chunkCost is about the memory of a chunk's values. That of a few columns is a whole row group of the usual size,
	// so that no core waits for a page that another is decoding.
	chunkCost = 8 << 20
	// firstChunkRows is few, as the columns in use are not yet known.
	firstChunkRows, maxChunkRows = 1 << 10, 1 << 17
)

// reader is one file being read.
type reader struct {
	*schema
	in    format.Input
	file  *io.SectionReader
	shape stream.Shape
	// inUse is the columns that a chunk was last asked for. It only sets the size of later ones.
	inUse atomic.Pointer[[]bool]
	// chunks counts those that were made. Failed is the number of the first that is known to be damaged, or zero.
	chunks int64
	failed atomic.Int64
}

func read(in format.Input) error {
	file, err := in.Whole()
	if err != nil {
		return err
	}
	footer, err := readFooter(file)
	if err != nil {
		return err
	}
	schema, err := parseSchema(footer)
	if err != nil {
		return err
	}
	for i := range footer.RowGroups {
		if err := checkGroup(&footer.RowGroups[i], schema.leaves); err != nil {
			return err
		}
	}
	if len(schema.columns) == 0 {
		return nil
	}
	names := make([]string, len(schema.columns))
	for i, column := range schema.columns {
		names[i] = column.name
	}
	names = distinctNames(names)
	in.Announce(names)
	r := &reader{schema: schema, in: in, file: file, shape: stream.RecordShape(names)}
	for i := range footer.RowGroups {
		if err := r.emitGroup(&footer.RowGroups[i]); err != nil {
			return err
		}
	}
	return nil
}

// distinctNames numbers the repeats, as a record has each key once.
func distinctNames(names []string) []string {
	written, repeats := map[string]bool{}, map[string]int{}
	for _, name := range names {
		written[name] = true
	}
	distinct := slices.Clone(names)
	for i, name := range names {
		repeats[name]++
		if repeats[name] == 1 {
			continue
		}
		for written[name+"_"+strconv.Itoa(repeats[name])] {
			repeats[name]++
		}
		distinct[i] = name + "_" + strconv.Itoa(repeats[name])
	}
	return distinct
}

func (r *reader) emitGroup(group *meta.RowGroup) error {
	rows := int(group.NumRows)
	leaves := make([]*columnChunk, len(r.leaves))
	for i, l := range r.leaves {
		leaves[i] = newColumnChunk(r.file, l, &group.Columns[i].MetaData, rows)
	}
	for from := 0; from < rows && r.failed.Load() == 0; {
		to := min(from+r.chunkRows(group), rows)
		r.chunks++
		if err := r.in.EmitChunk(&chunk{r, leaves, r.chunks, from, to}); err != nil {
			return err
		}
		from = to
	}
	return nil
}

func (r *reader) chunkRows(group *meta.RowGroup) int {
	inUse, most := r.inUse.Load(), float64(maxChunkRows)
	if inUse == nil {
		most = firstChunkRows
	}
	cost := 1.0
	for i, column := range r.columns {
		if inUse != nil && !(*inUse)[i] {
			continue
		}
		for j := column.first; j < column.end; j++ {
			stored := &group.Columns[j].MetaData
			cost += float64(max(stored.TotalUncompressedSize, 0)) + float64(stored.NumValues)*valueCost
		}
	}
	return int(max(1, min(most, chunkCost*float64(group.NumRows)/cost)))
}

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
