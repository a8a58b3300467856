package value

import (
	"errors"
	"math"
	"math/big"
	"strconv"
	"strings"
	"unicode/utf8"
)

// safeDigits is how many decimal digits always fit in an int.
const safeDigits = 18

// ParseSmallInt is int(s) for the usual case: a sign and a few ASCII digits. It
// declines anything else, valid or not.
func ParseSmallInt(s string) (n int, ok bool) {
	digits, negative := cutSign(s)
	if digits == "" || len(digits) > safeDigits {
		return 0, false
	}
	for i := range len(digits) {
		if !isDigitByte(digits[i]) {
			return 0, false
		}
		n = n*10 + int(digits[i]-'0')
	}
	if negative {
		return -n, true
	}
	return n, true
}

func cutSign(s string) (rest string, negative bool) {
	if s != "" && (s[0] == '-' || s[0] == '+') {
		return s[1:], s[0] == '-'
	}
	return s, false
}

// ParseInt is int(s, base), unless s is no integer. Base is 0, or 2 to 36.
func ParseInt(s string, base int) (any, bool) {
	if base == 10 {
		if n, ok := ParseSmallInt(s); ok {
			return n, true
		}
	}
	digits, negative := cutSign(plainNumber(s))
	digits, base, ok := cutRadix(digits, base)
	if !ok || digits == "" || strings.ContainsAny(digits, "+-") {
		return nil, false
	}
	digits, ok = dropUnderscores(digits, func(c byte) bool { return c != '_' })
	if !ok {
		return nil, false
	}
	CheckIntBits(float64(len(digits)) * math.Log2(float64(base)))
	n, ok := new(big.Int), false
	Interruptible(float64(4*len(digits)), func() { _, ok = n.SetString(digits, base) })
	if !ok {
		return nil, false
	}
	if negative {
		n.Neg(n)
	}
	return FromBig(n), true
}

// cutRadix removes a prefix such as 0x that agrees with the base, and settles base 0.
func cutRadix(s string, base int) (digits string, settled int, ok bool) {
	if len(s) > 2 && s[0] == '0' {
		if i := strings.IndexByte("bBoOxX", s[1]); i >= 0 {
			if named := [...]int{2, 8, 16}[i/2]; base == 0 || base == named {
				return strings.TrimPrefix(s[2:], "_"), named, true
			}
		}
	}
	if base != 0 {
		return s, base, true
	}
	// As in source code, only zero may start with a zero.
	return s, 10, !strings.HasPrefix(s, "0") || strings.Trim(s, "0_") == ""
}

// plainNumber strips s, and turns the digits of other scripts into ASCII.
func plainNumber(s string) string {
	if !IsASCII(s) {
		s = strings.Map(func(char rune) rune {
			if digit, ok := DecimalValue(char); ok {
				return '0' + rune(digit)
			}
			if char >= utf8.RuneSelf && IsSpace(char) {
				return ' '
			}
			return char
		}, s)
	}
	return strings.Trim(s, byteSpaces)
}

// byteSpaces is white space, as bytes and numbers know it.
const byteSpaces = " \t\n\v\f\r"

// dropUnderscores removes the underscores, each of which must be between digits.
func dropUnderscores(s string, isDigit func(byte) bool) (string, bool) {
	for i := range len(s) {
		if s[i] == '_' && (i == 0 || i == len(s)-1 || !isDigit(s[i-1]) || !isDigit(s[i+1])) {
			return "", false
		}
	}
	return strings.ReplaceAll(s, "_", ""), true
}

// ParseFloat is float(s), unless s is no number.
func ParseFloat(s string) (float64, bool) {
	if f, _, ok := ParseShortDecimal(s); ok {
		return f, true
	}
	if len(s) > 2 && isDigitByte(s[len(s)-1]) && s[1]|0x20 != 'x' && s[2]|0x20 != 'x' {
		// Without a hexadecimal prefix or a word, Go takes no more than Python does.
		if f, err := strconv.ParseFloat(s, 64); err == nil && strings.IndexByte(s, '_') < 0 {
			return f, true
		}
	}
	s, ok := dropUnderscores(plainNumber(s), isDigitByte)
	if !ok || strings.ContainsAny(s, "xX") {
		return 0, false
	}
	if unsigned, negative := cutSign(s); strings.EqualFold(unsigned, "nan") {
		return withSign(math.NaN(), negative), true
	}
	f, err := strconv.ParseFloat(s, 64)
	return f, err == nil || errors.Is(err, strconv.ErrRange)
}

func withSign(f float64, negative bool) float64 {
	if negative {
		return math.Copysign(f, -1)
	}
	return f
}

// ParseShortDecimal reads the likes of "-12.50", and says how many digits follow the point. The
// digits and the power of ten are both exact floats, so their quotient is rounded correctly.
func ParseShortDecimal(s string) (f float64, places int, ok bool) {
	const exactDigits = 15
	s, negative := cutSign(s)
	if s == "" || s == "." || len(s) > exactDigits {
		return 0, 0, false
	}
	digits, point := 0, -1
	for i := range len(s) {
		switch c := s[i]; {
		case isDigitByte(c):
			digits = digits*10 + int(c-'0')
		case c == '.' && point < 0:
			point, places = i, len(s)-i-1
		default:
			return 0, 0, false
		}
	}
	return withSign(float64(digits)/float64(int64(powersOfTen[places])), negative), places, true
}
