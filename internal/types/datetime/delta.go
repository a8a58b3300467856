package datetime

import (
	"cmp"
	"fmt"
	"math/big"
	"strings"

	"marceau/internal/syntax"
	"marceau/internal/value"
)

const maxDeltaDays = 999_999_999

// Delta is a datetime.timedelta. Micros is never negative, and less than a day.
type Delta struct{ Days, Micros int }

// NewDelta makes the duration of some days and microseconds, or raises.
func NewDelta(days, micros int) Delta {
	days += value.FloorDivInts(micros, MicrosPerDay)
	if days < -maxDeltaDays || days > maxDeltaDays {
		panic(errLongDelta())
	}
	return Delta{days, value.ModInts(micros, MicrosPerDay)}
}

func errLongDelta() *value.Exception {
	return value.OverflowError.New("a timedelta must have at most %d days", maxDeltaDays)
}

func deltaOfSeconds(seconds int) Delta { return NewDelta(0, seconds*microsPerSecond) }

// deltaOfMicros takes an integer of any size.
func deltaOfMicros(total any) Delta {
	if micros, small := total.(int); small {
		return NewDelta(0, micros)
	}
	days, ok := value.Binary(syntax.FloorDiv, total, MicrosPerDay).(int)
	if !ok {
		panic(errLongDelta())
	}
	return NewDelta(days, value.ToInt(value.Binary(syntax.Mod, total, MicrosPerDay)))
}

func nearestDelta(micros *big.Rat) Delta {
	return deltaOfMicros(value.FromBig(value.RoundRatio(micros)))
}

// total is the microseconds, which an int cannot always hold.
func (d Delta) total() any {
	return value.Binary(syntax.Add, value.Binary(syntax.Mul, d.Days, MicrosPerDay), d.Micros)
}

// Seconds is total_seconds().
func (d Delta) Seconds() float64 {
	return value.ToFloat(value.Binary(syntax.Div, d.total(), microsPerSecond))
}

func (d Delta) negated() Delta { return NewDelta(-d.Days, -d.Micros) }

// Type implements value.Object.
func (d Delta) Type() *value.Type { return DeltaType }

// Truth implements value.Testable.
func (d Delta) Truth() bool { return d != Delta{} }

// Str implements value.Printable.
func (d Delta) Str() string {
	clock := Time{Micros: d.Micros}
	text := strings.TrimPrefix(clock.ISO(), "0")
	switch d.Days {
	case 0:
		return text
	case 1, -1:
		return fmt.Sprintf("%d day, %s", d.Days, text)
	}
	return fmt.Sprintf("%d days, %s", d.Days, text)
}

// Repr implements value.Representable.
func (d Delta) Repr(p *value.Printer) {
	var parts []string
	for i, n := range []int{d.Days, d.Micros / microsPerSecond, d.Micros % microsPerSecond} {
		if n != 0 {
			parts = append(parts, fmt.Sprintf("%s=%d", [...]string{"days", "seconds", "microseconds"}[i], n))
		}
	}
	p.Text("datetime.timedelta(" + cmp.Or(strings.Join(parts, ", "), "0") + ")")
}

// Hash implements value.Hashable.
func (d Delta) Hash(value.Nesting) int { return value.MixHash(d.Days, d.Micros) }

// Equal implements value.Comparable.
func (d Delta) Equal(other any, _ value.Nesting) bool {
	that, ok := other.(Delta)
	return ok && d == that
}

// Compare implements value.Ordered.
func (d Delta) Compare(op syntax.CompareOp, other any, _ value.Nesting) (result, ok bool) {
	that, ok := other.(Delta)
	return op.Holds(cmp.Or(d.Days-that.Days, d.Micros-that.Micros)), ok
}

// Unary implements value.UnaryOperand.
func (d Delta) Unary(op syntax.UnaryOp) (any, bool) {
	if op == syntax.Neg || op == syntax.Abs && d.Days < 0 {
		return d.negated(), true
	}
	return d, op != syntax.Invert
}

