package sqlite

import (
	"fmt"
	"math"
	"math/big"
	"strconv"
	"strings"

	"marceau/internal/database"
	"marceau/internal/format/infer"
	"marceau/internal/types/datetime"
	"marceau/internal/types/decimal"
	"marceau/internal/value"
)

// A numeric column rounds long numbers to floats, even if they come as text, but
// leaves blobs alone. So they are stored as a blob of their digits and one of
// these marks, which SQLite's arithmetic takes for the end of the number.
const (
	bigIntMark  = "\x00marceau int"
	decimalMark = "\x00marceau Decimal"
)

// floatDigits is how many digits are sure to survive SQLite's conversion of text to a float.
const floatDigits = 15

// storable gives v as nil, an int, a float64, a string or Bytes, or raises.
// Compared is set for a parameter in a condition.
func storable(v any, compared bool) any {
	switch v := v.(type) {
	case nil, int, string, value.Bytes:
		return v
	case bool:
		return value.BoolToInt(v)
	case float64:
		if math.IsNaN(v) {
			panic(value.ValueError.New("SQLite has no NaN").WithHint("pass None for NULL"))
		}
		return v
	case *big.Int:
		return value.Bytes(v.String() + bigIntMark)
	case *decimal.Decimal:
		return storableDecimal(v.Str(), compared)
	case *value.ByteArray:
		return value.Bytes(v.Data)
	case datetime.Date, datetime.DateTime, datetime.Time:
		return value.Str(v)
	case value.PathLike:
		return v.FSPath()
	}
	if !database.IsDocument(v) {
		panic(database.Unbindable(v, "SQLite"))
	}
	return string(database.AppendJSON(nil, v))
}

// storableDecimal prefers text, which keeps the places. But to SQLite any text is
// greater than any computed number, so a condition gets a number.
func storableDecimal(text string, compared bool) any {
	if n, err := strconv.Atoi(text); err == nil {
		return n
	}
	f, exact := infer.ExactFloat(text)
	rounded, _ := strconv.ParseFloat(strconv.FormatFloat(f, 'g', floatDigits, 64), 64)
	switch {
	case !exact || rounded != f || math.IsInf(f, 0):
		return value.Bytes(text + decimalMark)
	case compared:
		return f
	}
	return text
}

// A restorer gives the value that a stored field stands for.
type restorer func(stored any) any

// restorerFor goes by a column's declared type. What does not fit it stays as stored.
func restorerFor(declared string) restorer {
	name, size, _ := strings.Cut(strings.ToLower(declared), "(")
	name, _, _ = strings.Cut(name, " ")
	switch name {
	case "bool", "boolean":
		return restoreBool
	case "decimal", "numeric":
		var digits, places int
		_, _ = fmt.Sscanf(strings.ReplaceAll(size, " ", ""), "%d,%d", &digits, &places) // Both may be absent.
		return decimalRestorer(min(places, floatDigits))
	case "date":
		return dateRestorer(database.Date)
	case "datetime", "timestamp", "timestamptz":
		return dateRestorer(database.DateTime)
	case "time", "timetz":
		return dateRestorer(database.Time)
	case "json", "jsonb":
		return textRestorer(database.JSON())
	}
	return restoreMarked
}

func restoreMarked(stored any) any {
	blob, _ := stored.(value.Bytes)
	if digits, marked := strings.CutSuffix(string(blob), bigIntMark); marked {
		if n, ok := new(big.Int).SetString(digits, 10); ok {
			return value.FromBig(n)
		}
	} else if digits, marked := strings.CutSuffix(string(blob), decimalMark); marked {
		if d, ok := decimal.Parse(digits); ok {
			return d
		}
	}
	return stored
}

func restoreBool(stored any) any {
	if stored == 0 || stored == 1 {
		return stored == 1
	}
	return restoreMarked(stored)
}

// decimalRestorer puts back the zeros that SQLite dropped, up to some places.
func decimalRestorer(places int) restorer {
	return func(stored any) any {
		switch stored.(type) {
		case int, float64:
			text := value.Str(stored)
			whole, fraction, _ := strings.Cut(text, ".")
			if len(fraction) < places && !strings.ContainsAny(text, "ei") {
				text = whole + "." + fraction + strings.Repeat("0", places-len(fraction))
			}
			return database.Decimal(text)
		}
		return restoreMarked(stored)
	}
}

// dateRestorer leaves text that has digits beyond microseconds, which a value would drop.
func dateRestorer(decode database.Decoder) restorer {
	return textRestorer(func(text string) any {
		_, fraction, _ := strings.Cut(text, ".")
		if len(fraction)-len(strings.TrimLeft(fraction, "0123456789")) > len("999999") {
			return text
		}
		return decode(text)
	})
}

func textRestorer(decode database.Decoder) restorer {
	return func(stored any) any {
		if text, ok := stored.(string); ok {
			return decode(text)
		}
		return restoreMarked(stored)
	}
}
