package postgres

import (
	"encoding/hex"
	"fmt"
	"math"
	"math/big"
	"slices"
	"strconv"

	"github.com/jackc/pgx/v5/pgtype"

	"marceau/internal/database"
	"marceau/internal/types/datetime"
	"marceau/internal/types/decimal"
	"marceau/internal/value"
)

// untyped lets the server choose a parameter's type, as it does for a quoted literal.
const untyped = 0

// slot is what the place of a parameter in its statement calls for, if anything.
type slot struct {
	oid     uint32
	isArray bool
	element uint32
}

func (s slot) isJSON() bool { return s.oid == pgtype.JSONOID || s.oid == pgtype.JSONBOID }

// appendParameter appends the text of a value other than None and gives its type, or raises.
func appendParameter(text []byte, v any, wanted slot) ([]byte, uint32) {
	if s, isStr := v.(string); isStr {
		return append(text, s...), untyped
	}
	if wanted.isJSON() {
		return database.AppendJSON(text, v), wanted.oid
	}
	if items, isSequence := value.AsItems(v); isSequence {
		array := arrayWriter{text: text, wanted: slot{oid: wanted.element}}
		array.write(items, value.Nesting{})
		if wanted.isArray {
			return array.text, wanted.oid
		}
		return array.text, arrayOf(array.element)
	}
	text, oid := appendScalar(text, v)
	if oid == pgtype.Float8OID && wanted.oid == pgtype.NumericOID {
		oid = wanted.oid // The server's own conversion keeps only 15 digits.
	}
	return text, oid
}

func appendScalar(text []byte, v any) ([]byte, uint32) {
	switch v := v.(type) {
	case int:
		if v < math.MinInt32 || v > math.MaxInt32 {
			return strconv.AppendInt(text, int64(v), 10), pgtype.Int8OID
		}
		return strconv.AppendInt(text, int64(v), 10), pgtype.Int4OID
	case float64:
		return value.AppendFloat(text, v), pgtype.Float8OID
	case bool:
		return strconv.AppendBool(text, v), pgtype.BoolOID
	case *big.Int:
		return v.Append(text, 10), pgtype.NumericOID
	case *decimal.Decimal:
		return append(text, v.Str()...), pgtype.NumericOID
	case value.Bytes, *value.ByteArray:
		return hex.AppendEncode(append(text, `\x`...), []byte(value.ToBytes(v))), pgtype.ByteaOID
	case datetime.Date:
		return append(text, v.ISO()...), pgtype.DateOID
	case datetime.DateTime:
		return append(text, v.Str()...), byZone(v.Time, pgtype.TimestampOID, pgtype.TimestamptzOID)
	case datetime.Time:
		return append(text, v.ISO()...), byZone(v, pgtype.TimeOID, pgtype.TimetzOID)
	case datetime.Delta:
		// Before version 15, each field must fit in 32 bits.
		seconds, micros := v.Micros/1e6, v.Micros%1e6
		return fmt.Appendf(text, "%d days %+d seconds %+d microseconds", v.Days, seconds, micros), pgtype.IntervalOID
	case value.PathLike:
		return append(text, v.FSPath()...), untyped
	}
	if !database.IsDocument(v) {
		panic(database.Unbindable(v, "PostgreSQL"))
	}
	return database.AppendJSON(text, v), pgtype.JSONOID
}

func byZone(clock datetime.Time, naive, aware uint32) uint32 {
	if clock.Zone == nil {
		return naive
	}
	return aware
}

// arrayWriter writes nested lists as an array, and finds a type that holds all their items.
type arrayWriter struct {
	text    []byte
	wanted  slot
	element uint32
}

func (w *arrayWriter) write(items []any, depth value.Nesting) {
	w.text = append(w.text, '{')
	for i, item := range items {
		if i > 0 {
			w.text = append(w.text, ',')
		}
		if inner, nested := value.AsItems(item); nested && !w.wanted.isJSON() {
			w.write(inner, depth.Deeper())
		} else if item == nil {
			w.text = append(w.text, "NULL"...)
		} else {
			w.writeItem(item)
		}
	}
	w.text = append(w.text, '}')
}

func (w *arrayWriter) writeItem(item any) {
	text, oid := appendParameter(nil, item, w.wanted)
	w.text = append(w.text, '"')
	for _, char := range text {
		if char == '"' || char == '\\' {
			w.text = append(w.text, '\\')
		}
		w.text = append(w.text, char)
	}
	w.text = append(w.text, '"')
	numbers := []uint32{pgtype.Int4OID, pgtype.Int8OID, pgtype.Float8OID, pgtype.NumericOID}
	if w.element == untyped || slices.Index(numbers, oid) > slices.Index(numbers, w.element) {
		w.element = oid
	}
}

func arrayOf(element uint32) uint32 {
	arrays := map[uint32]uint32{
		untyped: pgtype.TextArrayOID, pgtype.BoolOID: pgtype.BoolArrayOID, pgtype.ByteaOID: pgtype.ByteaArrayOID,
		pgtype.Int4OID: pgtype.Int4ArrayOID, pgtype.Int8OID: pgtype.Int8ArrayOID,
		pgtype.Float8OID: pgtype.Float8ArrayOID, pgtype.NumericOID: pgtype.NumericArrayOID,
		pgtype.DateOID: pgtype.DateArrayOID, pgtype.IntervalOID: pgtype.IntervalArrayOID,
		pgtype.TimestampOID: pgtype.TimestampArrayOID, pgtype.TimestamptzOID: pgtype.TimestamptzArrayOID,
		pgtype.TimeOID: pgtype.TimeArrayOID, pgtype.TimetzOID: pgtype.TimetzArrayOID,
		pgtype.JSONOID: pgtype.JSONArrayOID,
	}
	return arrays[element]
}
