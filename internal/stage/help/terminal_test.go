package help

import (
	"testing"

	"marceau/internal/types/color"
)

func TestText(t *testing.T) {
	page := &Page{Title: "t\x1b", blocks: []block{
		paragraph("run `a b` or 日本語 now"),
		definitions{{"x", "one two three"}, {"a-long-term", "four"}},
	}}
	scheme := color.NewScheme()
	code := func(text string) string { return scheme.Paint(color.HelpReference, text) }
	for name, test := range map[string]struct {
		style Style
		want  string
	}{
		"plain text keeps its backquotes": {Style{Width: 13},
			`t\x1b` + "\n\nrun `a b` or\n日本語 now\n\n  x  one two\n     three\n  a-long-term\n     four"},
		"colour takes no room": {Style{Width: 10, Colors: scheme},
			scheme.Paint(color.HelpName, `t\x1b`) + "\n\nrun " + code("a") + " " + code("b") + " or\n日本語 now\n\n  " +
				code("x") + "  one\n     two\n     three\n  " + code("a-long-term") + "\n     four"},
	} {
		if got := page.Text(test.style); got != test.want {
			t.Errorf("%s:\n got: %q\nwant: %q", name, got, test.want)
		}
	}
}
