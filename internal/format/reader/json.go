package reader

import (
	"errors"
	"fmt"
	"io"
	"iter"
	"strings"
	"sync"
	"unicode/utf8"

	"marceau/internal/format/infer"
	"marceau/internal/format/json"
	"marceau/internal/stream"
	"marceau/internal/value"
)

const (
	jsonSpace = " \t\r\n"
	// recordSeparator starts each document of an RFC 7464 sequence.
	recordSeparator  = "\x1e"
	betweenDocuments = jsonSpace + recordSeparator + byteOrderMark
)

// startJSON tells a document from JSON Lines. A document on one line is both.
func (s *Source) startJSON() (stream.Chunk, error) {
	sample, err := s.blocks.sample(func(lines string) bool { return strings.Trim(lines, jsonSpace) != "" })
	if err != nil {
		return nil, err
	}
	switch {
	case s.options.Format == JSONLines && isIndented(sample):
		return nil, advise("use --json", "it is a JSON document of many lines, not JSON Lines")
	case s.options.Format == JSONLines || isJSONLines(sample):
		s.next = s.jsonLines
	default:
		s.next = s.document()
	}
	return nil, nil
}

// isIndented tells a bracket alone on the first line, above an indented one.
func isIndented(sample string) bool {
	first, rest := cutLine(sample)
	return (first == "{" || first == "[") && strings.IndexAny(rest, " \t") == 0
}

// isJSONLines says whether the first line is a whole value or, in case that one is
// damaged, the next two are, which no document allows.
func isJSONLines(sample string) bool {
	var decoder json.Decoder
	takeWhole := func() bool {
		var line string
		line, sample = cutLine(strings.TrimLeft(sample, betweenDocuments))
		_, err := decoder.Decode(line)
		return err == nil
	}
	if takeWhole() {
		return true
	}
	second := takeWhole()
	return second && takeWhole()
}

// document gives the step that gathers the whole input.
func (s *Source) document() func() (stream.Chunk, error) {
	whole := block{line: s.blocks.line}
	var parts []string
	size := 0
	return func() (stream.Chunk, error) {
		next, err := s.blocks.next(blockSize)
		switch {
		case errors.Is(err, errTooLong):
			return nil, errors.New(err.Error()) // The end of the document, not just of a line.
		case err != nil && !errors.Is(err, io.EOF):
			return nil, err
		case err == nil:
			parts, size = append(parts, next.text), size+len(next.text)
			whole.transcoded, whole.loneReturns = next.transcoded, whole.loneReturns || next.loneReturns
			return nil, value.Try(func() { value.CheckSize(size, 1) })
		}
		whole.text = strings.Join(parts, "")
		s.next = func() (stream.Chunk, error) { return nil, io.EOF }
		// A first line too long for the sample is only now seen to be whole.
		if first, rest := cutLine(whole.text); len(first) >= maxSample && strings.Trim(rest, jsonSpace) != "" &&
			isJSONLines(first) {
			return &jsonLines{chunk{block: whole, source: s}}, nil
		}
		return &chunk{whole, s, fillDocument}, nil
	}
}

// decoders keeps what they have learnt about keys from one block to the next.
var decoders = sync.Pool{New: func() any { return &json.Decoder{Records: true} }}

// jsonRows makes the rows of a chunk of JSON.
type jsonRows struct {
	*chunk
	batch *stream.Batch
	// column is nil if the values are odd rows, beside those of a table.
	column  *stream.Column
	decoder *json.Decoder
	// indent is how many characters of its first line stand before the text that is being decoded.
	indent int
}

func (c *chunk) startJSON(b *stream.Batch) jsonRows {
	decoder := decoders.Get().(*json.Decoder)
	decoder.Hooks.Long = nil
	if c.source.options.Records != nil {
		decoder.Hooks.Long = infer.Fraction
	}
	decoder.Poll = func() {
		if c.source.ctx.Err() != nil {
			panic(c.source.interrupt())
		}
	}
	column := &c.start(b, stream.Shape{Single: true}, 1, stream.Values)[0]
	return jsonRows{chunk: c, batch: b, column: column, decoder: decoder}
}

func (r jsonRows) close() {
	r.decoder.Poll = nil
	decoders.Put(r.decoder)
	r.finish(r.batch)
}

// addDocuments makes a row of each document. Each but the first starts with a
// bracket, or follows a record separator.
func (r jsonRows) addDocuments(text string, line int) {
	for at := 0; ; {
		document := strings.TrimLeft(text[at:], betweenDocuments)
		start := len(text) - len(document)
		if document == "" && text != "" {
			return
		}
		line += strings.Count(text[at:start], "\n")
		v, rest, err := r.decoder.DecodeFirst(document)
		if err == nil && !endsDocument(rest) {
			_, err = r.decoder.Decode(document)
		}
		if err != nil {
			r.rejectJSON(err, text, start, line)
			return
		}
		r.addValue(v, line)
		if rest == "" {
			return
		}
		at = len(text) - len(rest)
		line += strings.Count(text[start:at], "\n")
	}
}

