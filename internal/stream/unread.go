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

// Source has the cells of Unread columns. Any goroutine may ask for one.
type Source interface {
	Cell(column, row int) any
}

// unreadRows is some rows of a source. The columns of a batch share it, and it never changes.
type unreadRows struct {
	source Source
	at     []int
}

// laterBatch is a Source that is made when it is first needed.
type laterBatch func() *Batch

func (whole laterBatch) Cell(column, row int) any { return whole().Columns[column].Value(row) }

// FillColumns fills a batch with the columns that are wanted. Any other is still
// there for whoever asks, as the report of an error row does: the chunk is then
// filled again, which adds one to refills.
func FillColumns(chunk ColumnChunk, b *Batch, wanted *KeyTree, refills *atomic.Int64) {
	chunk.FillColumns(b, wanted)
	count := len(b.Lines)
	for j := range b.Columns {
		count = max(count, b.Columns[j].Len())
	}
	rows := &unreadRows{at: Positions(count), source: laterBatch(sync.OnceValue(func() *Batch {
		refills.Add(1)
		whole := &Batch{}
		chunk.Fill(whole)
		if whole.Len() < count && len(whole.Odd) > 0 {
			// A column that had not been read is damaged.
			panic(value.ValueError.New("%v", whole.Odd[len(whole.Odd)-1].Err))
		}
		return whole
	}))}
	for j := range b.Columns {
		if column := &b.Columns[j]; column.Kind == Unread && column.unread == nil {
			column.setUnread(rows, j)
		}
	}
}

// LeaveUnread makes some columns the first ones of a source that has so many rows.
func LeaveUnread(columns []Column, source Source, count int) {
	rows := &unreadRows{source, Positions(count)}
	for j := range columns {
		columns[j].setUnread(rows, j)
	}
}

func (c *Column) setUnread(rows *unreadRows, position int) {
	c.Reset(Unread)
	c.unread, c.position = rows, position
}

// PickLater is Pick from a column of a source that never changes, for a column that is not expected to be read.
// It keeps the positions.
func (c *Column) PickLater(from Source, column int, positions []int) {
	c.setUnread(&unreadRows{from, positions}, column)
}

// pickColumns is Pick for each column. Those that are unread go on sharing their rows.
func pickColumns(columns, from []Column, positions []int) {
	var old, picked *unreadRows
	for j := range columns {
		column, source := &columns[j], &from[j]
		if source.Kind == Unread && source.unread == old {
			column.setUnread(picked, source.position)
			continue
		}
		column.Pick(source, positions)
		if source.Kind == Unread {
			old, picked = source.unread, column.unread
		}
	}
}
