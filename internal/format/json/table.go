package json

import (
	"slices"
	"strings"
	"sync"

	"marceau/internal/stream"
	"marceau/internal/value"
)

// LongestTable is the size of the longest text for a Table, whose work cannot be interrupted.
const LongestTable = 4 << 20

// Table is some objects in a text, which have been checked but not built. It has a row for each, and a column for
// each key. It implements stream.Documents.
type Table struct {
	text string
	// long is the Hooks.Long for its numbers.
	long  func(text string) any
	spans []span
	// starts has the position in spans of each row's first member, and codes its layout.
	starts, codes []int32
	// slots has, for each column and then each layout, the number of the member, or -1.
	slots [][]int32

	// scanner and paths, which has each layout, serve until the table is finished.
	scanner *scanner
	paths   []*keyPath

	mutex sync.Mutex
	// built has the arrays and the objects that have been built, by column and row.
	built [][]any
}

// NewTable starts one of about so many rows, in a text that is valid UTF-8. Finish must follow.
func NewTable(text string, rows int, long func(text string) any) *Table {
	return &Table{text: text, long: long, scanner: scanners.Get().(*scanner),
		starts: make([]int32, 0, rows), codes: make([]int32, 0, rows)}
}

// Add makes a row of a part of the text. It says no unless that is one valid object, and an ordinary one.
func (t *Table) Add(start, end int) bool {
	if t.scanner.overflowed {
		return false
	}
	first := len(t.spans)
	spans, path := t.scanner.object(t.spans, t.text[:end], start)
	if path == nil {
		return false
	}
	if path.code == 0 {
		t.paths = append(t.paths, path)
		path.code = int32(len(t.paths))
	}
	if first == 0 {
		// No member takes under five bytes.
		spans = slices.Grow(spans, min(len(spans)*cap(t.codes), len(t.text)/5))
	}
	t.spans, t.starts, t.codes = spans, append(t.starts, int32(first)), append(t.codes, path.code-1)
	return true
}

// Overflowed says whether Finish is sure to say no.
func (t *Table) Overflowed() bool { return t.scanner.overflowed }

// Finish makes a column of Records of the rows, with all its Items unread. It says no if their keys vary too much.
func (t *Table) Finish(into *stream.Column) bool {
	s, paths := t.scanner, t.paths
	t.scanner, t.paths = nil, nil
	if s.overflowed {
		return false // What it has learnt is no use.
	}
	defer scanners.Put(s)
	// columns has, for the id of each key, its position in the union.
	columns, members := slices.Repeat([]int{-1}, len(s.names)), 0
	for _, path := range paths {
		path.code, members = 0, members+len(path.ids)
		for _, id := range path.ids {
			columns[id] = 0
		}
	}
	var union []int
	for id := range columns {
		if columns[id] == 0 {
			columns[id], union = len(union), append(union, id)
		}
	}
	if len(union) > mostKeys || len(union)*len(paths) > mostSlots {
		return false
	}
	into.ResetRecords(t.arrange(s, paths, union, columns, members))
	into.Codes = append(into.Codes, t.codes...)
	stream.LeaveUnread(into.Items, t, len(t.codes))
	return true
}

// arrange gives the layouts, which have so many members in all.
func (t *Table) arrange(s *scanner, paths []*keyPath, union, columns []int, members int) *stream.Layouts {
	slots := slices.Repeat([]int32{-1}, len(union)*len(paths))
	t.slots = slices.Collect(slices.Chunk(slots, max(len(paths), 1)))
	layouts, all := &stream.Layouts{Each: make([]stream.Layout, 0, len(paths))}, make([]int, members)
	for code, path := range paths {
		if path.header == nil {
			path.header = s.headerOf(path.ids)
		}
		positions := all[:len(path.ids):len(path.ids)]
		all = all[len(positions):]
		for slot, id := range path.ids {
			positions[slot] = columns[id]
			t.slots[positions[slot]][code] = int32(slot)
		}
		layouts.Each = append(layouts.Each, stream.Layout{Header: path.header, Positions: positions})
		if slices.Equal(path.ids, union) {
			layouts.Union = path.header
		}
	}
	if layouts.Union == nil {
		layouts.Union = s.headerOf(union)
	}
	return layouts
}

