package parser

import (
	"errors"
	"strings"
	"testing"

	"marceau/internal/syntax"
)

// In these texts « and » mark the culprit.

var wrongInput = []struct{ text, message string }{
	{"a | «|» b", "expected a command"},
	{"«;» a", "expected a command"},
	{"a | «>» f", "expected a command"},
	{"a «)»", "closes nothing"},
	{"a «|)»", "closes nothing"},
	{"a (| b «)»", "expected |)"},
	{"a (| «|)»", "cannot be empty"},
	{"a (| n, «n»: b |)", "duplicate parameter n"},
	{"«(|» a |)", "cannot be a stage"},
	{"x = ( «|» a |)", "without a space"},
	{"x «=»\n1", "expected a value"},
	{"x = a «b»", "one value"},
	{"x = gen «|» b", "one value"},
	{"«a.b» = 1", "cannot assign"},
	{"«=» 1", "name must come"},
	{"x=1 «(2)»", "followed by a program"},
	{"a «>»", "file's name"},
	{"a «>$» | b", "variable's name"},
	{"a > f «|» b", "ends the pipeline"},
	{"cat x | «<» y", "NAME < COMMAND"},
	{"v <$ «|» a", "no | is needed"},
	{"«^»", "program's name"},
	{"(1) «(»2", "takes no arguments"},
	{"gen(3) «5»", "put a space"},
	{"«(n: f(n))»x", "part of a word"},
	{"p = (|\n  a = 1\n  «(»a)\n|)", "end that with ;"},
	{"p = (| «n» = (8): gen (n) |)", "no spaces around ="},
	{"echo $(«)»", "cannot be empty"},
	{"p = (|\n  a = 1\n  «b» = 2\n|)", "end the line above with ;"},
	{"p = (|\n  a;\n  b\n  «c»\n|)", "end the line above with ;"},
	{"gen «–»p 3", "typographic dash"},
	{"x = «“»a b”", "typographic quote"},
	{"a --b=«‘»c’", "typographic quote"},
	{"(«‘»a’)", "typographic quote"},
	{"(1 «−» 2)", "typographic dash"},
	{"(«'»a’)", "typographic quote"},

	{"(«)»", "expected an expression"},
	{"(a + «*» b", "expected an expression"},
	{"(a «b»)", "expected an operator"},
	{"([a«)»", "expected ]"},
	{"(a if b«)»", `expected "else"`},
	{"(a == «not» b)", "expected an expression"},
	{"(a «&&» b)", `"and"`},
	{"(a «?» b)", "invalid character"},
	{"(s, w«=»6: s)", "lambda"},
	{"(«*a»)", "starred"},
	{"(a.b «:=» 1)", "plain name"},
	{"(«1j»)", "complex numbers are not supported"},
	{"(«yield» 1)", "yield is not supported"},
	{"(«await» x)", "await is not supported"},
	{"(«import» os)", "statements are not supported"},
	{"(«012»)", "leading zeros"},
	{"(«1__0»)", "invalid decimal"},
	{"(«0b12»)", "invalid binary"},
	{"(«0x»)", "invalid hexadecimal"},
	{"(«'»a\n')", "never closed"},
	{`('«\x4»')`, "2 hexadecimal digits"},
	{`('«\U00110000»')`, "no character"},
	{`('«\ud800»')`, "surrogates"},
	{`('«\N{DASH}»')`, "no character is named"},
	{"(b'«é»')", "ASCII"},
	{"('a' «b'b'»)", "cannot be joined"},
	{"(f'«{»a')", "never closed"},
	{"(f'{d«[»'k']}')", "other quotes"},
	{"(f'a«}»')", "single }"},
	{"(f'{«}»')", "expected an expression"},
	{"(f'{a«!x»}')", "conversion"},
	{"(a, «a»: 1)", "duplicate parameter"},
	{"(lambda a=1, «b»: 1)", "without a default"},
	{"(lambda «*»: 1)", "bare *"},
	{"(*a, «*»b: 1)", "only once"},
	{"(lambda **a, «b»: 1)", "follow the **"},
	{"(lambda «/»: 1)", "after a parameter"},
	{"(lambda *a«=»1: 1)", "cannot have a default"},
	{"(f(a=1, «b»))", "positional argument follows"},
	{"(f(a=1, «a»=2))", "duplicate keyword"},
	{"(f(**a, «*»b))", "cannot follow"},
	{"(f(«x for x in a», 1))", "only argument"},
	{"([«a, b» for a in c])", "needs parentheses"},
	{"([«*a» for a in b])", "comprehension"},
	{"({**«a» for a in b})", "comprehension"},
	{"([1 for «f()» in b])", "target"},
	{"([1 for «a.b» in c])", "not supported"},
	{"([1 for *a, «*b» in c])", "only one"},
	{"([[(«i» := 1) for j in a] for i in b])", "loop variable i"},
	{"([1 for i in («j := a»)])", "iterable"},
}