func endsDocument(rest string) bool {
	rest = strings.TrimLeft(rest, jsonSpace)
	return rest == "" || strings.ContainsAny(rest[:1], "{["+recordSeparator) || strings.HasPrefix(rest, byteOrderMark)
}

func (r jsonRows) addValue(v any, line int) {
	switch list, isList := v.(*value.List); {
	case r.column == nil:
		r.addOdd(r.batch, line, v, nil)
	case isList && r.source.input.Label != nil:
		r.addOdd(r.batch, line, append(r.newFields(len(list.Items)), list.Items...), nil)
	default:
		r.column.Values, r.batch.Lines = append(r.column.Values, v), append(r.batch.Lines, line)
	}
}

// rejectJSON reports an error in the document that starts at a position of text, which is on a line.
func (r jsonRows) rejectJSON(err error, text string, start, line int) {
	if wrong, ok := errors.AsType[*json.Error](err); ok {
		at := start
		for range wrong.Char {
			_, size := utf8.DecodeRuneInString(text[at:])
			at += size
		}
		line += wrong.Line - 1
		column := value.StrLen(text[strings.LastIndexByte(text[:at], '\n')+1:at]) + 1
		if !strings.Contains(text[:at], "\n") {
			column += r.indent
		}
		err = fmt.Errorf("%s is not valid JSON at line %d, column %d: %s",
			r.source.input.Name, line, column, nameMistake(wrong.Reason, text[:at], text[at:]))
	}
	r.reject(r.batch, line, err)
}

// nameMistake tells what JavaScript allows and JSON does not, by the text around an error.
func nameMistake(reason, before, after string) string {
	closes := strings.HasPrefix(after, "}") || strings.HasPrefix(after, "]")
	switch {
	case strings.HasPrefix(after, "//"), strings.HasPrefix(after, "/*"), strings.HasPrefix(after, "#"):
		return "JSON allows no comment"
	case closes && strings.HasSuffix(strings.TrimRight(before, jsonSpace), ","):
		return "JSON allows no trailing comma"
	}
	return reason
}

// jsonLines is a chunk with a value on each line.
type jsonLines struct{ chunk }

func (s *Source) jsonLines() (stream.Chunk, error) {
	next, err := s.blocks.next(blockSize)
	if err != nil {
		return nil, err
	}
	return &jsonLines{chunk{block: next, source: s}}, nil
}

// Fill implements stream.Chunk.
func (c *jsonLines) Fill(b *stream.Batch) {
	rows := c.startJSON(b)
	defer rows.close()
	text, suspect := c.decoded()
	for e := range c.lines(text) {
		if suspect && !utf8.ValidString(e.text) {
			c.reject(b, e.line, c.errEncoding())
		} else {
			c.add(rows, e)
		}
	}
}

// FillColumns implements stream.ColumnChunk.
func (c *jsonLines) FillColumns(b *stream.Batch, wanted *stream.KeyTree) {
	if !c.fillTable(b, wanted, c.lines(c.text), c.add) {
		c.Fill(b)
	}
}

// lines gives those that are not blank.
func (c *jsonLines) lines(whole string) iter.Seq[element] {
	return func(yield func(element) bool) {
		for text, number := whole, c.line; text != ""; number++ {
			// Files that were joined each bring their byte order mark.
			text = strings.TrimPrefix(text, byteOrderMark)
			e := element{at: len(whole) - len(text), line: number}
			e.text, text = c.cutLine(text)
			isBlank := e.text == "" || e.text[0] <= ' ' && strings.Trim(e.text, jsonSpace) == ""
			if !isBlank && !yield(e) {
				return
			}
		}
	}
}

// add makes a row of each value on a line, where there is usually one.
func (*jsonLines) add(rows jsonRows, e element) {
	text := strings.Clone(e.text) // So that a value that is kept does not keep the whole block.
	if v, err := rows.decoder.Decode(text); err == nil {
		rows.addValue(v, e.line)
	} else {
		rows.addDocuments(text, e.line)
	}
}

func fillDocument(c *chunk, b *stream.Batch) {
	rows := c.startJSON(b)
	defer rows.close()
	text, suspect := c.decoded()
	if !suspect {
		rows.addDocuments(strings.TrimRight(text, jsonSpace), c.line)
		return
	}
	number := c.line
	for line, rest := cutLine(text); utf8.ValidString(line); line, rest = cutLine(rest) {
		number++
	}
	c.reject(b, number, c.errEncoding())
}
