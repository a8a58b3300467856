// Package record reads the rows that are records: one o(...), dict with str keys, or named tuple. Whichever it is,
// its columns are described by the class that a table with those headings would have.
package record

import (
	"encoding/binary"
	"slices"
	"strings"
	"sync"

	"marceau/internal/stream"
	"marceau/internal/value"
)

// Columns is the names of a record's columns, in order, and the ways to find one.
type Columns = value.TupleClass

// maxRemembered bounds what is kept for each set of columns, since every record may bring its own.
const maxRemembered = 1024

// Reader takes records apart. Those with the same keys mostly get the same *Columns. Its zero value is ready.
type Reader struct {
	last  *Columns
	keys  []string
	cells []any
}

// Read gives a row's columns and cells, if it is a record. The cells are lent until the next call.
func (r *Reader) Read(row stream.Row) (columns *Columns, cells []any, ok bool) {
	lone, _ := row.Lone()
	return r.ReadValue(lone)
}

// ReadValue is Read for a value that is not a row.
func (r *Reader) ReadValue(v any) (columns *Columns, cells []any, ok bool) {
	if named, ok := v.(*value.NamedTuple); ok {
		if named.Class.IsTable() {
			return named.Class, named.Tuple, true
		}
		return r.Columns(named.Class.Fields), named.Tuple, true
	}
	d, ok := value.AsDict(v)
	if !ok {
		return nil, nil, false
	}
	r.keys, r.cells = slices.Grow(r.keys[:0], d.Len()), slices.Grow(r.cells[:0], d.Len())
	for key, cell := range d.All() {
		name, isText := key.(string)
		if !isText {
			return nil, nil, false
		}
		r.keys, r.cells = append(r.keys, name), append(r.cells, cell)
	}
	return r.Columns(r.keys), r.cells, true
}

// Columns gives the columns with some names, which it does not keep.
func (r *Reader) Columns(names []string) *Columns {
	if r.last != nil && slices.Equal(names, r.last.Headings()) {
		return r.last
	}
	key := make([]byte, 0, 256)
	for _, name := range names {
		key = append(binary.AppendUvarint(key, uint64(len(name))), name...)
	}
	interned.Lock()
	defer interned.Unlock()
	r.last = interned.byNames[string(key)]
	if r.last == nil {
		if interned.byNames == nil || len(interned.byNames) == maxRemembered {
			interned.byNames = map[string]*Columns{}
		}
		own := make([]string, len(names))
		for i, name := range names {
			own[i] = strings.Clone(name)
		}
		r.last = value.NewTableClass(own)
		interned.byNames[string(key)] = r.last
	}
	return r.last
}

// interned spares each run of an inner pipeline the making of its own Columns.
var interned struct {
	sync.Mutex
	byNames map[string]*Columns
}

// Named gives the columns with some names, which it does not keep.
func Named(names []string) *Columns { return new(Reader).Columns(names) }

// Plans remembers what has been worked out for each set of columns. Its zero value is ready.
type Plans[Plan any] struct {
	lastColumns *Columns
	last        Plan
	known       map[*Columns]Plan
}

// For gives the plan for some columns, which it makes if they are new.
func (p *Plans[Plan]) For(columns *Columns, makePlan func(*Columns) Plan) Plan {
	if columns == p.lastColumns {
		return p.last
	}
	plan, ok := p.known[columns]
	if !ok {
		plan = makePlan(columns)
	}
	if !ok && p.lastColumns != nil { // Most streams have only one.
		if p.known == nil || len(p.known) >= maxRemembered {
			p.known = map[*Columns]Plan{}
		}
		p.known[p.lastColumns], p.known[columns] = p.last, plan
	}
	p.lastColumns, p.last = columns, plan
	return plan
}

// Cell gives the cell at a position, or None for a column that the record lacks, whose position is negative.
func Cell(cells []any, position int) any {
	if position < 0 {
		return nil
	}
	return cells[position]
}
