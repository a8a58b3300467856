package reader

import (
	"iter"
	"strings"
	"unicode/utf8"

	"marceau/internal/format/json"
	"marceau/internal/stream"
)

// jsonElements is a chunk of elements with commas between them.
type jsonElements struct {
	chunk
	// ends has where each ends, counted from offset before the text.
	ends           []int
	offset, indent int
}

// element is the text of one, which starts at a place in its chunk, on some line.
type element struct {
	text     string
	at, line int
}

func (c *jsonElements) elements() iter.Seq[element] {
	return func(yield func(element) bool) {
		start, line := 0, c.line
		for _, end := range c.ends {
			end -= c.offset
			text := strings.TrimLeft(c.text[start:end], jsonSpace)
			line += strings.Count(c.text[start:end-len(text)], "\n")
			if !yield(element{text, end - len(text), line}) {
				return
			}
			start, line = end+1, line+strings.Count(text, "\n")
		}
	}
}

// Fill implements stream.Chunk.
func (c *jsonElements) Fill(b *stream.Batch) {
	rows := c.startJSON(b)
	defer rows.close()
	valid := utf8.ValidString(c.text)
	for e := range c.elements() {
		switch {
		case valid || utf8.ValidString(e.text):
		case c.transcoded:
			c.reject(b, e.line, c.errEncoding())
			continue
		default:
			c.noteOddLine()
			e.text = repair(e.text)
		}
		c.add(rows, e)
	}
}

// FillColumns implements stream.ColumnChunk.
func (c *jsonElements) FillColumns(b *stream.Batch, wanted *stream.KeyTree) {
	if !c.fillTable(b, wanted, c.elements(), c.add) {
		c.Fill(b)
	}
}

func (c *jsonElements) add(rows jsonRows, e element) {
	v, err := rows.decoder.Decode(strings.Clone(e.text)) // A value that is kept would keep the whole block.
	if err == nil {
		rows.addValue(v, e.line)
		return
	}
	if e.at == len(c.text) {
		err = &json.Error{Reason: "JSON allows no trailing comma", Line: 1}
	}
	rows.indent = textPosition{indent: c.indent}.after([]byte(c.text[:e.at])).indent
	rows.rejectJSON(err, e.text, 0, e.line)
}
