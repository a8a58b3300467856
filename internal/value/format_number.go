package value

import (
	"bytes"
	"math"
	"math/big"
	"slices"
	"strconv"
	"strings"
	"unicode"
)

func appendDecimal(text []byte, n int) []byte { return strconv.AppendInt(text, int64(n), 10) }

// AppendInt appends n, formatted.
func (f *FormatSpec) AppendInt(text []byte, n int) []byte {
	if f.Code != 'd' && f.Code != 0 && f.Code != 'x' && f.Code != 'b' || f.Precision >= 0 || f.NoNegativeZero {
		return f.appendInteger(text, n)
	}
	if radix := f.radix(); radix != 10 {
		return f.AppendNumber(text, n < 0, strconv.AppendUint(make([]byte, 0, shortText), magnitudeOf(n), radix), nil)
	}
	var room digitRoom
	return f.AppendNumber(text, n < 0, room[room.put(len(room), magnitudeOf(n), 1):], nil)
}

func (f *FormatSpec) appendInteger(text []byte, n any) []byte {
	switch f.Code {
	case 0, 'd', 'n', 'b', 'o', 'x', 'X', 'c':
	case 'e', 'E', 'f', 'F', 'g', 'G', '%':
		x, _ := AsFloat(n)
		return f.AppendFloat(text, x)
	default:
		panic(f.errUnknownCode("int"))
	}
	switch {
	case f.Precision >= 0:
		panic(ValueError.New("Precision not allowed in integer format specifier"))
	case f.NoNegativeZero:
		panic(ValueError.New("Negative zero coercion (z) not allowed in integer format specifier"))
	case f.Code != 'c':
		return f.appendDigits(text, n, 0)
	case f.Sign != 0 || f.Alternate:
		panic(ValueError.New("Sign and alternate form (#) not allowed with integer format specifier 'c'"))
	}
	return f.appendPadded(text, formattedChar(n), 1, '>')
}

func formattedChar(n any) string {
	code, ok := AsInt(n)
	if !ok || code < 0 || code > unicode.MaxRune {
		panic(OverflowError.New("%%c arg not in range(0x110000)"))
	}
	return Chr(code)
}

func (f *FormatSpec) radix() int {
	switch f.Code {
	case 'b':
		return 2
	case 'o':
		return 8
	case 'x', 'X':
		return 16
	}
	return 10
}

// appendDigits formats an integer with at least some number of digits.
func (f *FormatSpec) appendDigits(text []byte, n any, atLeast int) []byte {
	digits := make([]byte, 0, shortText)
	if small, ok := AsInt(n); ok {
		digits = strconv.AppendInt(digits, int64(small), f.radix())
	} else {
		digits = append(digits, bigText(n.(*big.Int), f.radix())...)
	}
	digits, negative := bytes.CutPrefix(digits, []byte("-"))
	if atLeast > len(digits) {
		digits = append(appendRepeated(nil, "0", atLeast-len(digits)), digits...)
	}
	if f.Code == 'X' {
		upperASCII(digits)
	}
	return f.AppendNumber(text, negative, digits, nil)
}

func upperASCII(text []byte) {
	for i, c := range text {
		if 'a' <= c && c <= 'z' {
			text[i] = c - 'a' + 'A'
		}
	}
}

// AppendNumber signs, groups and pads a number, given the digits before its
// point and the ASCII text that follows them.
func (f *FormatSpec) AppendNumber(text []byte, negative bool, digits, rest []byte) []byte {
	if f.Sign == 0 && f.Grouping == 0 && f.Align == 0 && !f.Alternate && f.Width <= shortText {
		return f.appendOrdinaryNumber(text, negative, digits, rest)
	}
	prefix := make([]byte, 0, len("-0x"))
	if negative {
		prefix = append(prefix, '-')
	} else if f.Sign == '+' || f.Sign == ' ' {
		prefix = append(prefix, f.Sign)
	}
	if f.Alternate && f.radix() != 10 {
		prefix = append(prefix, '0', byte(f.Code))
	}
	padsInside := f.Align == '=' || f.Align == 0 && f.Zero
	if f.Grouping != 0 && len(digits) > 0 {
		width := 0
		if padsInside && f.fill() == "0" {
			width = f.Width - len(prefix) - len(rest)
		}
		digits = f.appendGrouped(make([]byte, 0, shortText), digits, width)
	}
	before, after := f.padding(len(prefix)+len(digits)+len(rest), '>')
	if padsInside {
		text = appendRepeated(append(text, prefix...), f.fill(), before)
	} else {
		text = append(appendRepeated(text, f.fill(), before), prefix...)
	}
	text = append(append(text, digits...), rest...)
	return appendRepeated(text, f.fill(), after)
}

func (f *FormatSpec) appendOrdinaryNumber(text []byte, negative bool, digits, rest []byte) []byte {
	spare := f.Width - len(digits) - len(rest) - BoolToInt(negative)
	for ; spare > 0 && !f.Zero; spare-- {
		text = append(text, ' ')
	}
	if negative {
		text = append(text, '-')
	}
	for ; spare > 0; spare-- {
		text = append(text, '0')
	}
	return append(append(text, digits...), rest...)
}

