package value

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

func (k textKind) defineTests(m *Members) {
	m.Methods(
		k.test("isalpha", "Whether it is one or more letters.", Letters.HasAll),
		k.test("isalnum", "Whether it is one or more letters and numerals.", (Letters|Numbers).HasAll),
		k.test("isdigit", "Whether it is one or more digits.", Digits.HasAll),
		k.test("isspace", "Whether it is one or more white space characters.", consistsOf(k.isSpace())),
		k.test("islower", "Whether it has cased letters, all in lower case.", IsLower),
		k.test("isupper", "Whether it has cased letters, all in upper case.", IsUpper),
		k.test("istitle", "Whether it has words, each with a capital first and none after.", isTitled),
		Pure("isascii(self, /)", "Whether it is all ASCII.", func(_ *Thread, args []any) any {
			return IsASCII(k.text(args[0]))
		}),
	)
	if k.binary {
		return
	}
	m.Methods(
		k.test("isdecimal", "Whether it is one or more decimal digits, of any script.", consistsOf(unicode.IsDigit)),
		k.test("isnumeric", "Whether it is one or more numerals, fractions included.", consistsOf(isNumeral)),
		k.test("isidentifier", "Whether it has the form of a Python name.", IsIdentifier),
		k.test("isprintable", "Whether repr would show every character as it is.", func(s string) bool {
			return utf8.ValidString(s) && all(s, unicode.IsPrint)
		}),
	)
}

func (k textKind) test(name, help string, holds func(string) bool) *Builtin {
	return Pure(name+"(self, /)", help, func(_ *Thread, args []any) any {
		if k.binary {
			return holds(maskNonASCII(k.text(args[0])))
		}
		return holds(args[0].(string))
	})
}

func all(s string, holds func(rune) bool) bool {
	for _, char := range s {
		if !holds(char) {
			return false
		}
	}
	return true
}

func consistsOf(class func(rune) bool) func(string) bool {
	return func(s string) bool { return s != "" && all(s, class) }
}

// IsLower is s.islower().
func IsLower(s string) bool { return casesIn(s) == lowerCase }

// IsUpper is s.isupper().
func IsUpper(s string) bool { return casesIn(s) == upperCase }

func casesIn(s string) (classes CharClass) {
	for _, char := range s {
		classes |= pageOf(char).classes[char%charsPerPage]
	}
	return classes & cased
}

func isTitled(s string) bool {
	inWord, hasWord := false, false
	for _, char := range s {
		isCased := cased.Has(char)
		if isCased && lowerCase.Has(char) != inWord {
			return false
		}
		inWord, hasWord = isCased, hasWord || isCased
	}
	return hasWord
}

// styledDigits are the runs of digits that are not decimal: raised, circled and the like.
var styledDigits = [...]struct{ first, last, firstValue rune }{
	{0xb2, 0xb3, 2}, {0xb9, 0xb9, 1}, {0x1369, 0x1371, 1}, {0x19da, 0x19da, 1}, {0x2070, 0x2070, 0},
	{0x2074, 0x2079, 4}, {0x2080, 0x2089, 0}, {0x2460, 0x2468, 1}, {0x2474, 0x247c, 1}, {0x2488, 0x2490, 1},
	{0x24ea, 0x24ea, 0}, {0x24f5, 0x24fd, 1}, {0x24ff, 0x24ff, 0}, {0x2776, 0x277e, 1}, {0x2780, 0x2788, 1},
	{0x278a, 0x2792, 1}, {0x10a40, 0x10a43, 1}, {0x10e60, 0x10e68, 1}, {0x11052, 0x1105a, 1},
	{0x1f100, 0x1f100, 0}, {0x1f101, 0x1f10a, 0},
}

// DigitValue gives the value of a character that str.isdigit accepts.
func DigitValue(char rune) (digit int, ok bool) {
	digit, ok = DecimalValue(char)
	if ok || char < utf8.RuneSelf {
		return digit, ok
	}
	for _, run := range &styledDigits {
		if run.first <= char && char <= run.last {
			return int(run.firstValue + char - run.first), true
		}
	}
	return 0, false
}

// numericIdeographs are the letters that Unicode gives a numeric value.
const numericIdeographs = "㐅㒃㠪㭍一七万三九二五亖亿什仟仨伍佰億兆兩八六十千卄卅卌叁参參叄四壱壹幺廾廿弌弍弎弐拾捌柒漆玖百肆萬貮貳贰阡陆陌陸零" +
	"\uf96b\uf973\uf978\uf9b2\uf9d1\uf9d3\uf9fd\U00020001\U00020064\U000200e2\U00020121\U0002092a\U00020983\U0002098c" +
	"\U0002099c\U00020aea\U00020afd\U00020b19\U00022390\U00022998\U00023b1b\U0002626d\U0002f890"

func isNumeral(char rune) bool {
	return unicode.IsNumber(char) || char >= utf8.RuneSelf && strings.ContainsRune(numericIdeographs, char)
}

// IsIdentifier is s.isidentifier(). A name must still be one once it is normalised.
func IsIdentifier(s string) bool {
	for offset, char := range s {
		if !isName(string(char), offset == 0) ||
			char >= utf8.RuneSelf && !isName(norm.NFKC.String(string(char)), offset == 0) {
			return false
		}
	}
	return s != ""
}

// isName says whether s can be a part of a name, at its start or later.
func isName(s string, atStart bool) bool {
	for _, char := range s {
		starts := char == '_' || unicode.In(char, unicode.L, unicode.Nl, unicode.Other_ID_Start)
		continues := starts ||
			unicode.In(char, unicode.Nd, unicode.Mn, unicode.Mc, unicode.Pc, unicode.Other_ID_Continue)
		if !continues || atStart && !starts || unicode.Is(unicode.Pattern_Syntax, char) {
			return false
		}
		atStart = false
	}
	return true
}
