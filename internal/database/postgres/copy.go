package postgres

import (
	"bytes"
	"slices"

	"github.com/jackc/pgx/v5/pgtype"
)

// copyTarget gives what to COPY into in place of a statement, or "" if that
// would differ: COPY ignores rules. It overrides GENERATED ALWAYS too, but the
// first row, which is always inserted, would have failed on that.
func (l *link) copyTarget(s *statement) (string, error) {
	table, columns, plain := s.PlainInsert()
	if !plain {
		return "", nil
	}
	found := false
	_, err := l.attempt(func() error {
		result := l.conn.ExecParams(l.ctx, `SELECT FROM pg_catalog.pg_class
			WHERE oid = pg_catalog.to_regclass($1) AND relkind IN ('r', 'p') AND NOT relhasrules AND NOT relrowsecurity`,
			[][]byte{[]byte(table)}, nil, nil, nil).Read()
		found = len(result.Rows) > 0
		return result.Err
	})
	if !found {
		return "", err
	}
	return table + columns, err
}

// needsNoCast says whether each value's text means the same to its column as the value does.
func needsNoCast(types []uint32, slots []slot) bool {
	holdIntegers := []uint32{pgtype.Int2OID, pgtype.Int4OID, pgtype.Int8OID, pgtype.NumericOID, pgtype.Float8OID, pgtype.TextOID}
	for i, oid := range types {
		isInteger := oid == pgtype.Int4OID || oid == pgtype.Int8OID
		if oid != untyped && oid != slots[i].oid && !(isInteger && slices.Contains(holdIntegers, slots[i].oid)) {
			return false
		}
	}
	return true
}

// copyIn sends a batch with COPY, unless one of its values needs a cast.
func (l *loader) copyIn(batch []execution) (changed int, sent bool, err error) {
	l.text = l.text[:0]
	for _, e := range batch {
		if !needsNoCast(e.types, l.source.slots) {
			return 0, false, nil
		}
		for _, field := range e.values {
			l.text = append(appendCopyField(l.text, field), '\t')
		}
		l.text[len(l.text)-1] = '\n'
	}
	refusal, err := l.attempt(func() error {
		tag, err := l.conn.CopyFrom(l.ctx, bytes.NewReader(l.text), "COPY "+l.target+" FROM STDIN")
		changed = int(tag.RowsAffected())
		return err
	})
	if refusal != nil {
		l.target = "" // Inserts will either succeed, or find the row at fault.
	}
	return changed, refusal == nil, err
}

func appendCopyField(text, field []byte) []byte {
	if field == nil {
		return append(text, `\N`...)
	}
	for _, char := range field {
		switch char {
		case '\\':
			text = append(text, `\\`...)
		case '\t':
			text = append(text, `\t`...)
		case '\n':
			text = append(text, `\n`...)
		case '\r':
			text = append(text, `\r`...)
		default:
			text = append(text, char)
		}
	}
	return text
}
