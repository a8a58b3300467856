package reader

import (
	"context"
	"io"
	"slices"
	"strings"
	"unicode/utf8"

	"marceau/internal/stream"
	"marceau/internal/value"
)

// cellsPerBlock bounds a batch's memory however wide the table, since a short line is padded.
const cellsPerBlock = 2 << 20

// table is what is known of a table once its first lines have been seen.
type table struct {
	dialect
	headings Headings
	// written is the cells of the headings' line, which a joined export repeats.
	written []string
	// rowNames is set if the headings leave out the first column, as R's do.
	rowNames bool
	class    *value.TupleClass
	// fenced is set if the table was copied with the Markdown fence above it.
	fenced bool
	// filled is how many columns have any text in the first lines.
	filled int
	// spaced is set if a space follows each separator of the headings, and so is no part of a cell.
	spaced bool
}

// firstRecord gives the cells that a table starts with, or nil if it cannot.
func firstRecord(ctx context.Context, input io.Reader, separator string) []string {
	s := Open(ctx, Input{Reader: input}, Options{Format: Table})
	defer s.Close()
	sample, err := s.blocks.sample(func(string) bool { return true })
	if lines := survey(repair(sample), dialect{separator: separator}); err == nil && len(lines) > 0 &&
		lines[0].err == nil {
		return lines[0].cells
	}
	return nil
}

// startTable learns the separator from a first line that declares it.
func (s *Source) startTable() (stream.Chunk, error) {
	sample, err := s.blocks.sample(func(string) bool { return true })
	if err != nil {
		return nil, err
	}
	given := dialect{separator: s.options.Separator, quotes: s.options.Quotes, comment: s.options.Comment}
	t, skip := &table{dialect: given, headings: s.options.Headings}, 0
	if declared := declaredSeparator(sample); declared != "" {
		skip = 1
		if t.separator == "" {
			t.separator = declared
		}
	}
	if s.options.Records != nil && opensFence(sample) {
		t.fenced, skip = true, 1
	}
	if s.options.Skip != nil {
		skip = max(skip, *s.options.Skip)
	}
	s.next = s.afterLine(skip, func() (stream.Chunk, error) { return nil, s.surveyTable(t) })
	return nil, nil
}

// surveyTable learns the separator and the titles from a sample.
func (s *Source) surveyTable(t *table) error {
	sample, err := s.blocks.sample(func(lines string) bool { return t.hasRow(repair(lines)) })
	if err != nil {
		return err
	}
	sample = repair(sample)
	if t.separator == "" {
		t.separator, err = findSeparator(sample, t.dialect)
		if err != nil {
			return err
		}
	}
	t.dialect = t.withQuotesOf(sample)
	if s.options.Records != nil {
		s.doubtSeparator(sample, t.dialect)
	}
	t.width, _ = usualWidth(survey(sample, t.dialect))
	lines := survey(sample, t.dialect)
	s.blocks.dialect = t.dialect
	s.blocks.restart()
	if t.headings == NoHeadings {
		s.next = s.rowsOf(t)
		return nil
	}
	if records := s.options.Records; records != nil && records.Names != nil {
		t.width, t.class = len(records.Names), value.NewTableClass(records.Names)
		s.announce(t.class.Keys())
		s.next = s.rowsOf(t)
		return nil
	}
	for _, line := range lines {
		t.filled = max(t.filled, line.filled())
	}
	titles := 0
	t.rowNames = hasRowNames(lines, t.separator)
	if s.options.Skip == nil && !t.rowNames {
		titles, err = countTitleLines(lines, s.blocks.line, t.separator)
		if err != nil {
			return err
		}
	}
	s.next = s.afterLine(s.blocks.line-1+titles, func() (stream.Chunk, error) { return nil, s.readHeadings(t) })
	return nil
}

// hasRow says whether a sample reaches the first row, so that to wait for more would hold it back.
func (t *table) hasRow(sample string) bool {
	separator := t.separator
	if separator == "" {
		separator, _ = findSeparator(sample, t.dialect)
	}
	lines := slices.DeleteFunc(survey(sample, t.with(separator)), func(l sampleLine) bool { return l.err != nil })
	if t.headings == NoHeadings {
		return len(lines) > 0
	}
	if titles := countNarrow(lines); titles < len(lines) {
		lines = lines[titles:]
	}
	// What seems one heading above one cell may be a title above headings with another separator.
	return len(lines) > 2 ||
		len(lines) == 2 && (len(lines[0].cells) > 1 || !strings.ContainsAny(lines[1].cells[0], rivalSeparators))
}

// readHeadings takes one record, which is the headings unless it is blank.
func (s *Source) readHeadings(t *table) error {
	next, err := s.blocks.next(1)
	if err != nil {
		return err
	}
	c := &chunk{block: next, source: s}
	text, suspect := c.decoded()
	var r record
	r.split(text, &t.dialect)
	switch {
	case r.isBlank():
		return nil
	case t.headings == SkipHeadings:
		t.written = slices.Clone(r.cells)
	case r.err != nil:
		return r.err
	case suspect:
		return c.errEncoding()
	default:
		t.written = slices.Clone(r.cells)
		if t.rowNames {
			r.cells = slices.Insert(r.cells, 0, "")
		}
		if s.options.Records != nil {
			r.cells = t.tidyHeadings(r.cells)
		}
		t.width = len(r.cells)
		if s.input.Label != nil {
			r.cells = slices.Insert(r.cells, 0, "LABEL")
		}
		t.class = value.NewTableClass(r.cells)
		s.announce(t.class.Keys())
	}
	s.next = s.rowsOf(t)
	return nil
}

