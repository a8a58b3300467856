package stream

import (
	"sync"
	"sync/atomic"

	"marceau/internal/value"
)

// ColumnChunk is a Chunk of a table, which is quicker to fill with only some of its columns.
type ColumnChunk interface {
	Chunk
	// FillColumns is Fill, but may leave the columns that are not wanted empty, with the kind Unread.
	FillColumns(b *Batch, wanted *KeyTree)
}

// unreadRows is some rows of a chunk that has yet to be filled with all its columns.
type unreadRows struct {
	whole func() *Batch
	at    []int
}

// FillColumns fills a batch with the columns that are wanted. Any other is still
// there for whoever asks, as the report of an error row does: the chunk is then
// filled again, which adds one to refills.
func FillColumns(chunk ColumnChunk, b *Batch, wanted *KeyTree, refills *atomic.Int64) {
	chunk.FillColumns(b, wanted)
	count := len(b.Lines)
	for j := range b.Columns {
		count = max(count, b.Columns[j].Len())
	}
	rows := &unreadRows{at: Positions(count), whole: sync.OnceValue(func() *Batch {
		refills.Add(1)
		whole := &Batch{}
		chunk.Fill(whole)
		if whole.Len() < count && len(whole.Odd) > 0 {
			// A column that had not been read is damaged.
			panic(value.ValueError.New("%v", whole.Odd[len(whole.Odd)-1].Err))
		}
		return whole
	})}
	for j := range b.Columns {
		if b.Columns[j].Kind == Unread {
			b.Columns[j].setUnread(rows, j)
		}
	}
}

func (c *Column) setUnread(rows *unreadRows, position int) {
	c.Reset(Unread)
	c.unread, c.position = rows, position
}

// PickLater is Pick from a column of a batch that never changes, for a column that is not expected to be read.
// It keeps the positions.
func (c *Column) PickLater(from *Batch, column int, positions []int) {
	c.setUnread(&unreadRows{func() *Batch { return from }, positions}, column)
}