var unfinishedInput = []string{
	"a «|»", "a «&&»", "a «||» # why", "a «\\»", "a «\\» \n", "# a «\\»", "x = «\\»", "('a«\\»",
	"a «'»b", `a «"»b\"`, "(«'''»a", "a «(|»", "p = «(|» n: a | b", "a (| b «(»1 +",
	"«(»", "«(»a, b", "«(»*a", "(f«(»a=1, b", "«(»a not", "«(»lambda *,", "«(»1 # )", "a «$(»b",
}

func unmark(marked string) (text string, start, end int) {
	before, rest, _ := strings.Cut(marked, "«")
	culprit, after, _ := strings.Cut(rest, "»")
	return before + culprit + after, len(before), len(before) + len(culprit)
}

func syntaxError(t *testing.T, text string) *syntax.Error {
	t.Helper()
	var failure *syntax.Error
	if _, err := Parse(source(text)); !errors.As(err, &failure) {
		t.Errorf("%.60q: got %v, want a syntax error", text, err)
		return &syntax.Error{Span: syntax.Span{Source: source(text)}}
	}
	return failure
}

func checkError(t *testing.T, marked, message string, unfinished bool) {
	t.Helper()
	text, start, end := unmark(marked)
	err := syntaxError(t, text)
	if err.Start != start || err.End != end || !strings.Contains(err.Message, message) || err.Unfinished != unfinished {
		t.Errorf("%q: got %v, at %q, unfinished: %t", marked, err, err.Text(), err.Unfinished)
	}
}

func TestWrongInput(t *testing.T) {
	for _, test := range wrongInput {
		checkError(t, test.text, test.message, false)
	}
}

func TestUnfinishedInput(t *testing.T) {
	for _, marked := range unfinishedInput {
		checkError(t, marked, "", true)
		checkError(t, marked+"\n", "", true)
	}
}

func TestLimits(t *testing.T) {
	for _, test := range []struct {
		prefix, open, middle, close, suffix string
		allowed                             int
		message                             string
	}{
		{"", "(", "1", ")", "", 200, "nested more than 200"},
		{"", "a (| ", "b", " |)", "", 200, "nested more than 200"},
		{"(", "1+", "1", "", ")", 4999, "5000 operations"},
		{"(", "", "a", ".b", ")", 4999, "5000 operations"},
		{"(", "not ", "a", "", ")", 4999, "5000 operations"},
		{"(", "a**", "a", "", ")", 4999, "5000 operations"},
		{"(", "a if b else ", "c", "", ")", 4999, "5000 operations"},
		{"(:", "lambda:", "c", "", ")", 4999, "5000 operations"},
		{"(a", " for a in b", "", "", ")", 199, "too many loops"},
	} {
		text := func(n int) string {
			return test.prefix + strings.Repeat(test.open, n) + test.middle + strings.Repeat(test.close, n) +
				test.suffix
		}
		if _, err := Parse(source(text(test.allowed))); err != nil {
			t.Errorf("%s: %v", text(2), err)
		}
		for _, n := range []int{test.allowed + 1, 20_000} {
			if err := syntaxError(t, text(n)); !strings.Contains(err.Message, test.message) || err.Unfinished {
				t.Errorf("%s, %d times: %v", text(2), n, err)
			}
		}
	}
}