// appendGrouped separates digits, after enough zeros to fill a width.
func (f *FormatSpec) appendGrouped(text, digits []byte, width int) []byte {
	CheckSize(width, 1)
	size := 3
	if f.radix() != 10 {
		size = 4
	}
	count := max(len(digits), width-(width-1)/(size+1))
	untilMark := (count-1)%size + 1
	for left := count; left > 0; left-- {
		if untilMark == 0 {
			text, untilMark = append(text, f.Grouping), size
		}
		untilMark--
		if left > len(digits) {
			text = append(text, '0')
		} else {
			text = append(text, digits[len(digits)-left])
		}
	}
	return text
}

// AppendFloat appends x, formatted.
func (f *FormatSpec) AppendFloat(text []byte, x float64) []byte {
	if f.Code == 'f' && f.Precision > 0 && !f.NoNegativeZero {
		if scaled, ok := scaleExactly(math.Abs(x), f.Precision); ok {
			var room digitRoom
			start, point := room.putFixed(scaled, f.Precision)
			return f.AppendNumber(text, math.Signbit(x), room[start:point], room[point:])
		}
	}
	if f.Code != 0 && !strings.ContainsRune("feEFgGn%", f.Code) {
		panic(f.errUnknownCode("float"))
	}
	if f.Precision > math.MaxInt32 {
		panic(ValueError.New("precision too big"))
	}
	if f.Code == '%' {
		x *= 100
	}
	number := f.appendMagnitude(make([]byte, 0, shortText), math.Abs(x))
	negative := math.Signbit(x) && !math.IsNaN(x)
	if f.NoNegativeZero && !math.IsInf(x, 0) && !bytes.ContainsAny(number, "123456789") {
		negative = false
	}
	switch f.Code {
	case '%':
		number = append(number, '%')
	case 'E', 'F', 'G':
		upperASCII(number)
	}
	whole := 0
	for whole < len(number) && isDigitByte(number[whole]) {
		whole++
	}
	return f.AppendNumber(text, negative, number[:whole], number[whole:])
}

func isDigitByte(c byte) bool { return '0' <= c && c <= '9' }

// appendMagnitude writes x, which is not negative, into an empty buffer.
func (f *FormatSpec) appendMagnitude(number []byte, x float64) []byte {
	if math.IsInf(x, 0) || math.IsNaN(x) {
		return AppendFloat(number, x)
	}
	precision := f.Precision
	if precision < 0 {
		precision = 6
	}
	switch {
	case f.Code == 'f' || f.Code == 'F' || f.Code == '%':
		number = appendPlaces(number, x, 'f', precision)
	case f.Code == 'e' || f.Code == 'E':
		number = appendPlaces(number, x, 'e', precision)
	case f.Code == 0 && f.Precision < 0:
		number = AppendFloat(number, x)
	default:
		number = f.appendGeneral(number, x, max(precision, 1))
	}
	if f.Alternate && bytes.IndexByte(number, '.') < 0 {
		number = slices.Insert(number, mantissaEnd(number), '.')
	}
	return number
}

// exactPlaces is enough decimal places to write any float exactly.
const exactPlaces = 1100

func appendPlaces(number []byte, x float64, notation byte, places int) []byte {
	if scaled, ok := scaleExactly(x, places); ok && notation == 'f' {
		var room digitRoom
		start, _ := room.putFixed(scaled, places)
		return append(number, room[start:]...)
	}
	if places <= exactPlaces {
		return strconv.AppendFloat(number, x, notation, places, 64)
	}
	zeros := Repeat("0", places-exactPlaces)
	exact := strconv.AppendFloat(nil, x, notation, exactPlaces, 64)
	end := mantissaEnd(exact)
	return append(append(append(number, exact[:end]...), zeros...), exact[end:]...)
}

func mantissaEnd(number []byte) int {
	if e := bytes.IndexByte(number, 'e'); e >= 0 {
		return e
	}
	return len(number)
}

// appendGeneral writes some significant digits, in whichever notation suits.
func (f *FormatSpec) appendGeneral(number []byte, x float64, significant int) []byte {
	if !f.Alternate {
		significant = min(significant, exactPlaces)
	}
	number = appendPlaces(number, x, 'e', significant-1)
	exponent, _ := strconv.Atoi(string(number[mantissaEnd(number)+1:]))
	// Without a code, a whole number ends in ".0", which takes a digit.
	wantsPoint := f.Code == 0
	fixed := -4 <= exponent && exponent < significant-BoolToInt(wantsPoint)
	if fixed {
		number = appendPlaces(number[:0], x, 'f', significant-1-exponent)
	}
	if f.Alternate || bytes.IndexByte(number, '.') < 0 {
		return number
	}
	end := mantissaEnd(number)
	kept := len(bytes.TrimRight(number[:end], "0"))
	if number[kept-1] == '.' {
		if fixed && wantsPoint {
			kept++
		} else {
			kept--
		}
	}
	return slices.Delete(number, kept, end)
}
