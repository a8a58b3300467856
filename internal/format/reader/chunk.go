package reader

import (
	"context"
	"slices"
	"strings"
	"unicode/utf8"

	"marceau/internal/stream"
	"marceau/internal/stream/diag"
	"marceau/internal/value"
)

// chunk is a block with the way to make rows of it. Of its source it uses only
// what never changes.
type chunk struct {
	block
	source *Source
	fill   func(*chunk, *stream.Batch)
}

// Fill implements stream.Chunk.
func (c *chunk) Fill(b *stream.Batch) { c.fill(c, b) }

// fault makes a chunk of one error row.
func (s *Source) fault(line int, err error) stream.Chunk {
	return &chunk{source: s, fill: func(c *chunk, b *stream.Batch) {
		c.start(b, stream.Shape{Single: true}, 1, stream.Values)
		c.reject(b, line, err)
	}}
}

func (s *Source) interrupt() *value.Interrupt { return &value.Interrupt{Cause: context.Cause(s.ctx)} }

// start resets a batch to have so many columns, after the label if there is one.
// It gives those columns.
func (c *chunk) start(b *stream.Batch, shape stream.Shape, width int, kind stream.Kind) []stream.Column {
	labels := 0
	if c.source.input.Label != nil {
		labels, shape.Single = 1, false
	}
	b.Reset(shape, labels+width, kind)
	b.File, b.Lines = &c.source.input.Name, slices.Grow(b.Lines, c.count)
	if labels > 0 {
		b.Columns[0].Reset(stream.Values)
	}
	return b.Columns[labels:]
}

// finish labels the rows, of which Lines is the count.
func (c *chunk) finish(b *stream.Batch) {
	if label := c.source.input.Label; label != nil {
		for range b.Lines {
			b.Columns[0].Values = append(b.Columns[0].Values, label)
		}
	}
}

func (c *chunk) addOdd(b *stream.Batch, line int, v any, err error) {
	row := stream.Row{Value: v}
	if line > 0 {
		row.Origin = stream.Origin{File: b.File, Line: line}
	}
	b.Odd = append(b.Odd, stream.OddRow{Before: len(b.Lines), Row: row, Err: err})
}

func (c *chunk) reject(b *stream.Batch, line int, err error) { c.addOdd(b, line, diag.NoValue, err) }

// newFields starts the fields of an odd row.
func (c *chunk) newFields(room int) value.Tuple {
	if label := c.source.input.Label; label != nil {
		return append(make(value.Tuple, 0, 1+room), label)
	}
	return make(value.Tuple, 0, room)
}

// decoded gives the text as UTF-8. If an encoding was named, lines that are not
// valid in it are left invalid, and suspect is set.
func (c *chunk) decoded() (text string, suspect bool) {
	switch {
	case utf8.ValidString(c.text):
		return c.text, false
	case c.transcoded:
		return c.text, true
	}
	c.noteOddLine()
	return repair(c.text), false
}

func (c *chunk) errEncoding() error {
	name := "Unicode"
	if c.source.options.Encoding != nil {
		name = c.source.options.Encoding.Name
	}
	return advise("name the file's encoding with --encoding", "the line is not valid %s", name)
}

// fillText makes a row of each line.
func fillText(c *chunk, b *stream.Batch) {
	column := &c.start(b, stream.Shape{Single: true}, 1, stream.Strs)[0]
	strs := slices.Grow(column.Strs, c.count)
	suspect := c.transcoded && !utf8.ValidString(c.text)
	for text, number := c.text, c.line; text != ""; number++ {
		var line string
		line, text = c.cutLine(text)
		if suspect && !utf8.ValidString(line) {
			c.reject(b, number, c.errEncoding())
		} else {
			strs, b.Lines = append(strs, line), append(b.Lines, number)
		}
	}
	column.Strs = strs
	c.finish(b)
}

// cutLine is the function of that name, but quicker where every line ends in \n.
func (b *block) cutLine(text string) (line, rest string) {
	if b.loneReturns {
		return cutLine(text)
	}
	end := strings.IndexByte(text, '\n')
	if end > 0 && text[end-1] == '\r' {
		return text[:end-1], text[end+1:]
	}
	return text[:end], text[end+1:]
}

// cutLine cuts at the first \n, \r\n or \r, if there is one.
func cutLine(text string) (line, rest string) {
	for i := range len(text) {
		if isLineEnd(text[i]) {
			return text[:i], text[afterLineEnd(text, i):]
		}
	}
	return text, ""
}

func isLineEnd(c byte) bool { return c == '\n' || c == '\r' }

// afterLineEnd steps over the line end at a position.
func afterLineEnd(text string, at int) int {
	if text[at] == '\r' && at+1 < len(text) && text[at+1] == '\n' {
		return at + 2
	}
	return at + 1
}

// countLines counts line ends, and says whether any is a \r alone.
func countLines(text string) (count int, loneReturns bool) {
	lone := strings.Count(text, "\r")
	if lone > 0 {
		lone -= strings.Count(text, "\r\n")
	}
	return strings.Count(text, "\n") + lone, lone > 0
}
