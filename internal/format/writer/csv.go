package writer

import (
	"cmp"
	"math/big"
	"slices"
	"strings"

	"marceau/internal/stream"
	"marceau/internal/value"
)

// CSV is the Format of a table. Its exported fields are set before the first row.
type CSV struct {
	Separator byte
	// Headings starts with the names of the first row's fields.
	Headings bool
	// Excel keeps a spreadsheet from taking text for a formula.
	Excel bool

	// Above has the first lines of the file that is being added to. One that names all
	// the first row's fields stands for the headings, and orders the columns.
	Above   [][]string
	LineEnd string // Empty for \n.
	// columns has the position of each key of the first row that had keys.
	columns *value.Table[int]
	class   *value.TupleClass // That row's class, if it had one.
	cells   []any
}

// Append implements Format.
func (w *CSV) Append(text []byte, row stream.Row) []byte {
	lone, _ := row.Lone()
	named, isNamed := lone.(*value.NamedTuple)
	record, isRecord := value.AsDict(lone)
	switch {
	case isNamed && (!w.Headings || named.Class == w.class):
		return w.appendLine(text, named.Tuple)
	case isNamed:
		record = &value.Dict{}
		for i, key := range named.Class.Keys() {
			record.Set(key, named.Tuple[i])
		}
	case !isRecord && w.Headings && w.columns == nil:
		panic(value.TypeError.New("--headings needs a record or a named tuple, whose fields have names").
			WithHint("make records, as in (k, n: o(name=k, count=n))"))
	case !isRecord:
		return w.appendLine(text, row.Fields())
	}
	adopt := func(line []string) bool { return w.adoptHeadings(line, record, named) }
	if w.columns == nil && !slices.ContainsFunc(w.Above, adopt) {
		return w.appendFirst(text, record, named)
	}
	return w.appendLine(text, w.align(record))
}

// adoptHeadings settles the columns by a line of the file, if it suits the first row.
func (w *CSV) adoptHeadings(line []string, record *value.Dict, named *value.NamedTuple) bool {
	if len(line) == 0 {
		return false
	}
	keys := line
	if named != nil && slices.Equal(line, named.Class.Headings()) {
		keys = named.Class.Keys() // Headings may repeat.
	}
	columns := &value.Table[int]{}
	for i, key := range slices.Backward(keys) {
		place, _ := columns.Insert(key)
		*place = i
	}
	for key := range record.All() {
		if columns.Find(key) == nil {
			return false
		}
	}
	w.columns, w.cells = columns, make([]any, len(keys))
	return true
}

// appendFirst appends the row that settles the columns. Named is what the record was made from, or nil.
func (w *CSV) appendFirst(text []byte, record *value.Dict, named *value.NamedTuple) []byte {
	columns := &value.Table[int]{}
	var headings, cells []any
	for key, cell := range record.All() {
		place, _ := columns.Insert(key)
		*place = len(cells)
		headings, cells = append(headings, key), append(cells, cell)
	}
	if named != nil {
		headings = value.ListOf(named.Class.Headings()).Items
	}
	if w.Headings {
		text = w.appendLine(text, headings)
	}
	text = w.appendLine(text, cells)
	w.columns, w.cells = columns, cells
	if named != nil {
		w.class = named.Class
	}
	return text
}

func (w *CSV) align(record *value.Dict) []any {
	clear(w.cells)
	for key, cell := range record.All() {
		position := w.columns.Find(key)
		if position == nil {
			panic(value.ValueError.New("the key %s has no column, since the first row lacked it", value.Repr(key)))
		}
		w.cells[*position] = cell
	}
	return w.cells
}

func (w *CSV) appendLine(text []byte, cells []any) []byte {
	for i, cell := range cells {
		if i > 0 {
			text = append(text, w.Separator)
		}
		text = w.appendCell(text, cell)
		value.CheckSize(len(text), 1)
	}
	return w.endLine(text)
}

func (w *CSV) endLine(text []byte) []byte { return append(text, cmp.Or(w.LineEnd, "\n")...) }

func (w *CSV) appendCell(text []byte, cell any) []byte {
	switch cell := cell.(type) {
	case string:
		return w.appendQuoted(text, cell)
	case nil:
		return append(text, `""`...)
	case int, float64, bool, *big.Int, value.Real:
		return value.AppendStr(text, cell)
	}
	return w.appendQuoted(text, value.Str(cell))
}

func (w *CSV) appendQuoted(text []byte, cell string) []byte {
	text = append(text, '"')
	if w.Excel && looksLikeFormula(cell) {
		text = append(text, '\'')
	}
	for at := strings.IndexByte(cell, '"'); at >= 0; at = strings.IndexByte(cell, '"') {
		text, cell = append(append(text, cell[:at+1]...), '"'), cell[at+1:]
	}
	return append(append(text, cell...), '"')
}

func looksLikeFormula(cell string) bool {
	if cell == "" || !slices.Contains([]byte("=+-@\t\r"), cell[0]) {
		return false
	}
	// A number may have either decimal mark, and marks between its thousands.
	digits := strings.ReplaceAll(strings.ReplaceAll(cell, ",", ""), ".", "")
	_, isNumber := value.ParseFloat(digits)
	return !isNumber || strings.Trim(digits, "+-0123456789eE") != "" || strings.Contains(digits, "_")
}

// LoneHeadings gives the line of headings, if they are wanted and no row has brought any.
func (w *CSV) LoneHeadings(names []string) []byte {
	if !w.Headings || w.columns != nil || len(names) == 0 {
		return nil
	}
	return w.appendLine(nil, value.ListOf(names).Items)
}

// End implements Format.
func (*CSV) End() string { return "" }
