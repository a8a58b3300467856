package infer

import (
	"strings"

	"marceau/internal/types/datetime"
)

// Kind is what a column holds.
type Kind int

// The kinds.
const (
	Text Kind = iota
	Int
	Float
	Decimal
	Bool
	Date
	DateTime
)

// Plural names a kind's values, for a message.
func (k Kind) Plural() string {
	return [...]string{"text", "integers", "numbers", "numbers", "booleans", "dates", "dates with times"}[k]
}

// Doubt is why a column of dates stays text.
type Doubt int

// The doubts.
const (
	NoDoubt Doubt = iota
	// OpenOrder is for dates that could all be read in two ways.
	OpenOrder
	// MixedOrders is for some dates with the day first, among others with the month first.
	MixedOrders
)

// Type is how a column's cells are read. The zero Type is text.
type Type struct {
	Kind  Kind
	Doubt Doubt
	mark  byte
	order Order
}

// Parse gives a cell's value, which shares no memory with it. One that does not fit stays text.
func (t Type) Parse(cell string) (v any, fits bool) {
	text := trim(cell)
	switch {
	case t.Kind == Text && cell != "":
		return strings.Clone(cell), true
	case isMissing(text):
		return nil, true
	case t.Kind == Bool:
		v, fits = parseBool(text)
	case t.Kind == Date:
		v, _ = parseMoment(text, t.order)
		_, fits = v.(datetime.Date)
	case t.Kind == DateTime:
		v, fits = parseMoment(text, t.order)
		v = widen(v)
	default:
		v, fits = t.parseNumber(text)
	}
	if !fits {
		return strings.Clone(cell), false
	}
	return v, true
}

func (t Type) parseNumber(cell string) (any, bool) {
	if t.Kind == Int {
		if n, ok := parseInt(cell); ok {
			return n, true
		}
		if _, digits := cutSign(cell); isDigits(digits) {
			return nil, false
		}
	}
	if f, ok := nonFinite(cell); ok && t.Kind == Decimal {
		return toDecimal(cell), true
	} else if ok {
		return f, true
	}
	text, ok := normalise(cell, t.mark)
	if !ok && t.Kind == Int {
		text, ok = normalise(cell, '.'+','-t.mark) // Integers showed no mark.
	}
	if !ok {
		return nil, false
	}
	if t.Kind == Decimal {
		return toDecimal(text), true
	}
	return Fraction(text), true
}
