package database

import (
	"marceau/internal/format/infer"
	"marceau/internal/format/json"
	"marceau/internal/types/datetime"
	"marceau/internal/types/decimal"
	"marceau/internal/value"
)

// A Decoder gives the value that a database's text stands for. Text that no
// such value can hold, like the date 'infinity', stays text.
type Decoder func(text string) any

// decodeWith makes a Decoder of a parser that may raise.
func decodeWith[T any](text string, parse func(string) (T, bool)) (result any) {
	result = text
	_ = value.Try(func() {
		if parsed, ok := parse(text); ok {
			result = parsed
		}
	})
	return result
}

// Decimal is a Decoder.
func Decimal(text string) any { return decodeWith(text, decimal.Parse) }

// Date is a Decoder.
func Date(text string) any { return decodeWith(text, datetime.ParseISODate) }

// DateTime is a Decoder.
func DateTime(text string) any { return decodeWith(text, datetime.ParseISO) }

// Time is a Decoder.
func Time(text string) any {
	if moment, ok := DateTime("2000-01-01 " + text).(datetime.DateTime); ok {
		return moment.Time
	}
	return text
}

// JSON makes a Decoder. A number with more digits than a float holds becomes a Decimal.
func JSON() Decoder {
	decoder := &json.Decoder{Records: true, Hooks: json.Hooks{Float: func(text any) any {
		return infer.Fraction(text.(string))
	}}}
	return func(text string) any {
		if v, err := decoder.Decode(text); err == nil {
			return v
		}
		return text
	}
}

// AppendJSON appends a value as JSON, or raises.
func AppendJSON(text []byte, v any) []byte {
	return (&json.Encoder{Rich: true, Unicode: true, RefuseNaN: true}).Append(text, v)
}

// IsDocument says whether v is a dict, a list or a tuple.
func IsDocument(v any) bool {
	_, isDict := value.AsDict(v)
	_, isSequence := value.AsItems(v)
	return isDict || isSequence
}
