package postgres

import (
	"slices"

	"github.com/jackc/pgx/v5/pgtype"

	"marceau/internal/database/sqltext"
	"marceau/internal/stream"
	"marceau/internal/value"
)

// arenaSize is how much space for the text of parameters is allocated at a time.
const arenaSize = 64 << 10

// statement is a statement of the script, with what the run has learnt of it.
// Only the stage's own goroutine changes it, and a loader reads only its slots.
type statement struct {
	*sqltext.Statement
	slots []slot
	// types is those of the latest execution. It is replaced, never changed.
	types []uint32
	arena []byte
	// silent is set once it is known to return no rows.
	silent bool
	sink   func(value.Tuple) error
}

// execution is a statement's arguments, as they are sent.
type execution struct {
	types  []uint32
	values [][]byte
	size   int
	row    *stream.Row
}

// encode turns arguments into text, or raises. Each change of types means
// another prepared statement and the end of a batch, so None and a small
// integer take the type of the value before them.
func (s *statement) encode(args []any, row *stream.Row) execution {
	e := execution{values: make([][]byte, len(args)), row: row}
	for i, arg := range args {
		if arg == nil {
			continue
		}
		if cap(s.arena) < arenaSize/16 {
			s.arena = make([]byte, 0, arenaSize)
		}
		text, oid := appendParameter(s.arena, arg, s.slots[i])
		e.values[i], s.arena = text, text[len(text):]
		e.size += len(text)
		if oid != s.types[i] && (oid != pgtype.Int4OID || s.types[i] != pgtype.Int8OID) {
			s.types = slices.Clone(s.types)
			s.types[i] = oid
		}
	}
	e.types = s.types
	return e
}
