package value

import (
	"math/big"
	"unicode/utf8"
)

// shortText is how many bytes of a result are built on the stack.
const shortText = 64

// Format is format(v, spec).
func Format(v any, spec string) string {
	if formattable, ok := v.(Formattable); ok {
		return formattable.Format(spec)
	}
	if spec == "" {
		return Str(v)
	}
	return string(AppendFormat(make([]byte, 0, shortText), v, spec))
}

// AppendFormat appends format(v, spec).
func AppendFormat(text []byte, v any, spec string) []byte {
	if formattable, ok := v.(Formattable); ok {
		return append(text, formattable.Format(spec)...)
	}
	if spec == "" {
		return appendPlain(text, v)
	}
	switch v := v.(type) {
	case string:
		parsed := ParseFormatSpec(spec, "str")
		return parsed.AppendStr(text, v)
	case float64:
		parsed := ParseFormatSpec(spec, "float")
		return parsed.AppendFloat(text, v)
	case int:
		parsed := ParseFormatSpec(spec, "int")
		return parsed.AppendInt(text, v)
	case bool, *big.Int:
		parsed := ParseFormatSpec(spec, TypeName(v))
		return parsed.appendInteger(text, v)
	}
	panic(TypeError.New("unsupported format string passed to %s.__format__", TypeName(v)).
		WithHint("put !s before the colon to format its text"))
}

// appendPlain is AppendStr, except that it lets text stay on the caller's stack.
func appendPlain(text []byte, v any) []byte {
	switch v := v.(type) {
	case int:
		return appendDecimal(text, v)
	case float64:
		return AppendFloat(text, v)
	}
	return append(text, Str(v)...)
}

// Convert applies the !r, !s or !a of a replacement field. Zero is none.
func Convert(v any, conversion byte) any {
	switch conversion {
	case 's':
		return Str(v)
	case 'r':
		return Repr(v)
	case 'a':
		return ASCII(v)
	}
	return v
}

// ASCII is ascii(v).
func ASCII(v any) string {
	repr := Repr(v)
	if IsASCII(repr) {
		return repr
	}
	var text []byte
	for _, char := range Chars(repr) {
		if char < utf8.RuneSelf {
			text = append(text, byte(char))
		} else {
			text = AppendEscape(text, char)
		}
	}
	return string(text)
}
