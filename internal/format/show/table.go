package show

import (
	"slices"
	"strings"

	"marceau/internal/stream"
	"marceau/internal/types/color"
	"marceau/internal/value"
)

// Entry is a row as text. Making one touches values, and laying it out does not.
type Entry struct {
	// names has a heading for each cell, or is nil if the row brought none.
	names []string
	cells []cell
}

// NewEntry reads a row. It may raise.
func NewEntry(row stream.Row) Entry {
	names, fields := spread(row)
	cells := make([]cell, len(fields))
	size := 0
	for i, field := range fields {
		cells[i] = newCell(field)
		size += len(cells[i].text)
		value.CheckSize(size, 1)
	}
	return Entry{names, cells}
}

// spread gives a row's fields, or the names and values of a lone dict or named tuple.
func spread(row stream.Row) (names []string, fields []any) {
	lone, _ := row.Lone()
	if named, ok := lone.(*value.NamedTuple); ok {
		return named.Class.Headings(), named.Tuple
	}
	record, ok := value.AsDict(lone)
	if !ok {
		return nil, row.Fields()
	}
	for key, v := range record.All() {
		names, fields = append(names, value.Str(key)), append(fields, v)
	}
	return names, fields
}

// IsRecord says whether a row is one that a terminal shows as a table unasked.
func IsRecord(row stream.Row) bool {
	switch lone, _ := row.Lone(); lone := lone.(type) {
	case *value.NamedTuple:
		return len(lone.Tuple) > 0
	case *value.Dict:
		return lone.Record && lone.Len() > 0
	}
	return false
}

// A table is laid out once it holds this many cells, or bytes of text.
const (
	maxHeldCells = 500_000
	maxHeldBytes = 16 << 20
)

// Table lays out entries in columns. It holds them back until Lines is called,
// to know how wide the columns must be; later entries can only widen them.
type Table struct {
	// Headings, if any, replace those of the first columns.
	Headings []string
	// Bold sets the headings off with an escape sequence.
	Bold bool
	// Limit, unless zero, is the widest that a line may be. Long text is cut short to fit, and columns are left out.
	Limit int

	columns []column
	byName  map[columnName]int
	// lastNames and lastPlaces spare most entries the search for their columns.
	lastNames  []string
	lastPlaces []int
	held       [][]cell
	heldCells  int
	heldBytes  int
	headed     int  // How many columns the latest heading line had.
	begun      bool // A line has been given.
	// widths has those of the columns that are shown, which are the first.
	widths []int
}

type column struct {
	heading cell
	width   int
	hasText bool
}

// columnName tells apart columns of one heading by how often it came before.
type columnName struct {
	heading string
	repeat  int
}

// Add holds an entry, and says whether it is time to call Lines.
func (t *Table) Add(e Entry) (full bool) {
	cells := e.cells
	if e.names != nil {
		places := t.places(e.names)
		cells = make([]cell, len(t.columns))
		for i, place := range places {
			cells[place] = e.cells[i]
		}
	}
	for i, c := range cells {
		if i == len(t.columns) {
			t.addColumn("")
		}
		t.columns[i].width = max(t.columns[i].width, c.width)
		t.columns[i].hasText = t.columns[i].hasText || c.kind == textCell
		t.heldBytes += len(c.text)
	}
	t.held, t.heldCells = append(t.held, cells), t.heldCells+len(cells)+1
	return t.heldCells >= maxHeldCells || t.heldBytes >= maxHeldBytes
}

// places gives the column of each name, adding those that are new.
func (t *Table) places(names []string) []int {
	if slices.Equal(names, t.lastNames) {
		return t.lastPlaces
	}
	if t.byName == nil {
		t.byName = map[columnName]int{}
	}
	t.lastNames, t.lastPlaces = names, make([]int, len(names))
	seen := map[string]int{}
	for i, heading := range names {
		name := columnName{heading, seen[heading]}
		seen[heading]++
		if _, known := t.byName[name]; !known {
			t.byName[name] = len(t.columns)
			t.addColumn(heading)
		}
		t.lastPlaces[i] = t.byName[name]
	}
	return t.lastPlaces
}

func (t *Table) addColumn(heading string) {
	if len(t.columns) < len(t.Headings) {
		heading = t.Headings[len(t.columns)]
	}
	c := newCell(heading)
	c.kind = blankCell
	t.columns = append(t.columns, column{heading: c, width: c.width})
}

// Lines gives the lines of the entries that are held, and lets those go.
func (t *Table) Lines() []string {
	for len(t.columns) < len(t.Headings) {
		t.addColumn("")
	}
	t.widths = t.fit()
	lines := t.headingLines()
	for _, cells := range t.held {
		lines = append(lines, t.line(cells))
		t.begun = true
	}
	t.held, t.heldCells, t.heldBytes = nil, 0, 0
	return lines
}

// headingLines gives the headings at the start, and again when they have changed.
func (t *Table) headingLines() []string {
	shown := t.columns[:len(t.widths)]
	isNamed := func(c column) bool { return c.heading.text != "" }
	if t.headed <= len(shown) && !slices.ContainsFunc(shown[t.headed:], isNamed) {
		return nil
	}
	headings := make([]cell, len(shown))
	for i, c := range shown {
		headings[i] = c.heading
	}
	t.headed = len(shown)
	if t.begun {
		return []string{"", t.emphasise(t.line(headings))}
	}
	return []string{t.emphasise(t.line(headings))}
}

func (t *Table) emphasise(text string) string {
	if t.Bold {
		return "\x1b[1m" + text + color.Reset
	}
	return text
}

func (t *Table) line(cells []cell) string {
	var line strings.Builder
	end := 0 // Of the last text, before its padding.
	for i, c := range cells[:min(len(cells), len(t.widths))] {
		c = c.shortened(t.widths[i])
		if i > 0 {
			line.WriteString(gap)
		}
		start, right := line.Len(), c.kind == numberCell || !t.columns[i].hasText
		line.WriteString(c.padded(t.widths[i], right))
		if c.text != "" && right {
			end = line.Len()
		} else if c.text != "" {
			end = start + len(c.text)
		}
	}
	return line.String()[:end]
}
