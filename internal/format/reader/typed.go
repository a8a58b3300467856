package reader

import (
	"errors"
	"strings"
	"time"

	"marceau/internal/stream"
)

// typingTime is how long the first lines of a pipe are gathered, so that one that is quick is judged as a file is.
const typingTime = 30 * time.Millisecond

// maxTypedBytes bounds what is held to judge the types, however long the lines.
const maxTypedBytes = 32 << 20

// typedTable reads the rows of a table as records.
type typedTable struct {
	*Source
	table  *table
	size   int
	typing *typing
	// first is the blocks that the types are judged from, and last the latest that has been given out.
	first        []block
	last         block
	lines, bytes int
	began        time.Time
	// unitsLine is the line that gives the columns' units, or zero.
	unitsLine int
}

// startTyped gives the step that follows a table's headings.
func (s *Source) startTyped(t *table, size int) func() (stream.Chunk, error) {
	typed := &typedTable{Source: s, table: t, size: size, began: time.Now()}
	return typed.gather
}

// tidyHeadings drops what belongs to the separators: a space after each, or one at the end of every line.
func (t *table) tidyHeadings(cells []string) []string {
	for len(cells) > max(t.filled, 1) && cells[len(cells)-1] == "" {
		cells = cells[:len(cells)-1]
	}
	t.spaced = len(cells) > 1 && isProse([]sampleLine{{record: record{cells: cells}}})
	for i := 1; i < len(cells) && t.spaced; i++ {
		cells[i] = cells[i][1:]
	}
	return cells
}

// gather takes the first lines, or those that have arrived.
func (t *typedTable) gather() (stream.Chunk, error) {
	for t.lines < typedLines && t.bytes < maxTypedBytes {
		next, err := t.blocks.next(t.size)
		switch {
		case errors.Is(err, errNotYet) && (t.lines == 0 || t.mayWait()):
			return nil, err
		case errors.Is(err, errNotYet), isEnd(err):
			return nil, t.settle()
		case err != nil:
			return nil, errors.Join(t.settle(), err)
		}
		t.first, t.lines, t.bytes = append(t.first, next), t.lines+next.count, t.bytes+len(next.text)
	}
	return nil, t.settle()
}

// mayWait says whether there is time for more lines, and then sees to being woken.
func (t *typedTable) mayWait() bool {
	left, wake := typingTime-time.Since(t.began), t.input.Wake
	if left <= 0 || wake == nil {
		return false
	}
	time.AfterFunc(left, func() {
		select {
		case wake <- struct{}{}:
		default:
		}
	})
	return true
}

func (t *typedTable) settle() (err error) {
	t.typing, err = t.newTyping(t.table.class)
	if err != nil {
		return err
	}
	var b stream.Batch
	var firstRow []string
	firstLine := 0
	for _, text := range t.first {
		t.table.fill(&chunk{block: text, source: t.Source}, &b)
		from, to := 0, len(b.Lines)
		for to > 0 && b.Lines[to-1]-t.first[0].line >= typedLines {
			to--
		}
		if firstRow == nil && to > 0 {
			firstRow, firstLine, from = cellsOf(&b, 0), b.Lines[0], 1
		}
		t.typing.observe(&b, from, to)
	}
	if t.typing.areUnits(firstRow) {
		t.unitsLine = firstLine
		t.warnOfUnits(firstLine)
	} else {
		t.doubtFirstRow(t.typing, firstRow, firstLine)
		t.typing.observeRow(firstRow)
	}
	t.typing.settle(t.table.separator == ";")
	t.doubtHeadings(t.typing)
	for _, text := range t.first {
		t.queued = append(t.queued, t.chunkOf(text))
	}
	t.first, t.next = nil, t.rest
	return nil
}

func cellsOf(b *stream.Batch, row int) []string {
	cells := make([]string, len(b.Columns))
	for i := range cells {
		cells[i] = b.Columns[i].Strs[row]
	}
	return cells
}

func (t *typedTable) rest() (stream.Chunk, error) {
	next, err := t.blocks.next(t.size)
	if isEnd(err) && t.last.text != "" {
		var b stream.Batch
		t.table.fill(&chunk{block: t.last, source: t.Source}, &b)
		t.doubtTotal(&b)
		t.last = block{}
	}
	if err != nil {
		return nil, err
	}
	return t.chunkOf(next), nil
}

func (t *typedTable) chunkOf(text block) stream.Chunk {
	t.last = text
	return &typedChunk{chunk{block: text, source: t.Source}, t.table, t.typing, t.unitsLine}
}

// typedChunk is a block of a table's lines, which become records.
type typedChunk struct {
	chunk
	table     *table
	typing    *typing
	unitsLine int
}

// Fill implements stream.Chunk.
func (c *typedChunk) Fill(b *stream.Batch) { c.FillColumns(b, nil) }

// FillColumns implements stream.ColumnChunk.
func (c *typedChunk) FillColumns(b *stream.Batch, wanted *stream.KeyTree) {
	c.table.fillColumns(&c.chunk, b, wanted.Columns(stream.Shape{Class: c.table.class}))
	if len(b.Lines) > 0 && b.Lines[0] == c.unitsLine {
		dropFirstRow(b)
	}
	for i := 1; i < len(b.Columns) && c.table.spaced; i++ {
		cells := b.Columns[i].Strs
		for row, cell := range cells {
			cells[row] = strings.TrimPrefix(cell, " ")
		}
	}
	c.typing.convert(b, wanted)
}

func dropFirstRow(b *stream.Batch) {
	b.Lines = b.Lines[1:]
	for i := range b.Columns {
		if column := &b.Columns[i]; len(column.Strs) > 0 {
			column.Strs = column.Strs[1:]
		}
	}
	for i := range b.Odd {
		b.Odd[i].Before = max(b.Odd[i].Before-1, 0)
	}
}
