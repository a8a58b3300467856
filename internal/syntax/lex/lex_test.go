package lex

import (
	"slices"
	"testing"

	"marceau/internal/syntax"
)

// The parser's tests cover right input. These cover what a prompt relies on.

func TestTokensOfUnfinishedAndWrongInput(t *testing.T) {
	for _, test := range []struct {
		text       string
		want       []Token
		unfinished bool
	}{
		{`ls a'b c`, []Token{
			{Kind: Bare, Head: true, End: 2, Text: "ls"},
			{Kind: Bare, Start: 3, End: 4, Text: "a"},
			{Kind: SingleQuoted, Joined: true, Start: 4, End: 8, Text: "b c"},
		}, true},
		{`"my pro`, []Token{{Kind: DoubleQuoted, Head: true, End: 7, Text: "my pro"}}, true},
		{"p=(|n: #c\n(n i\\\nf", []Token{
			{Kind: Variable, End: 1, Text: "p"},
			{Kind: Equals, Start: 1, End: 2, Text: "="},
			{Kind: PipelineOpen, Start: 2, End: 4, Text: "(|"},
			{Kind: Param, Start: 4, End: 5, Text: "n"},
			{Kind: Colon, Start: 5, End: 6, Text: ":"},
			{Kind: Comment, Start: 7, End: 9, Text: "#c"},
			{Kind: ExprOpen, Head: true, Start: 10, End: 11, Text: "("},
			{Kind: Name, Start: 11, End: 12, Text: "n"},
			{Kind: Keyword, Start: 13, End: 17, Text: "if"},
		}, true},
		{"(r'ab", []Token{
			{Kind: ExprOpen, Head: true, End: 1, Text: "("},
			{Kind: String, Start: 1, End: 5, Text: "ab"},
		}, false},
		{"a ) b", []Token{{Kind: Bare, Head: true, End: 1, Text: "a"}}, false},
	} {
		got, err := Script(&syntax.Source{Text: test.text})
		if err == nil || err.Unfinished != test.unfinished {
			t.Errorf("%q: got the error %+v, want one with Unfinished %t", test.text, err, test.unfinished)
		}
		if !slices.Equal(got, test.want) {
			t.Errorf("%q:\n got %+v\nwant %+v", test.text, got, test.want)
		}
	}
}
