package syntax

import (
	"strings"
	"testing"
)

// The results are those of bash.
func TestExpandBraces(t *testing.T) {
	for written, want := range map[string]string{
		"x/{a,b}":        "x/a x/b",
		"f{,.bak}":       "f f.bak",
		"{a,b}{1,2}":     "a1 a2 b1 b2",
		"{a,{b,c}d}e":    "ae bde cde",
		"{{a,b}}":        "{a} {b}",
		"{x{a,b}":        "{xa {xb",
		"{3..1}":         "3 2 1",
		"{08..12..2}":    "08 10 12",
		"{-1..1}":        "-1 0 1",
		"{a..e..2}":      "a c e",
		"${A}{1,2}":      "${A}1 ${A}2",
		"{} {a} {1..b},": "{} {a} {1..b},",
	} {
		words, _ := (&Word{Parts: []Part{{Text: written}}}).ExpandBraces()
		var got []string
		for _, word := range words {
			text, _ := word.Literal()
			got = append(got, text)
		}
		if strings.Join(got, " ") != want {
			t.Errorf("%s gives %q, want %s", written, got, want)
		}
	}
}

func TestTooManyBraceWords(t *testing.T) {
	for _, written := range []string{"{-999999999999999999..999999999999999999}", "{1..1000}{1..1000}"} {
		if _, ok := (&Word{Parts: []Part{{Text: written}}}).ExpandBraces(); ok {
			t.Errorf("%s was expanded", written)
		}
	}
}
