package value

import (
	"math/big"
	"math/bits"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"marceau/internal/base/charset"
)

// Printer builds the repr of a value, guarding against cycles and depth.
type Printer struct {
	text  []byte
	depth Nesting
	open  []Object // The mutable containers being printed.
}

// Repr is repr(v).
func Repr(v any) string { return Nesting{}.Repr(v) }

// Repr is Repr, inside a walk.
func (n Nesting) Repr(v any) string {
	p := Printer{depth: n}
	p.Repr(v)
	return string(p.text)
}

// Str is str(v).
func Str(v any) string { return Nesting{}.Str(v) }

// Str is Str, inside a walk.
func (n Nesting) Str(v any) string {
	switch v := v.(type) {
	case string:
		return v
	case int:
		return strconv.Itoa(v)
	case Printable:
		return v.Str()
	}
	return n.Repr(v)
}

// AppendStr appends str(v).
func AppendStr(text []byte, v any) []byte { return Nesting{}.AppendStr(text, v) }

// AppendStr is AppendStr, inside a walk.
func (n Nesting) AppendStr(text []byte, v any) []byte {
	switch v := v.(type) {
	case string:
		return append(text, v...)
	case int:
		return strconv.AppendInt(text, int64(v), 10)
	case float64:
		return AppendFloat(text, v)
	case Printable:
		return append(text, v.Str()...)
	}
	p := Printer{text: text, depth: n}
	p.Repr(v)
	return p.text
}

// Text writes text as it is.
func (p *Printer) Text(text string) { p.text = append(p.text, text...) }

// Repr writes repr(v).
func (p *Printer) Repr(v any) {
	CheckSize(len(p.text), 1)
	switch v := v.(type) {
	case nil:
		p.Text("None")
	case bool:
		p.Text([...]string{"False", "True"}[BoolToInt(v)])
	case int:
		p.text = strconv.AppendInt(p.text, int64(v), 10)
	case *big.Int:
		p.Text(bigText(v, 10))
	case float64:
		p.text = AppendFloat(p.text, v)
	case string:
		p.text = AppendQuoted(p.text, v)
	case Representable:
		outer := p.depth
		p.depth = outer.Deeper()
		v.Repr(p)
		p.depth = outer
	default:
		p.Text("<" + TypeOf(v).QualifiedName() + " object>")
	}
}

// Items writes the reprs of items, separated by commas.
func (p *Printer) Items(before string, items []any, after string) {
	p.Text(before)
	for i, item := range items {
		if i > 0 {
			p.Text(", ")
		}
		p.Repr(item)
	}
	p.Text(after)
}

// Inside calls write, or writes cycle if the container is already being printed.
func (p *Printer) Inside(container Object, cycle string, write func()) {
	if slices.Contains(p.open, container) {
		p.Text(cycle)
		return
	}
	p.open = append(p.open, container)
	write()
	p.open = p.open[:len(p.open)-1]
}

// AppendQuoted appends repr(s).
func AppendQuoted(text []byte, s string) []byte {
	if needsNoEscapes(s) {
		return append(append(append(text, '\''), s...), '\'')
	}
	return appendQuoted(text, s, func(s string) (rune, int, bool) {
		char, size := DecodeChar(s)
		return char, size, unicode.IsPrint(char)
	})
}

// needsNoEscapes says whether s is printable ASCII, without an apostrophe or a backslash.
func needsNoEscapes(s string) bool {
	plain := 0
	for at := 0; at < len(s); at += 8 {
		word := wordAt(s, at)
		escaped := bytesWithin(word, '\'', '\'') | bytesWithin(word, '\\', '\\')
		plain += bits.OnesCount64(bytesWithin(word, ' ', '~') &^ escaped)
	}
	return plain == len(s)
}

// appendQuoted quotes s. Decode reads whatever is not printable ASCII.
func appendQuoted(text []byte, s string, decode func(string) (char rune, size int, printable bool)) []byte {
	quote := byte('\'')
	if strings.Contains(s, "'") && !strings.Contains(s, `"`) {
		quote = '"'
	}
	text = append(text, quote)
	for i := 0; i < len(s); {
		if c := s[i]; ' ' <= c && c <= '~' {
			if c == quote || c == '\\' {
				text = append(text, '\\')
			}
			text = append(text, c)
			i++
			continue
		}
		char, size, printable := decode(s[i:])
		if printable {
			text = append(text, s[i:i+size]...)
		} else {
			text = AppendEscape(text, char)
		}
		i += size
	}
	return append(text, quote)
}

// AppendEscape appends the backslash escape that Python writes for a character.
func AppendEscape(text []byte, char rune) []byte {
	if i := strings.IndexRune("\t\n\r", char); i >= 0 {
		return append(text, '\\', "tnr"[i])
	}
	return charset.AppendCode(text, char)
}
