package stream

import (
	"cmp"
	"slices"

	"marceau/internal/value"
)

// BatchChunks cuts up some rows of a batch, which must not change until they are through.
func BatchChunks(b *Batch) Chunks { return RangeOfBatch(b, 0, b.Len()) }

// RangeOfBatch is BatchChunks for the rows from one position up to another.
func RangeOfBatch(b *Batch, from, to int) Chunks {
	return Spans(from, to, func(from, to int) Chunk { return &viewChunk{b, from, to} })
}

// Spans cuts up a range of positions, and makes a chunk of each part.
func Spans(from, to int, chunkOf func(from, to int) Chunk) Chunks {
	return func(rows int) (Chunk, error) {
		if from >= to {
			return nil, nil
		}
		start := from
		from = min(from+rows, to)
		return chunkOf(start, from), nil
	}
}

type viewChunk struct {
	batch    *Batch
	from, to int
}

func (c *viewChunk) Fill(b *Batch) { b.View(c.batch, c.from, c.to) }

// RowChunks gathers boxed rows into columns again.
func RowChunks(rows []Row) Chunks {
	return Spans(0, len(rows), func(from, to int) Chunk { return RowChunk(rows[from:to]) })
}

// RowChunk is a chunk of at least one row that has been made already.
type RowChunk []Row

// Fill implements Chunk.
func (c RowChunk) Fill(b *Batch) {
	gather(b, len(c), func(i int) any { return c[i].Value })
	if slices.ContainsFunc(c, func(row Row) bool { return row.Origin.File != nil }) {
		for _, row := range c {
			b.Files, b.Lines = append(b.Files, row.Origin.File), append(b.Lines, row.Origin.Line)
		}
	}
}

// maxGathered is the length of the longest tuples that are worth a column for each field.
const maxGathered = 64

// gather unboxes some values, of which there is at least one: by field, if they are tuples of one length.
func gather(b *Batch, count int, at func(i int) any) {
	first, _ := at(0).(value.Tuple)
	alike := len(first) > 0 && len(first) <= maxGathered
	for i := 1; i < count && alike; i++ {
		fields, _ := at(i).(value.Tuple)
		alike = len(fields) == len(first)
	}
	if !alike {
		gatherSingles(b, count, at)
		return
	}
	b.Reset(Shape{}, len(first), Values)
	for i := range count {
		for j, field := range at(i).(value.Tuple) {
			b.Columns[j].Append(field)
		}
	}
}

func gatherSingles(b *Batch, count int, at func(i int) any) {
	b.Reset(Shape{Single: true}, 1, Values)
	for i := range count {
		b.Columns[0].Append(at(i))
	}
}

// Gather makes the batch of a row for each value, of which there is at least one.
func (b *Batch) Gather(values []any) { itemChunk(values).Fill(b) }

// AllFields asks Fields for every field.
const AllFields = 0

// Fields gives a column for each of the first fields of the rows, of which there is at
// least one. It gives nil if a row has too few, or for AllFields another number than the
// first, or is a record. It needs a batch to work in.
func (b *Batch) Fields(width int, spare *Batch) []*Column {
	switch {
	case b.HasFields():
	case !b.Single:
		return nil
	case b.Columns[0].Kind == Tuples:
		spare.Share(Shape{}, b.Columns[0].Items...)
		b = spare
	case spare.spread(b, width):
		b = spare
	default:
		return nil
	}
	if width > len(b.Columns) {
		return nil
	}
	columns := make([]*Column, cmp.Or(width, len(b.Columns)))
	for j := range columns {
		columns[j] = &b.Columns[j]
	}
	return columns
}

// spread sets the batch to the fields of lone values that may be tuples or lists.
func (b *Batch) spread(of *Batch, width int) bool {
	exact := width == AllFields
	for i := range of.Len() {
		fields := Of(of.Value(i)).Fields()
		if i == 0 {
			width = cmp.Or(width, min(len(fields), maxGathered))
			b.Reset(Shape{}, width, Values)
		}
		if width == 0 || len(fields) < width || exact && len(fields) > width {
			return false
		}
		for j := range width {
			b.Columns[j].Append(fields[j])
		}
	}
	return true
}
