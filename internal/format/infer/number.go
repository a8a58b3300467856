package infer

import (
	"math"
	"strconv"
	"strings"
	"unicode/utf8"

	"marceau/internal/types/decimal"
	"marceau/internal/value"
)

// floatDigits is how many digits any float gives back.
const floatDigits = 15

// groupMarks may stand between thousands, and are never a decimal mark.
const groupMarks = " '’\u00a0\u2009\u202f"

func isDigit(c byte) bool { return c-'0' <= 9 }

func isDigits(text string) bool { return countDigits(text) == len(text) }

func countDigits(text string) int {
	n := 0
	for n < len(text) && isDigit(text[n]) {
		n++
	}
	return n
}

// cutSign knows the typesetter's minus too.
func cutSign(cell string) (sign, rest string) {
	if cell != "" && (cell[0] == '-' || cell[0] == '+') {
		return cell[:1], cell[1:]
	}
	if rest, ok := strings.CutPrefix(cell, "−"); ok {
		return "-", rest
	}
	return "", cell
}

// parseInt reads an integer that is written as it would print.
func parseInt(cell string) (any, bool) {
	sign, digits := cutSign(cell)
	if sign == "+" || digits == "" || !isDigits(digits) || digits[0] == '0' && len(digits) > 1 {
		return nil, false
	}
	var n any
	err := value.Try(func() { n, _ = value.ParseInt(sign+digits, 10) }) // It may be too long.
	return n, err == nil
}

// quickInt is parseInt for the usual cell. It declines the others.
func quickInt(cell string) (int, bool) {
	const safeDigits = 18
	digits, sign := cell, 1
	if len(cell) > 1 && cell[0] == '-' {
		digits, sign = cell[1:], -1
	}
	if digits == "" || len(digits) > safeDigits || digits[0] == '0' && len(digits) > 1 {
		return 0, false
	}
	n := 0
	for i := range len(digits) {
		if !isDigit(digits[i]) {
			return 0, false
		}
		n = n*10 + int(digits[i]-'0')
	}
	return sign * n, true
}

var powersOfTen = [floatDigits + 1]float64{1, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14,
	1e15}

// quickFloat reads the likes of -12.50, and declines other cells. The digits and the power of ten are exact floats,
// so their quotient is rounded correctly.
func quickFloat(cell string, mark byte) (float64, bool) {
	text, sign := cell, 1.0
	if len(cell) > 1 && cell[0] == '-' {
		text, sign = cell[1:], -1
	}
	if text == "" || len(text) > floatDigits || !isDigit(text[0]) ||
		text[0] == '0' && len(text) > 1 && text[1] != mark {
		return 0, false
	}
	digits, places := 0, -1
	for i := range len(text) {
		switch c := text[i]; {
		case isDigit(c):
			digits = digits*10 + int(c-'0')
		case c == mark && places < 0:
			places = len(text) - i - 1
		default:
			return 0, false
		}
	}
	return sign * float64(digits) / powersOfTen[max(places, 0)], true
}

// longFloat is quickFloat for the likes of 0.30000000000000004, which programs write.
func longFloat(cell string, mark byte) (float64, bool) {
	whole, fraction, _ := strings.Cut(strings.TrimPrefix(cell, "-"), ".")
	if mark != '.' || fraction == "" || whole == "" || whole[0] == '0' && len(whole) > 1 ||
		!isDigits(whole) || !isDigits(fraction) {
		return 0, false
	}
	return ExactFloat(cell)
}

// normalise rewrites a number that has some decimal mark as Python would write it.
func normalise(cell string, mark byte) (string, bool) {
	sign, rest := cutSign(cell)
	whole, rest, ok := cutWhole(rest, mark)
	if !ok {
		return "", false
	}
	fraction := ""
	if rest != "" && rest[0] == mark {
		end := 1 + countDigits(rest[1:])
		fraction, rest = "."+rest[1:end], rest[end:]
	}
	if whole == "" && len(fraction) < 2 || rest != "" && !isExponent(rest) {
		return "", false
	}
	return sign + whole + fraction + rest, true
}

func isExponent(text string) bool {
	const mostDigits = 4
	digits := strings.TrimPrefix(text[1:], "-")
	if len(digits) == len(text)-1 {
		digits = strings.TrimPrefix(digits, "+")
	}
	return text[0]|0x20 == 'e' && digits != "" && len(digits) <= mostDigits && isDigits(digits)
}

// cutWhole takes the digits before the decimal mark, without the marks between their thousands. Only the first group
// may be short, but for the pairs in 12,34,567, as India writes.
func cutWhole(text string, mark byte) (whole, rest string, ok bool) {
	first := countDigits(text)
	whole, rest = text[:first], text[first:]
	between, size := utf8.DecodeRuneInString(rest)
	if between != rune('.'+','-mark) && !strings.ContainsRune(groupMarks, between) {
		return whole, rest, first < 2 || text[0] != '0'
	}
	if first == 0 || first > 3 || text[0] == '0' {
		return "", "", false
	}
	separator, middle, last := rest[:size], 0, 0
	var digits strings.Builder
	digits.WriteString(whole)
	for strings.HasPrefix(rest, separator) {
		if middle != 0 && last != middle {
			return "", "", false
		}
		middle, last = last, countDigits(rest[size:])
		if last == 0 {
			return "", "", false
		}
		digits.WriteString(rest[size : size+last])
		rest = rest[size+last:]
	}
	inPairs := middle == 2 && between == ',' && first < 3
	return digits.String(), rest, last == 3 && (middle == 0 || middle == 3 || inPairs)
}

// nonFinite reads what Python, NumPy and R write for NaN and the infinities.
func nonFinite(cell string) (float64, bool) {
	switch cell {
	case "nan", "NaN":
		return math.NaN(), true
	case "inf", "Inf", "Infinity":
		return math.Inf(1), true
	case "-inf", "-Inf", "-Infinity":
		return math.Inf(-1), true
	}
	return 0, false
}

// ExactFloat gives the float that prints as the same number as text, if there is one.
func ExactFloat(text string) (float64, bool) {
	f, err := strconv.ParseFloat(text, 64)
	if err != nil {
		return f, false
	}
	if len(text) <= floatDigits && !strings.ContainsAny(text, "eE") {
		return f, true
	}
	var space [32]byte
	if string(value.AppendFloat(space[:0], f)) == text {
		return f, true
	}
	written, ok := decimal.Parse(text)
	shortest, _ := decimal.Parse(strconv.FormatFloat(f, 'g', -1, 64))
	return f, ok && value.Equal(shortest, written)
}

// Fraction gives the float that a number's text stands for, or a Decimal if that would lose digits. What not even a
// Decimal holds stays text.
func Fraction(text string) any {
	if f, exact := ExactFloat(text); exact {
		return f
	}
	return toDecimal(text)
}

func toDecimal(text string) any {
	if d, ok := decimal.Parse(text); ok {
		return d
	}
	return text
}

// Number is Fraction, but gives an int for an integer.
func Number(text string) any {
	if n, ok := parseInt(text); ok {
		return n
	}
	return Fraction(text)
}
