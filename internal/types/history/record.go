package history

import (
	"fmt"
	"strconv"

	"marceau/internal/syntax"
	"marceau/internal/value"
)

// RecordType is the type of a Record.
var RecordType = value.NewType("HistoryRecord", nil)

// Record is an entry as a value. Records are equal, and ordered, by their numbers.
type Record struct {
	ID      int
	Command string
}

// Type implements value.Object.
func (r *Record) Type() *value.Type { return RecordType }

// Repr implements value.Representable.
func (r *Record) Repr(p *value.Printer) {
	p.Text(fmt.Sprintf("HistoryRecord(%d, %s)", r.ID, value.Repr(r.Command)))
}

// Str implements value.Printable.
func (r *Record) Str() string { return Layout(strconv.Itoa(r.ID), r.Command) }

// Layout is how a record prints, given the texts of its parts.
func Layout(id, command string) string { return "  " + id + ":  " + command }

// Field implements value.HasFields.
func (r *Record) Field(name string) (any, bool) {
	switch name {
	case "id":
		return r.ID, true
	case "command":
		return r.Command, true
	}
	return nil, false
}

// FieldNames implements value.HasFields.
func (r *Record) FieldNames() []string { return []string{"id", "command"} }

// Hash implements value.Hashable.
func (r *Record) Hash(value.Nesting) int { return value.HashInt(r.ID) }

// Equal implements value.Comparable.
func (r *Record) Equal(other any, _ value.Nesting) bool {
	record, ok := other.(*Record)
	return ok && record.ID == r.ID
}

// Compare implements value.Ordered.
func (r *Record) Compare(op syntax.CompareOp, other any, depth value.Nesting) (result, ok bool) {
	record, ok := other.(*Record)
	return ok && depth.Order(op, r.ID, record.ID), ok
}
