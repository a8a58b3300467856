package value

import (
	"math/big"
	"math/bits"
	"slices"
)

// Truncatable is a number that int() accepts.
type Truncatable interface {
	// Truncate gives the integer that is left without the fraction.
	Truncate() any
}

// wholePart is int(v) for a number.
func wholePart(v any) (any, bool) {
	switch number := v.(type) {
	case int, *big.Int:
		return v, true
	case bool:
		return BoolToInt(number), true
	case float64:
		return Truncate(number), true
	case Truncatable:
		return number.Truncate(), true
	}
	return nil, false
}

// numberText gives the text that int() and float() read from a str or from bytes.
func numberText(v any) (text string, ok bool) {
	if s, ok := v.(string); ok {
		return s, true
	}
	data, ok := AsBytes(v)
	if !IsASCII(data) {
		data = "" // Only a str may have the digits of other scripts.
	}
	return data, ok
}

// quoteBriefly is repr(v), cut short for a message.
func quoteBriefly(v any) string {
	const maxQuoted = 200
	repr := Repr(v)
	return repr[:StrOffset(repr, maxQuoted)]
}

// Int is int(v).
func Int(v any) any {
	if n, ok := wholePart(v); ok {
		return n
	}
	text, ok := numberText(v)
	if !ok {
		panic(TypeError.New("int() argument must be a string, a bytes-like object or a real number, not '%s'",
			TypeName(v)))
	}
	return parseIntOrRaise(v, text, 10)
}

func parseIntOrRaise(v any, text string, base int) any {
	n, ok := ParseInt(text, base)
	if !ok {
		panic(ValueError.New("invalid literal for int() with base %d: %s", base, quoteBriefly(v)))
	}
	return n
}

func newInt(_ *Thread, args []any) any {
	switch {
	case !Given(args[0]) && Given(args[1]):
		panic(TypeError.New("int() missing string argument"))
	case !Given(args[0]):
		return 0
	case !Given(args[1]):
		return Int(args[0])
	}
	base, _ := AsInt(args[1])
	if ToBig(args[1]).Sign() != 0 && (base < 2 || base > 36) {
		panic(ValueError.New("int() base must be >= 2 and <= 36, or 0"))
	}
	text, ok := numberText(args[0])
	if !ok {
		panic(TypeError.New("int() can't convert non-string with explicit base"))
	}
	return parseIntOrRaise(args[0], text, base)
}

func init() {
	IntType.Define(defineInt)
	BoolType.Define(func(m *Members) {
		m.Constructor(Pure("bool(x=False, /)", "Whether a value counts as true.", func(_ *Thread, args []any) any {
			return Truth(args[0])
		}))
		m.Functions(Pure(fromBytesHeader, "Whether any of the bytes is not zero.", func(t *Thread, args []any) any {
			return Truth(intFromBytes(t, args))
		}))
	})
}

const fromBytesHeader = "from_bytes(bytes, byteorder='big', *, signed=False)"

func defineInt(m *Members) {
	m.Constructor(Pure("int(x=?, /, base=?)", "An integer from a number, or from text in some base.", newInt))
	m.Property("real", func(_ *Thread, self any) any { return Int(self) })
	m.Property("imag", func(*Thread, any) any { return 0 })
	m.Property("numerator", func(_ *Thread, self any) any { return Int(self) })
	m.Property("denominator", func(*Thread, any) any { return 1 })
	m.Functions(Pure(fromBytesHeader, "The integer that some bytes represent.", intFromBytes))
	m.Methods(
		Pure("conjugate(self, /)", "The integer itself.", func(_ *Thread, args []any) any { return Int(args[0]) }),
		Pure("as_integer_ratio(self, /)", "The integer and 1.", func(_ *Thread, args []any) any {
			return Tuple{Int(args[0]), 1}
		}),
		Pure("bit_length(self, /)", "How many binary digits the magnitude has.", func(_ *Thread, args []any) any {
			return ToBig(args[0]).BitLen()
		}),
		Pure("bit_count(self, /)", "How many ones the magnitude has in binary.", func(_ *Thread, args []any) any {
			ones := 0
			for _, word := range ToBig(args[0]).Bits() {
				ones += bits.OnesCount(uint(word))
			}
			return ones
		}),
		Pure("to_bytes(self, /, length=1, byteorder='big', *, signed=False)", "The integer as a number of bytes.",
			intToBytes),
	)
}

func isLittleEndian(order any) bool {
	name := ToStr(order, "byteorder")
	if name != "little" && name != "big" {
		panic(ValueError.New("byteorder must be either 'little' or 'big'"))
	}
	return name == "little"
}

func intToBytes(_ *Thread, args []any) any {
	n := ToBig(args[0])
	length := ToInt(args[1])
	little := isLittleEndian(args[2])
	signed := Truth(args[3])
	if length < 0 {
		panic(ValueError.New("length argument must be non-negative"))
	}
	CheckSize(length, 1)
	negative := n.Sign() < 0
	if negative && !signed {
		panic(OverflowError.New("can't convert negative int to unsigned"))
	} else if negative {
		n = new(big.Int).Not(n)
	}
	if n.Sign() != 0 && n.BitLen()+BoolToInt(signed) > 8*length {
		panic(OverflowError.New("int too big to convert"))
	}
	data := n.FillBytes(make([]byte, length))
	if negative {
		for i := range data {
			data[i] = ^data[i]
		}
	}
	if little {
		slices.Reverse(data)
	}
	return Bytes(data)
}

func intFromBytes(t *Thread, args []any) any {
	little := isLittleEndian(args[1])
	data := []byte(collectBytes(t, args[0]))
	CheckIntBits(8 * float64(len(data)))
	if little {
		slices.Reverse(data)
	}
	n := new(big.Int).SetBytes(data)
	if Truth(args[2]) && len(data) > 0 && int8(data[0]) < 0 {
		n.Sub(n, new(big.Int).Lsh(big.NewInt(1), uint(8*len(data))))
	}
	return FromBig(n)
}

// collectBytes gives the content of bytes, or of an iterable of small integers.
func collectBytes(t *Thread, v any) string {
	if data, ok := AsBytes(v); ok {
		return data
	}
	if _, ok := v.(Iterable); !ok {
		panic(TypeError.New("cannot convert '%s' object to bytes", TypeName(v)))
	}
	var data []byte
	for item := range Each(t, v) {
		data = append(data, ToByte(item))
		CheckSize(len(data), 1)
	}
	return string(data)
}
