package parser

import "testing"

var expressionTrees = []struct{ text, tree string }{
	// Operators.
	{"a - b - c * d", "(- (- a b) (* c d))"},
	{"a | b ^ c & d << e + f @ g", "(| a (^ b (& c (<< d (+ e (@ f g))))))"},
	{"a ** b ** -c * d", "(* (** a (** b (unary - c))) d)"},
	{"a * b ** c // ~d", "(// (* a (** b c)) (unary ~ d))"},
	{"-2 ** 2, (-2) ** 2, 2 ** -1, -1.5, -True", "(tuple (unary - (** 2 2)) (** -2 2) (** 2 -1) -1.5f (unary - true))"},
	{"not a == b or c and not d", "(or (not (== a b)) (and c (not d)))"},
	{"a < b is not c not in d", "(<,is not,not in a b c d)"},
	{"(a < b) < c", "(< (< a b) c)"},
	{"a if b else c if d else e", "(conditional b a (conditional d c e))"},
	{"1if x else 2", "(conditional x 1 2)"},

	// Atoms.
	{"None, ..., größe,", "(tuple <nil> Ellipsis größe)"},
	{"0x_fF, 0o17, 0B11, 1_000, 0_0", "(tuple 255 15 3 1000 0)"},
	{"1., .5, 1e3, 1_0.0_1E-1, 007.5, 09e0, 1e999", "(tuple 1f 0.5f 1000f 1.001f 7.5f 9f +Inff)"},
	{"9223372036854775808, -9223372036854775808", "(tuple 9223372036854775808big -9223372036854775808)"},
	{"1..real", "(.real 1f)"},
	{`'a' "b" u'''c'd''' r'\n\''`, `"abc'd\\n\\'"`},
	{`'\n\x41\101\0\u00e9\U0001F600\xe9\q\udcff'`, `"\nAA\x00é😀é\\q\xff"`},
	{`b'\xff\777\u1' Rb'\x'`, `b"\xff\xff\\u1\\x"`},

	// F-strings.
	{`f'{{a}}' 'b'`, `"{a}b"`},
	{`'a' f'b{c!r:>{w}.{p}}\n' 'd'`, `(fstring "ab" (field!r c (fstring ">" (field w) "." (field p))) "\nd")`},
	{`f'{a = }{b=:3}{c==d}{e!=f}'`,
		`(fstring "a = " (field!r a) "b=" (field b (fstring "3")) (field (== c d)) (field (!= e f)))`},
	{`f'{d["k:}"]}{a,}{x:=5}{(x:=5)}'`,
		`(fstring (field (index d "k:}")) (field (tuple a)) (field x (fstring "=5")) (field (x:= 5)))`},
	{`rf'\d{f"{x}"}' f'\{y:#x}'`, `(fstring "\\d" (field (fstring (field x))) "\\" (field y (fstring "#x")))`},

	// Collections, calls and subscripts.
	{"(), (a,), [], [*a, b,], {}, {a}, {a: b, **c}",
		"(tuple (tuple) (tuple a) (list) (list (starred a) b) (dict) (set a) (dict a:b _:c))"},
	{"[x for x, *y in a if b if c for [z] in d]", "(list x (for (tuple x (starred y)) a b c) (for (list z) d))"},
	{"{k: v for k, in a}, {y := k for k in a}", "(tuple (dict k:v (for (tuple k) a)) (set (y:= k) (for k a)))"},
	{"[lambda: (x := 1) for x in a]", "(list <: (x:= 1)> (for x a))"},
	{"f(a, k=1, *b or c, **d,)", "(f call a (starred (or b c)) k=1 =d)"},
	{"sum(x for x in a).b", "(.b (sum call (gen x (for x a))))"},
	{"a[:, 1:, ::-1][*b][c := 1]",
		"(index (index (index a (tuple (slice _ _ _) (slice 1 _ _) (slice _ _ -1))) (tuple (starred b))) (c:= 1))"},
	{"lambda a, /, b=1, *c, d, e=2, **f: 0", "</a,b=1,*c,kw d,kw e=2,**f: 0>"},
	{"lambda *, a=lambda: 1: a", "<kw a=<: 1>: a>"},
	{" a + # why\n b\n", "(+ a b)"},
}

func TestExpressions(t *testing.T) {
	for _, test := range expressionTrees {
		e, err := ParseExpression(source(test.text))
		if err != nil {
			t.Errorf("%s: %v", test.text, err)
		} else if got := showExpr(e); got != test.tree {
			t.Errorf("%s:\n got %s\nwant %s", test.text, got, test.tree)
		}
	}
}
