package re

import (
	"slices"
	"strconv"
	"strings"
	"unicode"

	"marceau/internal/value"
)

// errorType is re.error.
var errorType = value.NewType("re.error", value.AnyException)

// end is what a reader gives once there is nothing left.
const end = -1

const (
	decimalDigits = "0123456789"
	octalDigits   = "01234567"
	hexDigits     = "0123456789abcdefABCDEF"
)

// reader walks over a pattern or a replacement template.
type reader struct {
	chars   []rune
	at      int
	isBytes bool
}

func newReader(source text) reader {
	return reader{chars: source.chars(), isBytes: source.isBytes}
}

func (r *reader) errorAt(at int, format string, args ...any) *value.Exception {
	return errorType.New(format+" at position %d", append(args, at)...)
}

func (r *reader) peek() rune {
	if r.at < len(r.chars) {
		return r.chars[r.at]
	}
	return end
}

func (r *reader) next() rune {
	c := r.peek()
	if c != end {
		r.at++
	}
	return c
}

func (r *reader) skip(c rune) bool {
	found := r.peek() == c
	if found {
		r.at++
	}
	return found
}

func (r *reader) since(start int) string { return string(r.chars[start:r.at]) }

// run reads up to most characters of a set.
func (r *reader) run(set string, most int) string {
	start := r.at
	for r.at-start < most && strings.ContainsRune(set, r.peek()) {
		r.at++
	}
	return r.since(start)
}

// name reads up to a terminator, and skips that too.
func (r *reader) name(terminator rune) string {
	length := slices.Index(r.chars[r.at:], terminator)
	if length < 0 {
		panic(r.errorAt(r.at, "missing %c, unterminated name", terminator))
	} else if length == 0 {
		panic(r.errorAt(r.at, "missing name"))
	}
	r.at += length + 1
	return string(r.chars[r.at-length-1 : r.at-1])
}

func isIdentifier(name string) bool {
	for i, c := range name {
		if c != '_' && !unicode.In(c, unicode.L, unicode.Nl) &&
			(i == 0 || !unicode.In(c, unicode.Nd, unicode.Mn, unicode.Mc, unicode.Pc)) {
			return false
		}
	}
	return true
}

func (r *reader) errBadName(name string) *value.Exception {
	return r.errorAt(r.at-1-value.StrLen(name), "bad character in group name %s", value.Repr(name))
}

// groupNumber reads a group's name that is no identifier.
func (r *reader) groupNumber(name string) int {
	number, err := strconv.Atoi(name)
	if err != nil || number < 0 {
		panic(r.errBadName(name))
	}
	return number
}

// afterBackslash reads the letter of an escape.
func (r *reader) afterBackslash() rune {
	if r.peek() == end {
		panic(r.errorAt(r.at-1, "bad escape (end of pattern)"))
	}
	return r.next()
}

func isASCIILetter(c rune) bool { return 'a' <= c|0x20 && c|0x20 <= 'z' }
func isDigit(c rune) bool       { return '0' <= c && c <= '9' }

// control gives the character of an escape such as \n.
func control(letter rune) (char rune, ok bool) {
	i := strings.IndexRune(`abfnrtv\`, letter)
	return rune("\a\b\f\n\r\t\v\\"[max(i, 0)]), i >= 0
}

// octal reads an octal escape, whose first digit was just read.
func (r *reader) octal() rune {
	r.at--
	start := r.at
	code, _ := strconv.ParseInt(r.run(octalDigits, 3), 8, 32)
	if code > 0o377 {
		panic(r.errorAt(start-1, `octal escape value \%s outside of range 0-0o377`, r.since(start)))
	}
	return rune(code)
}

// reference reads a group's number, whose first digit was just read. It declines
// what is an octal escape instead: a leading zero, or three octal digits.
func (r *reader) reference() (group int, ok bool) {
	start := r.at - 1
	r.at = start
	if digits := r.run(octalDigits, 3); len(digits) == 3 || strings.HasPrefix(digits, "0") {
		r.at = start + 1
		return 0, false
	}
	r.at = start
	group, _ = strconv.Atoi(r.run(decimalDigits, 2))
	return group, true
}
