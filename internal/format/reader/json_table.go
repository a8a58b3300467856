package reader

import (
	"iter"
	"strings"
	"unicode/utf8"

	"marceau/internal/stream"
	"marceau/internal/value"
)

// mostJSONColumns tells a table's records from objects that are large maps.
const mostJSONColumns = 500

// jsonValues is a chunk of JSON values.
type jsonValues interface {
	stream.Chunk
	// texts gives each value's line and text.
	texts() iter.Seq2[int, string]
}

// jsonTable is a chunk of JSON for from. It makes columns of objects that all have the same keys, as most do.
type jsonTable struct {
	*chunk
	boxed jsonValues
}

// asTable gives the chunk to emit for some values.
func (c *chunk) asTable(boxed jsonValues) stream.Chunk {
	if c.source.options.Records == nil {
		return boxed
	}
	return jsonTable{c, boxed}
}

// Fill implements stream.Chunk.
func (c jsonTable) Fill(b *stream.Batch) { c.FillColumns(b, nil) }

// FillColumns implements stream.ColumnChunk.
func (c jsonTable) FillColumns(b *stream.Batch, wanted *stream.KeyTree) {
	if !utf8.ValidString(c.text) || !c.fillCells(b, wanted) {
		c.boxed.Fill(b)
	}
}

func (c jsonTable) fillCells(b *stream.Batch, wanted *stream.KeyTree) bool {
	rows := c.startJSON(b)
	defer rows.close()
	copies := false
	for line, text := range c.boxed.texts() {
		if b.Record == nil {
			first, _ := rows.decoder.Decode(text) // An error is met again when the values are boxed.
			names, nested := columnsOf(first)
			if names == nil {
				return false
			}
			c.start(b, stream.RecordShape(names), len(names), stream.Values)
			for i, read := range wanted.Columns(b.Shape) {
				copies = copies || read && nested[i]
				if !read {
					b.Columns[i].Reset(stream.Unread)
				}
			}
		}
		if copies {
			text = strings.Clone(text) // A nested value that is kept would keep the whole block.
		}
		if !rows.decoder.DecodeCells(text, b.Record.Names, b.Columns) {
			return false
		}
		b.Lines = append(b.Lines, line)
	}
	return true
}

// columnsOf gives the keys of an object, and whether each has a value that may hold others.
func columnsOf(v any) (names []string, nested []bool) {
	object, ok := value.AsDict(v)
	if !ok || object.Len() > mostJSONColumns {
		return nil, nil
	}
	for key, cell := range object.All() {
		_, isContainer := cell.(value.Iterable)
		names, nested = append(names, strings.Clone(key.(string))), append(nested, isContainer || cell == nil)
	}
	return names, nested
}

func (c *jsonLines) texts() iter.Seq2[int, string] {
	return func(yield func(int, string) bool) {
		for text, number := c.text, c.line; text != ""; number++ {
			var line string
			line, text = c.cutLine(text)
			if line != "" && !yield(number, line) {
				return
			}
		}
	}
}

func (c *jsonElements) texts() iter.Seq2[int, string] {
	return func(yield func(int, string) bool) {
		for element := range c.elements() {
			if !yield(element.line, element.text) {
				return
			}
		}
	}
}
