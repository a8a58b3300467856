package postgres

import (
	"bytes"
	"slices"

	"github.com/jackc/pgx/v5/pgtype"
)

// needsNoCast says whether each value's text means the same to its column as the value does.
func needsNoCast(types []uint32, slots []slot) bool {
	holdIntegers := []uint32{
		pgtype.Int2OID, pgtype.Int4OID, pgtype.Int8OID, pgtype.NumericOID, pgtype.Float8OID,
		pgtype.TextOID, pgtype.VarcharOID,
	}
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
		tag, err := l.conn.CopyFrom(l.ctx, bytes.NewReader(l.text), "COPY "+l.bulk.copyTarget+" FROM STDIN")
		changed = int(tag.RowsAffected())
		return err
	})
	if refusal != nil {
		l.bulk.copyTarget = "" // Inserts will either succeed, or find the row at fault.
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