// Binary implements value.Operand.
func (d Delta) Binary(op syntax.BinaryOp, other any, reflected bool) (any, bool) {
	switch that := other.(type) {
	case Delta:
		return d.withDelta(op, that)
	case int, bool, *big.Int, float64:
		if op == syntax.Mul || !reflected {
			return d.withNumber(op, other)
		}
	}
	return nil, false
}

func (d Delta) withDelta(op syntax.BinaryOp, other Delta) (any, bool) {
	switch op {
	case syntax.Add:
		return NewDelta(d.Days+other.Days, d.Micros+other.Micros), true
	case syntax.Sub:
		return NewDelta(d.Days-other.Days, d.Micros-other.Micros), true
	case syntax.Div, syntax.FloorDiv:
		return value.Binary(op, d.total(), other.total()), true
	case syntax.Mod:
		return deltaOfMicros(value.Binary(op, d.total(), other.total())), true
	default:
		return nil, false
	}
}

func (d Delta) withNumber(op syntax.BinaryOp, number any) (any, bool) {
	if _, isFloat := number.(float64); !isFloat && (op == syntax.Mul || op == syntax.FloorDiv) {
		return deltaOfMicros(value.Binary(op, d.total(), number)), true
	}
	if op != syntax.Mul && op != syntax.Div {
		return nil, false
	}
	micros, _ := value.AsRatio(d.total())
	factor, _ := value.AsRatio(number)
	if op == syntax.Mul {
		return nearestDelta(micros.Mul(micros, factor)), true
	}
	if factor.Sign() == 0 {
		panic(value.ZeroDivisionError.New("division by zero"))
	}
	return nearestDelta(micros.Quo(micros, factor)), true
}

func init() { DeltaType.Define(defineDelta) }

func defineDelta(m *value.Members) {
	m.Constructor(value.Pure(
		"timedelta(days=0, seconds=0, microseconds=0, milliseconds=0, minutes=0, hours=0, weeks=0)",
		"A duration.", constructDelta))
	m.Constant("min", Delta{-maxDeltaDays, 0})
	m.Constant("max", Delta{maxDeltaDays, MicrosPerDay - 1})
	m.Constant("resolution", Delta{0, 1})
	m.Property("days", func(_ *value.Thread, self any) any { return self.(Delta).Days })
	m.Property("seconds", func(_ *value.Thread, self any) any { return self.(Delta).Micros / microsPerSecond })
	m.Property("microseconds", func(_ *value.Thread, self any) any { return self.(Delta).Micros % microsPerSecond })
	m.Methods(value.Pure("total_seconds(self)", "The whole duration in seconds.",
		func(_ *value.Thread, args []any) any {
			return args[0].(Delta).Seconds()
		}))
}

func constructDelta(_ *value.Thread, args []any) any {
	units := [...]int{MicrosPerDay, microsPerSecond, 1, 1000, microsPerMinute, microsPerHour, 7 * MicrosPerDay}
	var whole any = 0
	var inexact *big.Rat
	for i, amount := range args {
		switch amount.(type) {
		case int, bool, *big.Int:
			if value.Truth(amount) {
				whole = value.Binary(syntax.Add, whole, value.Binary(syntax.Mul, amount, units[i]))
			}
		case float64:
			part, _ := value.AsRatio(amount)
			inexact = part.Add(part.Mul(part, big.NewRat(int64(units[i]), 1)), cmp.Or(inexact, new(big.Rat)))
		default:
			panic(value.TypeError.New("unsupported type for a timedelta component: %s", value.TypeName(amount)))
		}
	}
	if inexact == nil {
		return deltaOfMicros(whole)
	}
	exact, _ := value.AsRatio(whole)
	return nearestDelta(exact.Add(exact, inexact))
}