func (s *Source) rowsOf(t *table) func() (stream.Chunk, error) {
	size := min(blockSize, cellsPerBlock/t.width)
	if s.options.Records != nil {
		return s.startTyped(t, size)
	}
	return func() (stream.Chunk, error) {
		next, err := s.blocks.next(size)
		if err != nil {
			return nil, err
		}
		return &tableChunk{chunk{block: next, source: s}, t}, nil
	}
}

// tableChunk is a block of a table's lines.
type tableChunk struct {
	chunk
	table *table
}

// Fill implements stream.Chunk.
func (c *tableChunk) Fill(b *stream.Batch) { c.table.fill(&c.chunk, b) }

// FillColumns implements stream.ColumnChunk.
func (c *tableChunk) FillColumns(b *stream.Batch, wanted *stream.KeyTree) {
	if c.source.input.Label != nil {
		wanted = nil
	}
	c.table.fillColumns(&c.chunk, b, wanted.Columns(stream.Shape{Class: c.table.class}))
}

// fill makes a row of each record.
func (t *table) fill(c *chunk, b *stream.Batch) { t.fillColumns(c, b, nil) }

// fillColumns leaves Unread the columns that are marked as not wanted.
func (t *table) fillColumns(c *chunk, b *stream.Batch, wanted []bool) {
	columns := c.start(b, stream.Shape{Class: t.class}, t.width, stream.Strs)
	cells := make([][]string, len(columns))
	for i := range columns {
		if i < len(wanted) && !wanted[i] {
			columns[i].Kind = stream.Unread
		} else {
			cells[i] = slices.Grow(columns[i].Strs, c.count)[:c.count]
			clear(cells[i][c.count:cap(cells[i])]) // What a longer block left there would keep all its text.
		}
	}
	text, suspect := c.decoded()
	quick := len(t.separator) == 1 && !suspect
	if t.quotes == NoQuotes || t.quotes == BackslashQuotes {
		quick = quick && !strings.Contains(text, `"`)
	}
	if quick && t.comment == "" && !c.loneReturns && t.splitBlock(text, c.count, cells) {
		for line := range c.count {
			b.Lines = append(b.Lines, c.line+line)
		}
	} else {
		t.splitLines(c, b, cells, text, quick, suspect)
	}
	for i := range columns {
		if cells[i] != nil {
			columns[i].Strs = cells[i][:len(b.Lines)]
		}
	}
	c.finish(b)
}

// splitLines takes a block's text a record at a time.
func (t *table) splitLines(c *chunk, b *stream.Batch, cells [][]string, text string, quick, suspect bool) {
	var r record
	for line := c.line; text != ""; {
		if quick && !t.isComment(text) {
			if length, last := t.splitQuickly(text, cells, len(b.Lines)); length > 0 && !t.mayRepeat(last) {
				text, b.Lines = text[length:], append(b.Lines, line)
				line++
				continue
			}
		}
		// Files that were joined each bring their byte order mark.
		marked := strings.HasPrefix(text, byteOrderMark)
		text = strings.TrimPrefix(text, byteOrderMark)
		rest := r.split(text, &t.dialect)
		if suspect && !utf8.ValidString(text[:len(text)-len(rest)]) {
			r.err = c.errEncoding()
		}
		// In a single column, a cell may well be the same as its heading.
		if repeated := slices.Equal(r.cells, t.written) && (marked || len(t.written) > 1); !repeated || r.err != nil {
			t.place(c, b, cells, &r, line)
		}
		text, line = rest, line+r.lines
	}
}

// mayRepeat is a quick test, of its last cell, for a row that repeats the headings.
func (t *table) mayRepeat(last string) bool {
	return len(t.written) > 0 &&
		(last == t.written[len(t.written)-1] || t.width == 1 && strings.HasPrefix(last, byteOrderMark))
}

// place puts a record in the columns if it fits, and among the odd rows if not.
func (t *table) place(c *chunk, b *stream.Batch, cells [][]string, r *record, line int) {
	switch {
	case r.err != nil:
		c.reject(b, line, r.err)
	case len(r.cells) == 0,
		t.headings != NoHeadings && !r.quotedFirst && (r.filled() == 0 || t.width > 1 && r.isBlank()):
	case len(r.cells) == t.width, t.class != nil && len(r.cells) > t.width && r.fits(t.width):
		for i, column := range cells {
			if column != nil {
				column[len(b.Lines)] = r.cells[i]
			}
		}
		b.Lines = append(b.Lines, line)
	case t.isFence(r):
	case len(r.cells) < t.width && c.source.options.Records != nil:
		r.cells = append(r.cells, make([]string, t.width-len(r.cells))...)
		t.place(c, b, cells, r, line)
	case t.class == nil:
		c.addOdd(b, line, c.fieldsOf(r.cells, len(r.cells)), nil)
	case len(r.cells) < t.width:
		c.addOdd(b, line, t.class.New(c.fieldsOf(r.cells, t.width)...), nil)
	default:
		c.addOdd(b, line, c.fieldsOf(r.cells, len(r.cells)), advise(
			"if the wrong line was taken for the headings, use --skip N; if the separator is wrong, --delimiter",
			"the line has %d cells, but the headings name only %d", len(r.cells), t.width))
	}
}

// fieldsOf boxes cells, and pads them with None to a width.
func (c *chunk) fieldsOf(cells []string, width int) value.Tuple {
	fields := c.newFields(width)
	for _, cell := range cells {
		fields = append(fields, strings.Clone(cell))
	}
	return fields[:cap(fields)]
}
