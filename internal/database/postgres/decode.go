package postgres

import (
	"encoding/hex"
	"strconv"
	"strings"
	"time"

	"github.com/jackc/pgx/v5/pgtype"

	"marceau/internal/database"
	"marceau/internal/types/datetime"
	"marceau/internal/value"
)

// scalarDecoder gives the decoder of a built-in type, or nil if it has to be looked up.
func scalarDecoder(oid uint32) database.Decoder {
	switch oid {
	case pgtype.TextOID, pgtype.VarcharOID, pgtype.BPCharOID, pgtype.NameOID, pgtype.UUIDOID:
		return decodeText
	case pgtype.BoolOID:
		return func(text string) any { return text == "t" }
	case pgtype.Int2OID, pgtype.Int4OID, pgtype.Int8OID, pgtype.OIDOID:
		return decodeInt
	case pgtype.Float4OID, pgtype.Float8OID:
		return decodeFloat
	case pgtype.NumericOID:
		return database.Decimal
	case pgtype.ByteaOID:
		return decodeBytes
	case pgtype.DateOID:
		return database.Date
	case pgtype.TimestampOID, pgtype.TimestamptzOID:
		return database.DateTime
	case pgtype.TimeOID, pgtype.TimetzOID:
		return database.Time
	case pgtype.IntervalOID:
		return decodeInterval
	case pgtype.JSONOID, pgtype.JSONBOID:
		return database.JSON()
	}
	return nil
}

func decodeText(text string) any { return text }

func decodeInt(text string) any {
	if n, err := strconv.Atoi(text); err == nil {
		return n
	}
	return text
}

func decodeFloat(text string) any {
	if f, err := strconv.ParseFloat(text, 64); err == nil {
		return f
	}
	return text
}

func decodeBytes(text string) any {
	if data, err := hex.DecodeString(strings.TrimPrefix(text, `\x`)); err == nil {
		return value.Bytes(data)
	}
	return text
}

// decodeInterval leaves months and years as text, since they have no fixed length.
func decodeInterval(text string) (result any) {
	var interval pgtype.Interval
	result = text
	if interval.Scan(text) == nil && interval.Months == 0 {
		const microsPerDay = int64(24 * time.Hour / time.Microsecond)
		days, micros := int64(interval.Days)+interval.Microseconds/microsPerDay, interval.Microseconds%microsPerDay
		_ = value.Try(func() { result = datetime.NewDelta(int(days), int(micros)) })
	}
	return result
}

// arrayDecoder makes nested lists. An array that does not start at 1 stays text.
func arrayDecoder(element database.Decoder) database.Decoder {
	return func(text string) any {
		if !strings.HasPrefix(text, "{") {
			return text
		}
		list, _ := readArray(text, element)
		return list
	}
}

// readArray reads from an opening brace to the one that closes it.
func readArray(text string, element database.Decoder) (list *value.List, rest string) {
	list, rest = &value.List{}, text[1:]
	for rest != "" && rest[0] != '}' {
		var item any
		switch rest[0] {
		case '{':
			item, rest = readArray(rest, element)
		case '"':
			text, rest = readQuoted(rest)
			item = element(text)
		default:
			end := strings.IndexAny(rest, ",}")
			if end < 0 {
				end = len(rest)
			}
			text, rest = rest[:end], rest[end:]
			if text != "NULL" {
				item = element(text)
			}
		}
		list.Items, rest = append(list.Items, item), strings.TrimPrefix(rest, ",")
	}
	return list, strings.TrimPrefix(rest, "}")
}

func readQuoted(text string) (content, rest string) {
	var unquoted []byte
	i := 1
	for ; i < len(text)-1 && text[i] != '"'; i++ {
		if text[i] == '\\' {
			i++
		}
		unquoted = append(unquoted, text[i])
	}
	return string(unquoted), text[min(i+1, len(text)):]
}
