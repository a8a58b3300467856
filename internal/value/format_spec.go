package value

import (
	"cmp"
	"math"
	"strings"
)

// FormatSpec is a parsed format spec. A part that was not given is zero.
type FormatSpec struct {
	Fill  string
	Align byte
	Sign  byte
	// NoNegativeZero, Alternate and Zero are the flags z, # and 0.
	NoNegativeZero, Alternate, Zero bool
	Width                           int
	Grouping                        byte
	// Precision is negative if it was not given.
	Precision int
	Code      rune
}

// ParseFormatSpec reads a spec meant for a value of the named type, or raises.
func ParseFormatSpec(spec, typeName string) FormatSpec {
	if f, ok := parseOrdinarySpec(spec); ok {
		return f
	}
	f := FormatSpec{Precision: -1}
	rest := cursor(spec)
	if _, size := DecodeChar(spec); size < len(spec) && strings.IndexByte(alignments, spec[size]) >= 0 {
		f.Fill, rest = spec[:size], rest[size:]
	}
	f.Align = rest.acceptAny(alignments)
	f.Sign = rest.acceptAny("+- ")
	f.NoNegativeZero = rest.accept('z')
	f.Alternate = rest.accept('#')
	f.Zero = f.Fill == "" && rest.accept('0')
	f.Width, _ = rest.number()
	f.Grouping = rest.acceptAny(",_")
	if f.Grouping != 0 && rest.acceptAny(",_") != 0 {
		panic(ValueError.New("Cannot specify more than one of ',' and '_'."))
	}
	if rest.accept('.') {
		var given bool
		f.Precision, given = rest.number()
		if !given {
			panic(ValueError.New("Format specifier missing precision"))
		}
	}
	if rest != "" {
		var ok bool
		f.Code, ok = OnlyChar(string(rest))
		if !ok {
			panic(ValueError.New("Invalid format specifier %s for object of type '%s'", Repr(spec), typeName))
		}
	}
	f.checkGrouping()
	return f
}

const alignments = "<>=^"

// parseOrdinarySpec reads the likes of 08d, .2f and >10, with less ado.
func parseOrdinarySpec(spec string) (f FormatSpec, ok bool) {
	f.Precision = -1
	rest := cursor(spec)
	if spec != "" && (spec[0] == '<' || spec[0] == '>') {
		f.Align, rest = spec[0], rest[1:]
	}
	rest.widthAndPrecision(&f)
	if len(rest) == 1 && (rest[0] == 'd' || rest[0] == 'f' || rest[0] == 's') {
		f.Code, rest = rune(rest[0]), ""
	}
	return f, rest == ""
}

// widthAndPrecision takes the likes of 08.2, as far as their numbers are short.
func (c *cursor) widthAndPrecision(f *FormatSpec) {
	f.Zero = c.accept('0')
	f.Width = c.twoDigits()
	if len(*c) > 1 && (*c)[0] == '.' && isDigitByte((*c)[1]) {
		*c = (*c)[1:]
		f.Precision = c.twoDigits()
	}
}

func (c *cursor) twoDigits() (n int) {
	for i := 0; i < 2 && *c != "" && isDigitByte((*c)[0]); i++ {
		n = n*10 + int((*c)[0]-'0')
		*c = (*c)[1:]
	}
	return n
}

func (f *FormatSpec) checkGrouping() {
	if f.Grouping == 0 || f.Code == 0 || strings.ContainsRune("deEfFgG%", f.Code) ||
		f.Grouping == '_' && f.radix() != 10 {
		return
	}
	panic(ValueError.New("Cannot specify '%c' with %s.", f.Grouping, Repr(Chr(int(f.Code)))))
}

func (f *FormatSpec) errUnknownCode(typeName string) *Exception {
	return ValueError.New("Unknown format code %s for object of type '%s'", Repr(Chr(int(f.Code))), typeName)
}

// AppendStr appends s, formatted.
func (f *FormatSpec) AppendStr(text []byte, s string) []byte {
	refused := ""
	switch {
	case f.Code != 0 && f.Code != 's':
		panic(f.errUnknownCode("str").WithHint("convert the text with int() or float() first"))
	case f.Grouping != 0:
		panic(ValueError.New("Cannot specify '%c' with 's'.", f.Grouping))
	case f.Sign != 0:
		refused = "Sign"
	case f.NoNegativeZero:
		refused = "Negative zero coercion (z)"
	case f.Alternate:
		refused = "Alternate form (#)"
	case f.Align == '=':
		refused = "'=' alignment"
	}
	if refused != "" {
		panic(ValueError.New("%s not allowed in string format specifier", refused))
	}
	if f.Precision >= 0 {
		s = s[:StrOffset(s, f.Precision)]
	}
	return f.appendPadded(text, s, StrLen(s), '<')
}

// appendPadded aligns s, which has this many characters.
func (f *FormatSpec) appendPadded(text []byte, s string, length int, byDefault byte) []byte {
	before, after := f.padding(length, byDefault)
	text = appendRepeated(text, f.fill(), before)
	text = append(text, s...)
	return appendRepeated(text, f.fill(), after)
}

func (f *FormatSpec) padding(length int, byDefault byte) (before, after int) {
	spare := max(f.Width-length, 0)
	switch cmp.Or(f.Align, byDefault) {
	case '<':
		return 0, spare
	case '^':
		return spare / 2, spare - spare/2
	}
	return spare, 0
}

func (f *FormatSpec) fill() string {
	if f.Zero {
		return "0"
	}
	return cmp.Or(f.Fill, " ")
}

func appendRepeated(text []byte, s string, count int) []byte {
	if count > shortText {
		CheckSize(len(text)+min(count, math.MaxInt/2), len(s))
		return append(text, strings.Repeat(s, count)...)
	}
	for ; count > 0 && len(s) == 1; count-- {
		text = append(text, s[0])
	}
	for range count {
		text = append(text, s...)
	}
	return text
}

// cursor is what is left of a spec or a template.
type cursor string

func (c *cursor) accept(wanted byte) bool {
	if *c == "" || (*c)[0] != wanted {
		return false
	}
	*c = (*c)[1:]
	return true
}

// acceptAny takes one of some bytes and gives it, or gives zero.
func (c *cursor) acceptAny(wanted string) byte {
	for i := range len(wanted) {
		if c.accept(wanted[i]) {
			return wanted[i]
		}
	}
	return 0
}

// number takes the digits that come next.
func (c *cursor) number() (n int, ok bool) {
	for *c != "" {
		char, size := DecodeChar(string(*c))
		digit, isDigit := DecimalValue(char)
		if !isDigit {
			break
		}
		if n > (math.MaxInt-digit)/10 {
			panic(ValueError.New("Too many decimal digits in format string"))
		}
		n, ok, *c = n*10+digit, true, (*c)[size:]
	}
	return n, ok
}

// until takes the text before the first of some bytes, or all of it.
func (c *cursor) until(stops string) string {
	rest := string(*c)
	for end := range len(rest) {
		for i := range len(stops) {
			if rest[end] == stops[i] {
				*c = (*c)[end:]
				return rest[:end]
			}
		}
	}
	*c = ""
	return rest
}

// balanced takes the text up to the partner of a bracket just taken, and the
// partner. Pair is the opening bracket and the closing one.
func (c *cursor) balanced(pair string) (inside string, ok bool) {
	start := string(*c)
	for depth := 1; depth > 0; {
		c.until(pair)
		switch c.acceptAny(pair) {
		case pair[0]:
			depth++
		case pair[1]:
			depth--
		default:
			return "", false
		}
	}
	return start[:len(start)-len(*c)-1], true
}
