package value

import (
	"math"
	"math/big"
)

// Given says whether a parameter marked "=?" had an argument.
func Given(v any) bool {
	sentinel, _ := v.(*Sentinel)
	return sentinel != Absent
}

// AsInt gives an int or a bool as an int.
func AsInt(v any) (int, bool) {
	switch v := v.(type) {
	case int:
		return v, true
	case bool:
		return BoolToInt(v), true
	}
	return 0, false
}

// BoolToInt is int(b).
func BoolToInt(b bool) int {
	if b {
		return 1
	}
	return 0
}

// ToInt gives an integer argument, and raises for anything else or a huge one.
func ToInt(v any) int {
	n, ok := AsInt(v)
	if ok {
		return n
	}
	if _, huge := v.(*big.Int); huge {
		panic(OverflowError.New("Python int too large to convert to a machine integer"))
	}
	panic(errNotInteger(v))
}

func errNotInteger(v any) *Exception {
	return TypeError.New("'%s' object cannot be interpreted as an integer", TypeName(v))
}

// AsBig gives any integer as a *big.Int, which must not be changed.
func AsBig(v any) (*big.Int, bool) {
	if n, ok := AsInt(v); ok {
		return big.NewInt(int64(n)), true
	}
	n, ok := v.(*big.Int)
	return n, ok
}

// ToBig is AsBig, but raises.
func ToBig(v any) *big.Int {
	n, ok := AsBig(v)
	if !ok {
		panic(errNotInteger(v))
	}
	return n
}

// FromBig makes a value of n: an int if it fits.
func FromBig(n *big.Int) any {
	if n.IsInt64() {
		return int(n.Int64())
	}
	return n
}

// AsFloat gives an integer or a float as a float. It raises if it is too large.
func AsFloat(v any) (float64, bool) {
	switch v := v.(type) {
	case float64:
		return v, true
	case *big.Int:
		f, _ := v.Float64()
		if math.IsInf(f, 0) {
			panic(OverflowError.New("int too large to convert to float"))
		}
		return f, true
	}
	n, ok := AsInt(v)
	return float64(n), ok
}

// ToFloat gives a real argument, or raises.
func ToFloat(v any) float64 {
	if f, ok := AsFloat(v); ok {
		return f
	}
	if number, ok := v.(Real); ok {
		return number.Float()
	}
	panic(TypeError.New("must be real number, not %s", TypeName(v)))
}

// Truncate is int(f).
func Truncate(f float64) any {
	switch {
	case math.Abs(f) < 1<<63:
		return int(f)
	case math.IsNaN(f):
		panic(ValueError.New("cannot convert float NaN to integer"))
	case math.IsInf(f, 0):
		panic(OverflowError.New("cannot convert float infinity to integer"))
	}
	n, _ := big.NewFloat(f).Int(nil)
	return FromBig(n)
}

// ToStr gives a string argument, or raises. What names it, as in "replace() argument 1".
func ToStr(v any, what string) string {
	s, ok := v.(string)
	if !ok {
		panic(TypeError.New("%s must be str, not %s", what, TypeName(v)))
	}
	return s
}

// ToPath gives a path argument, as it was written, or raises.
func ToPath(v any) string {
	switch v := v.(type) {
	case string:
		return v
	case Bytes:
		return string(v)
	case PathLike:
		return v.FSPath()
	}
	panic(TypeError.New("expected str, bytes or os.PathLike object, not %s", TypeName(v)))
}

// ListOf makes a list of Go values that are shell values.
func ListOf[T any](items []T) *List {
	list := make([]any, len(items))
	for i, item := range items {
		list[i] = item
	}
	return &List{list}
}
