package value

import (
	"math"
	"strings"
)

func (k textKind) definePadding(m *Members) {
	const parameters = "(self, width, fillchar=?, /)"
	m.Methods(
		Pure("ljust"+parameters, "Padded on the right to a width.", k.padder('<')),
		Pure("rjust"+parameters, "Padded on the left to a width.", k.padder('>')),
		Pure("center"+parameters, "Padded on both sides to a width.", k.padder('^')),
		Pure("zfill(self, width, /)", "Padded to a width with zeros, after any sign.", func(_ *Thread, args []any) any {
			return k.wrap(string(k.appendZeroFilled(make([]byte, 0, shortText), k.text(args[0]), ToInt(args[1]))))
		}),
		Pure("expandtabs(self, /, tabsize=8)", "With each tab replaced by spaces up to the next tab stop.",
			func(_ *Thread, args []any) any {
				return k.wrap(k.expandTabs(k.text(args[0]), ToInt(args[1])))
			}),
	)
}

// AppendZeroFilled appends s.zfill(width).
func AppendZeroFilled(text []byte, s string, width int) []byte {
	return strKind.appendZeroFilled(text, s, width)
}

func (k textKind) appendZeroFilled(text []byte, s string, width int) []byte {
	digits, _ := cutSign(s)
	sign := s[:len(s)-len(digits)]
	return k.appendPadded(AppendShort(text, sign), digits, max(width, 0)-len(sign), "0", '>')
}

func (k textKind) padder(align byte) Body {
	return func(_ *Thread, args []any) any {
		s := k.text(args[0])
		width := ToInt(args[1])
		fill := " "
		if Given(args[2]) {
			fill = k.text(args[2])
		}
		return k.wrap(string(k.appendPadded(make([]byte, 0, 2*shortText), s, width, fill, align)))
	}
}

// AppendPadded appends s.ljust(width, fill), or rjust or center, by the alignment of a format spec.
func AppendPadded(text []byte, s string, width int, fill string, align byte) []byte {
	return strKind.appendPadded(text, s, width, fill, align)
}

func (k textKind) appendPadded(text []byte, s string, width int, fill string, align byte) []byte {
	if len(fill) != 1 && k.length(fill) != 1 {
		panic(TypeError.New("The fill character must be exactly one character long"))
	}
	spare := max(max(width, 0)-k.length(s), 0)
	CheckSize(spare, len(fill))
	before := 0
	switch align {
	case '>':
		before = spare
	case '^':
		before = spare/2 + spare&width&1 // As in Python, the odd one goes on the left when the width is odd.
	}
	return appendRepeated(append(appendRepeated(text, fill, before), s...), fill, spare-before)
}

// ExpandTabs is s.expandtabs(size).
func ExpandTabs(s string, size int) string { return strKind.expandTabs(s, size) }

func (k textKind) expandTabs(s string, size int) string {
	if size > math.MaxInt32 || size < math.MinInt32 {
		panic(OverflowError.New("the tab size is too large"))
	}
	var text []byte
	column := 0
	for {
		before, after, found := strings.Cut(s, "\t")
		text = append(text, before...)
		if !found {
			return string(text)
		}
		if lineEnd := strings.LastIndexAny(before, "\n\r"); lineEnd >= 0 {
			column, before = 0, before[lineEnd+1:]
		}
		column += k.length(before)
		if size > 0 {
			text, column = appendRepeated(text, " ", size-column%size), 0
		}
		s = after
	}
}
