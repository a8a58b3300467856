package builtins

import (
	"math"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"golang.org/x/text/width"

	"marceau/internal/eval/primitive"
	"marceau/internal/value"
)

func init() {
	predefine(func(m *value.Module) {
		m.Functions(value.Pure("number(text, decimal=None)",
			"The number in a cell such as 1.234,50 or $5, or None if it is empty. Decimal is the mark before the fraction.",
			cellNumber).With(primitive.Forms{primitive.Of1(numberOfText)}))
	})
}

// groupMarks are what may stand between thousands and is never a decimal mark.
const groupMarks = " '’\u00a0\u2009\u202f"

var currencyCodes = []string{"AUD", "BRL", "CAD", "CHF", "CNY", "CZK", "DKK", "EUR", "GBP", "HKD", "INR", "JPY", "MXN",
	"NOK", "NZD", "PLN", "SEK", "SGD", "USD", "ZAR", "A$", "C$", "HK$", "NZ$", "R$", "US$", "Fr.", "kr", "kr.", "zł",
	"Kč"}

func cellNumber(t *value.Thread, args []any) any {
	var decimal byte
	if args[1] != nil {
		mark, _ := args[1].(string)
		if mark != "." && mark != "," {
			panic(value.ValueError.New("decimal must be '.' or ',', not %s", value.Repr(args[1])))
		}
		decimal = mark[0]
	}
	text, isText := args[0].(string)
	if !isText {
		if _, isNumber := value.AsFloat(args[0]); isNumber || args[0] == nil {
			return args[0]
		}
		text = value.ToStr(args[0], "the text")
	}
	return numberIn(t, text, decimal)
}

// plainFraction reads the likes of -12.50, unless the point might be a mark between thousands.
func plainFraction(text string, decimal byte) (float64, bool) {
	f, places, ok := value.ParseShortDecimal(text)
	return f, ok && places > 0 && decimal != ',' && (places != 3 || decimal == '.' || math.Abs(f) >= 1000)
}

// numberIn reads a cell, whose decimal mark is unknown if that is zero.
func numberIn(t *value.Thread, text string, decimal byte) any {
	if f, ok := plainFraction(text, decimal); ok {
		return t.Boxes.Float(f)
	}
	if n, ok := value.ParseSmallInt(text); ok {
		return t.Boxes.Int(n)
	}
	if strings.TrimSpace(text) == "" {
		return nil
	}
	if n, ok := parseAmount(narrow(text), decimal); ok {
		return n
	}
	failure := value.ValueError.New("%s is not a number", value.Repr(text))
	if strings.Contains(text, "%") {
		failure.Hint = "for a percentage, write number(s.replace('%', '')) / 100"
	} else if decimal != 0 {
		failure = value.ValueError.New("%s is not a number with decimal='%c'", value.Repr(text), decimal)
	}
	panic(failure)
}

// narrow turns the full-width digits and signs of East Asian keyboards into ASCII.
func narrow(text string) string {
	if value.IsASCII(text) {
		return text
	}
	return width.Fold.String(text)
}

func parseAmount(text string, decimal byte) (any, bool) {
	start, end := strings.IndexFunc(text, isDigit), strings.LastIndexFunc(text, isDigit)+1
	if start < 0 {
		return nil, false
	}
	if start > 0 && strings.IndexByte(".,", text[start-1]) >= 0 && !isCurrency(strings.TrimSpace(text[:start])) {
		start--
	} else if strings.TrimSpace(text[end:]) == "." {
		end++
	}
	sign, ok := readSign(text[:start], text[end:])
	if !ok {
		return nil, false
	}
	digits, exponent := text[start:end], ""
	if e := strings.IndexAny(digits, "eE"); e >= 0 {
		digits, exponent = digits[:e], digits[e:]
	}
	if decimal == 0 {
		decimal = findDecimalMark(text, digits, exponent != "")
	}
	whole, fraction, hasFraction := strings.Cut(digits, string(decimal))
	whole, ok = ungroup(whole)
	if !ok || !isDigits(fraction) || strings.Contains(exponent, "_") {
		return nil, false
	}
	if !hasFraction && exponent == "" {
		return value.ParseInt(sign+whole, 10)
	}
	f, err := strconv.ParseFloat(sign+whole+"."+fraction+exponent, 64)
	return f, err == nil
}

// readSign reads what surrounds the digits: at most one sign, or a pair of
// parentheses, and one currency.
func readSign(before, after string) (sign string, ok bool) {
	signs := 0
	if strings.Contains(before, "(") && strings.Contains(after, ")") {
		before, after = strings.Replace(before, "(", "", 1), strings.Replace(after, ")", "", 1)
		sign, signs = "-", 1
	}
	strip := func(char rune) rune {
		switch {
		case char == '-' || char == '−' || char == '–':
			sign, signs = "-", signs+1
		case char == '+':
			signs++
		case !unicode.IsSpace(char):
			return char
		}
		return -1
	}
	before, after = strings.Map(strip, before), strings.Map(strip, after)
	return sign, signs <= 1 && (before == "" || after == "") && (before+after == "" || isCurrency(before+after))
}

func isCurrency(text string) bool {
	if text == "" {
		return false
	}
	char, size := value.DecodeChar(text)
	return size == len(text) && unicode.Is(unicode.Sc, char) || slices.Contains(currencyCodes, text)
}

// findDecimalMark gives the mark that digits show to be the decimal one, or raises if it could be either.
func findDecimalMark(text, digits string, hasExponent bool) byte {
	last := strings.LastIndexAny(digits, ".,")
	if last < 0 {
		return '.'
	}
	mark, whole := digits[last], digits[:last]
	if strings.IndexByte(whole, mark) >= 0 {
		return '.' + ',' - mark
	}
	if len(digits)-last == 4 && 1 <= last && last <= 3 && isDigits(whole) && isDigits(digits[last+1:]) &&
		whole[0] != '0' && !hasExponent {
		panic(value.ValueError.New(
			"%s is ambiguous: pass decimal='.' or decimal=',' to say which mark starts the fraction",
			value.Repr(text)))
	}
	return mark
}

// ungroup removes the marks between thousands. Only the first group may be short,
// but for the pairs in 12,34,567, as India writes.
func ungroup(whole string) (string, bool) {
	first := strings.IndexFunc(whole, func(char rune) bool { return char < '0' || char > '9' })
	if first < 0 {
		return whole, true
	}
	mark, _ := value.DecodeChar(whole[first:])
	groups := strings.Split(whole, string(mark))
	digits := strings.Join(groups, "")
	if !strings.ContainsRune(groupMarks+".,", mark) || !isDigits(digits) || first == 0 || first > 3 || whole[0] == '0' {
		return "", false
	}
	middle := groups[1 : len(groups)-1]
	differs := func(size int) bool {
		return slices.ContainsFunc(middle, func(group string) bool { return len(group) != size })
	}
	return digits, len(groups[len(groups)-1]) == 3 && (!differs(3) || mark == ',' && first < 3 && !differs(2))
}

func isDigit(char rune) bool { return '0' <= char && char <= '9' }

func isDigits(text string) bool { return strings.TrimLeftFunc(text, isDigit) == "" }

// numberOfText is number(text).
func numberOfText(m *primitive.Machine, text string) primitive.Value {
	if f, ok := plainFraction(text, 0); ok {
		return primitive.FloatValue(f)
	}
	if n, ok := value.ParseSmallInt(text); ok {
		return primitive.IntValue(n)
	}
	return primitive.ValueOf(numberIn(m.Thread(), text, 0))
}