// place gives the position of a cell in spans, or -1.
func (t *Table) place(column, row int) int {
	code := t.codes[row]
	if code == stream.NoRecord || t.slots[column][code] < 0 {
		return -1
	}
	return int(t.starts[row] + t.slots[column][code])
}

// Text implements stream.Documents.
func (t *Table) Text(column, row int) string {
	place := t.place(column, row)
	if place < 0 {
		return ""
	}
	return t.text[t.spans[place].start:t.spans[place].end]
}

func isContainer(text string) bool { return text != "" && (text[0] == '{' || text[0] == '[') }

// Cell implements stream.Source.
func (t *Table) Cell(column, row int) any {
	text := t.Text(column, row)
	if text == "" {
		return nil
	} else if !isContainer(text) {
		return decodeValid(text, t.long)
	}
	var cell [1]any
	t.build(cell[:], column, []int{row})
	return cell[0]
}

// Build implements stream.Documents.
func (t *Table) Build(column int, rows []int) []any {
	cells := make([]any, len(rows))
	t.build(cells, column, rows)
	return cells
}

func (t *Table) build(cells []any, column int, rows []int) {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	if t.built == nil {
		t.built = make([][]any, len(t.slots))
	}
	if t.built[column] == nil {
		t.built[column] = make([]any, len(t.codes))
	}
	d, built := decoders.Get().(*Decoder), t.built[column]
	for i, row := range rows {
		if text := t.Text(column, row); text != "" && built[row] == nil {
			built[row] = d.decodeValid(text, t.long)
		}
		cells[i] = built[row]
	}
	decoders.Put(d)
}

var decoders = sync.Pool{New: func() any { return &Decoder{Records: true} }}

// decodeValid decodes a text that has been checked. The value does not keep the text.
func decodeValid(text string, long func(text string) any) any {
	d := decoders.Get().(*Decoder)
	defer decoders.Put(d)
	return d.decodeValid(text, long)
}

func (d *Decoder) decodeValid(text string, long func(text string) any) any {
	d.text, d.at, d.Hooks.Long = strings.Clone(text), 0, long
	return d.value()
}

// Parse implements stream.Documents.
func (t *Table) Parse(into *stream.Column, column int, rows []int) bool {
	for _, row := range rows {
		switch text := t.Text(column, row); {
		case text == "" || text[0] == 'n':
			into.AppendNull()
		case text[0] == '"' && strings.IndexByte(text, '\\') < 0:
			into.AppendStr(text[1 : len(text)-1])
		case text[0] == 't' || text[0] == 'f':
			into.Append(text[0] == 't')
		case isContainer(text):
			return false
		case !appendShortNumber(into, text):
			into.Append(decodeValid(text, t.long))
		}
	}
	return true
}

func appendShortNumber(into *stream.Column, text string) bool {
	digits, n := strings.TrimPrefix(text, "-"), 0
	for i := range len(digits) {
		if !isDigit(digits[i]) {
			f, _, ok := value.ParseShortDecimal(text)
			ok = ok && len(text) <= floatDigits
			if ok {
				into.AppendFloat(f)
			}
			return ok
		}
		n = n*10 + int(digits[i]-'0')
	}
	if len(digits) > safeDigits {
		return false
	} else if len(digits) < len(text) {
		n = -n
	}
	into.AppendInt(n)
	return true
}

// Members implements stream.Documents.
func (t *Table) Members(into *stream.Column, column int, rows []int) bool {
	inner, ordinary := NewTable(t.text, len(rows), t.long), true
	for _, row := range rows {
		if place := t.place(column, row); place >= 0 && t.text[t.spans[place].start] == '{' {
			ordinary = ordinary && inner.Add(int(t.spans[place].start), int(t.spans[place].end))
		} else {
			inner.starts, inner.codes = append(inner.starts, 0), append(inner.codes, stream.NoRecord)
		}
	}
	return inner.Finish(into) && ordinary
}
