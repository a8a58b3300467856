package reader

import (
	"strings"

	"marceau/internal/stream"
	"marceau/internal/value"
)

// jsonTable is a chunk of JSON Lines that becomes columns, if every line is an object with the keys of the first.
type jsonTable struct{ lines jsonLines }

// Fill implements stream.Chunk.
func (c *jsonTable) Fill(b *stream.Batch) { c.FillColumns(b, nil) }

// FillColumns implements stream.ColumnChunk.
func (c *jsonTable) FillColumns(b *stream.Batch, wanted *stream.KeyTree) {
	if !c.fillColumns(b, wanted) {
		c.lines.Fill(b)
	}
}

func (c *jsonTable) fillColumns(b *stream.Batch, wanted *stream.KeyTree) bool {
	rows := c.lines.startJSON(b)
	defer rows.close()
	text, suspect := c.lines.decoded()
	line, _ := c.lines.cutLine(text)
	first, _ := rows.decoder.Decode(line)
	record, ok := first.(*value.Dict)
	if suspect || !ok || record.Len() == 0 {
		return false
	}
	keys := record.FieldNames()
	for i, key := range keys {
		keys[i] = strings.Clone(key)
	}
	shape := stream.RecordShape(keys)
	columns, isRead := c.lines.start(b, shape, len(keys), stream.Unread), wanted.Columns(shape)
	cells := make([]any, len(keys))
	for number := c.lines.line; text != ""; number++ {
		line, text = c.lines.cutLine(text)
		// A copy, so that a value that is kept does not keep the whole block.
		if !rows.decoder.DecodeCells(strings.Clone(line), keys, isRead, cells) {
			return false
		}
		for j, cell := range cells {
			if isRead[j] {
				columns[j].Append(cell)
			}
		}
		b.Lines = append(b.Lines, number)
	}
	return true
}
