package stream

import (
	"encoding/binary"
	"slices"
	"sync"

	"marceau/internal/value"
)

// Shape says what value a batch's columns make up: a plain tuple, unless a field is set.
type Shape struct {
	// Single makes it the value of the only column, even if that is a tuple.
	Single bool
	// Class makes it a named tuple.
	Class *value.TupleClass
	// Record makes it a record, as o(...) gives.
	Record *Header
}

// Header is the keys of some records, in order.
type Header struct {
	Names []string
	// keys has the names boxed, and hashes their hashes.
	keys   []any
	hashes []int
	// Columns gives the class of a table with the same headings, which finds them loosely.
	Columns func() *value.TupleClass
}

// maxHeaders bounds the memory of a session that meets ever new keys.
const maxHeaders = 1024

var headers struct {
	sync.Mutex
	byNames map[string]*Header
}

// RecordShape is the shape of records with these keys, of which no two are alike.
// The same keys give the same Header, so that shapes can be compared with ==.
func RecordShape(names []string) Shape {
	spelling := make([]byte, 0, 256)
	for _, name := range names {
		spelling = append(binary.AppendUvarint(spelling, uint64(len(name))), name...)
	}
	headers.Lock()
	defer headers.Unlock()
	if known := headers.byNames[string(spelling)]; known != nil {
		return Shape{Record: known}
	}
	if headers.byNames == nil || len(headers.byNames) == maxHeaders {
		headers.byNames = map[string]*Header{}
	}
	h := &Header{Names: slices.Clone(names), keys: make([]any, len(names)), hashes: make([]int, len(names))}
	h.Columns = sync.OnceValue(func() *value.TupleClass { return value.NewTableClass(h.Names) })
	for i, name := range names {
		h.keys[i], h.hashes[i] = name, value.HashString(name)
	}
	headers.byNames[string(spelling)] = h
	return Shape{Record: h}
}

// New makes a record with a cell for each key.
func (h *Header) New(cells []any) *value.Dict {
	record := value.DictWithRoom(len(cells))
	record.Record = true
	for i, cell := range cells {
		*record.InsertNew(h.keys[i], h.hashes[i]) = cell
	}
	return record
}

// Make gives the value of a row with these cells, which it keeps, for a shape that is not Single.
func (s Shape) Make(cells value.Tuple) any {
	switch {
	case s.Class != nil:
		return s.Class.New(cells...)
	case s.Record != nil:
		return s.Record.New(cells)
	}
	return cells
}

// Names gives the names of the columns, no two alike, or nil if they have none.
func (s Shape) Names() []string {
	switch {
	case s.Class != nil:
		return s.Class.Keys()
	case s.Record != nil:
		return s.Record.Names
	}
	return nil
}

// Index is the position of the column that a name stands for, or -1.
func (s Shape) Index(name string) int {
	switch {
	case s.Class != nil && s.Class.IsTable():
		return s.Class.Column(name)
	case s.Class != nil:
		return s.Class.Index(name)
	}
	return slices.Index(s.Names(), name)
}

// columns gives the class that finds the columns of a shape with names loosely.
func (s Shape) columns() *value.TupleClass {
	if s.Record != nil {
		return s.Record.Columns()
	}
	return s.Class
}
