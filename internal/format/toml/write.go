package toml

import (
	"fmt"
	"io"
	"math/big"
	"slices"
	"strings"
	"unicode/utf8"

	"marceau/internal/format"
	"marceau/internal/format/nested"
	"marceau/internal/stream"
	"marceau/internal/types/datetime"
	"marceau/internal/types/decimal"
	"marceau/internal/value"
)

// maxDepth is within what read takes.
const maxDepth = 400

// writer holds back the first record, which is the whole document unless another follows.
type writer struct {
	out  *format.Output
	rows int
	// alone and listed are the first record's text for each case.
	alone, listed []byte
}

func newWriter(out *format.Output) (format.Writer, error) { return &writer{out: out}, nil }

// Write implements format.Writer.
func (w *writer) Write(row stream.Row) error {
	record, ok := nested.Mapping(row.Whole())
	if !ok {
		panic(value.TypeError.New("TOML holds records, not a row of type %s", value.TypeName(row.Whole())).
			WithHint("make a record of it, as in (x: o(value=x))"))
	}
	listed := w.table([]byte("[["+rowsKey+"]]\n"), rowsKey+".", record, 0)
	w.rows++
	if w.rows == 1 {
		w.alone, w.listed = listed, listed
		if !isRows(record) {
			w.alone = w.table(nil, "", record, 0)
		}
		return nil
	}
	_, err := w.out.Write(slices.Concat(w.listed, []byte("\n"), listed))
	w.alone, w.listed = nil, nil
	return err
}

// End implements format.Writer.
func (w *writer) End() (err error) {
	if w.rows == 0 {
		_, err = io.WriteString(w.out, rowsKey+" = []\n")
	} else {
		_, err = w.out.Write(w.alone)
	}
	return err
}

type member struct {
	key   string // As it is written.
	value any
}

func (w *writer) members(table *value.Dict) []member {
	var members []member
	for key, held := range table.All() {
		name, ok := key.(string)
		if !ok {
			panic(value.TypeError.New("TOML's keys are text, not of type %s", value.TypeName(key)))
		}
		if held == nil {
			w.out.Warn("TOML has no None, so keys that hold it are left out", "")
			continue
		}
		if name == "" || strings.ContainsFunc(name, func(char rune) bool { return !isBare(char) }) {
			name = string(appendString(nil, name))
		}
		members = append(members, member{name, held})
	}
	return members
}

func isBare(char rune) bool {
	return 'a' <= char && char <= 'z' || 'A' <= char && char <= 'Z' || '0' <= char && char <= '9' ||
		char == '_' || char == '-'
}

// table gives headers to the tables that come last. Those before a plain value are inline, to keep the order.
func (w *writer) table(text []byte, prefix string, table *value.Dict, depth int) []byte {
	nested.CheckDepth(depth, maxDepth)
	members := w.members(table)
	plain := len(members)
	for plain > 0 && tablesIn(members[plain-1].value) != nil {
		plain--
	}
	for _, m := range members[:plain] {
		text = append(w.inline(append(text, m.key+" = "...), m.value, depth+1), '\n')
	}
	for _, m := range members[plain:] {
		header := "[" + prefix + m.key + "]"
		if _, isOne := nested.Mapping(m.value); !isOne {
			header = "[" + header + "]"
		}
		for _, inner := range tablesIn(m.value) {
			if len(text) > 0 {
				text = append(text, '\n')
			}
			text = w.table(append(text, header+"\n"...), prefix+m.key+".", inner, depth+1)
		}
	}
	return text
}

// tablesIn gives nil unless v is a table or a list of them.
func tablesIn(v any) []*value.Dict {
	if table, ok := nested.Mapping(v); ok {
		return []*value.Dict{table}
	}
	var tables []*value.Dict
	items, _ := nested.Items(v)
	for _, item := range items {
		table, ok := nested.Mapping(item)
		if !ok {
			return nil
		}
		tables = append(tables, table)
	}
	return tables
}

func (w *writer) inline(text []byte, v any, depth int) []byte {
	nested.CheckDepth(depth, maxDepth)
	value.CheckSize(len(text), 1)
	if table, ok := nested.Mapping(v); ok {
		text = append(text, '{')
		for i, m := range w.members(table) {
			text = w.inline(append(separate(text, i), m.key+" = "...), m.value, depth+1)
		}
		return append(text, '}')
	}
	if items, ok := nested.Items(v); ok {
		text = append(text, '[')
		for i, item := range items {
			text = w.inline(separate(text, i), item, depth+1)
		}
		return append(text, ']')
	}
	return appendScalar(text, v)
}

func separate(text []byte, position int) []byte {
	if position == 0 {
		return text
	}
	return append(text, ", "...)
}

func appendScalar(text []byte, v any) []byte {
	switch v := v.(type) {
	case string:
		return appendString(text, v)
	case bool, int, float64:
		return append(text, strings.ToLower(value.Str(v))...)
	case *big.Int:
		panic(value.OverflowError.New("TOML cannot hold an int of more than 64 bits").
			WithHint("make text of it with str()"))
	case *decimal.Decimal:
		number := strings.TrimSuffix(strings.ToLower(v.Str()), "inity")
		if !strings.ContainsAny(number, ".en") {
			number += ".0"
		}
		return append(text, number...)
	case datetime.Date:
		return append(text, v.ISO()...)
	case datetime.DateTime:
		if _, offset := v.GoTime().Zone(); offset%60 != 0 {
			v = datetime.In(v.GoTime(), datetime.UTC) // TOML's offsets are whole minutes.
		}
		return append(text, v.ISO()...)
	case datetime.Time:
		if v.Zone == nil {
			return append(text, v.ISO()...)
		}
		return appendString(text, v.ISO())
	case value.PathLike:
		return appendString(text, v.FSPath())
	}
	panic(nested.CannotHold("TOML", v))
}

func appendString(text []byte, s string) []byte {
	if !utf8.ValidString(s) {
		panic(value.ValueError.New("TOML cannot hold text that is not valid Unicode").
			WithHint("name the encoding of its source with --encoding"))
	}
	text = append(text, '"')
	for _, b := range []byte(s) {
		if i := strings.IndexByte("\"\\\n\r\t", b); i >= 0 {
			text = append(text, '\\', `"\nrt`[i])
		} else if b < ' ' || b == 0x7f {
			text = fmt.Appendf(text, `\u%04X`, b)
		} else {
			text = append(text, b)
		}
	}
	return append(text, '"')
}
