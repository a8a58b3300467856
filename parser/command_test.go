package parser

import (
	"strings"
	"testing"

	"marceau/internal/syntax"
)

func source(text string) *syntax.Source { return &syntax.Source{Name: "test", Text: text} }

var commandTrees = []struct{ text, tree string }{
	{"", ""},
	{"#!/usr/bin/env marceau\n\n  # one\n# two\ngen 3 # (three\n\n", "{gen 3}"},
	{"gen 3|(n: n)|head -1", "{gen 3 | %map <n: n> | head -1}"},
	{"a; b && c || d & e &\nf;", "{a}; {b} && {c} || {d} &; {e} &; {f}"},
	{"a | # why\n\n # more\n b &&\n c ||\n d", "{a | b} && {c} || {d}"},
	{"!3", "{!3}"},

	// Assignments and settings.
	{"name = box", "name := box"},
	{"floors=12 # high", "floors := 12"},
	{"a= b=c; my-list =(1)", "a := b=c; my-list := <: 1>"},
	{"p=(|a,b:gen (a)|)", "p := {a,b: gen <: a>}"},
	{"x=1 && y=(n: n)", "x := 1 && y := <n: n>"},
	{"NOTE=kept B=(n) sh -c x 2> log", "{env[NOTE kept] env[B <: n>] sh -c x err[log]}"},
	{"a | LC_ALL=C ^sort", "{a | env[LC_ALL C] ^sort}"},
	{"echo ==== a = b", "{echo ==== a = b}"},
	{"./run=fast", "{./run=fast}"},

	// Words.
	{"echo a,b:c=d me@host no#1 wow! [$NOT_SET] ^ @", "{echo a,b:c=d me@host no#1 wow! [$NOT_SET] ^ @}"},
	{`echo a'b c'\ "d\t\\\"" ''`, `{echo a·'b c'·esc[ ]·"d\t\"" ''}`},
	{`echo "a\$b"c`, `{echo "a"·sh[\$]·"b"·c}`},
	{"echo 'a\nb'", "{echo 'a\nb'}"},
	{"echo it’s – fine", "{echo it’s – fine}"},
	{`red & \| ^ * &|a`, "{red & esc[|] ^ * & | a}"},
	{"squish & && red + > f &", "{squish &} && {red + | %write f} &"},
	{"^red &", "{^red} &"},

	// Expressions in words.
	{"gen(3)", "{%map gen·<: 3>}"},
	{"ls (top)/*.md (y)(y)", "{ls <: top>·/*.md <: y>·<: y>}"},
	{"id(y:06d)", `{%map id·<: (field y (fstring "06d"))>}`},
	{"(y!r:>{w}).txt", `{%map <: (field!r y (fstring ">" (field w)))>·.txt}`},
	{"a (n:#x)h x(d:%d (%a))", `{a <: (field n (fstring "#x"))>·h x·<: (field d (fstring "%d (%a)"))>}`},
	{"a x(s[1:]) x(lambda: 1) x(a != b)", "{a x·<: (index s (slice 1 _ _))> x·<: 1> x·<: (!= a b)>}"},
	{"(s: s + ')x')", `{%map <s: (+ s ")x")>}`},
	{"echo $(date)", "{echo <: ${{date}}> or <: date>}"},
	{"echo a$(cat b c)d", "{echo a·<: ${{cat b c}}>·d}"},
	{"echo $(f(k=1))", "{echo $·<: (f call k=1)>}"},
	{`echo $('a\'')`, `{echo $·<: "a'">}`},
	{"p = (| a; b && c; |)", "p := {{a}; {b} && {c}}"},
	{"p = (| a, b=(1), c=x:y, *d: e = f |)", "p := {a,b=<: 1>,c=x:y,*d: e := f}"},
	{"p = (| a=(1),b=x,c: d |)", "p := {a=<: 1>,b=x,c: d}"},
	{"p = (| PATH=/a:/b make |)", "p := {env[PATH /a:/b] make}"},
	{"echo (*xs) (*xs: 1)", "{echo *xs <*xs: 1>}"},
	{"echo (sum((| gen 5 |)))", "{echo <: (sum call {gen 5})>}"},
	{"put a=(r: r.b)", "{put a=·<r: (.b r)>}"},
	{"^(tool) -v", "{^<: tool> -v}"},
	{"case(| a |)(n: n)(| b |)", "{case {a} <n: n> {b}}"},

	// Parameter lists.
	{"a (: 1) (lambda: 1) ( n : n ) (lambda a, *b: a)", "{a <: 1> <: 1> <n: n> <a,*b: a>}"},
	{"(lambda: lambda n: -n)", "{%map <: <n: (unary - n)>>}"},
	{"(lambda s, w=6: s)", "{%map <: <s,w=6: s>>}"},
	{"a (n: n, 1) (c for c in s) (*a, b) (y := 1)",
		"{a <n: (tuple n 1)> <: (gen c (for c s))> <: (tuple (starred a) b)> <: (y:= 1)>}"},
	{"(x: # why)not\n x)", "{%map <x: x>}"},

	// Arrows.
	{"v <$", "{%load v}"},
	{"a <$ >$ b", "{%load a | %store b}"},
	{"(f).txt<(s: s)|b>>g", "{%read <: f>·.txt | %map <s: s> | b | %write+ g}"},
	{"a (| >>$ v |)", "{a {%store+ v}}"},
	{"> F", "{%write F}"},
	{"a 2>>e b 2>&1 > f 2>&1", "{a b err+[e] err[&1] | %write f err[&1]}"},
	{"gen 12> f; gen 2 > f; gen 2>$ v", "{gen 12 | %write f}; {gen 2 | %write f}; {gen 2 | %store v}"},
	{"@cluster (| ls |)", "{%remote cluster {ls}}"},

	// Continuation and pasted text.
	{"gen 4 \\\n\n  | a\\\nb", "{gen 4 | ab}"},
	{"a # off \\\n | b\nc", "{a}; {c}"},
	{"(1\\\n2 + 'a\\\nb')", `{%map <: (+ 12 "ab")>}`},
	{"p = (| n:\n a |\n b # c\n|)\nq", "p := {n: a | b}; {q}"},
	{"\ufeffa\u00a01 \\\u00a0 \r\n b\r\n(\u20031 + '\u00a0')\r\n", `{a 1 b}; {%map <: (+ 1 "\u00a0")>}`},
}

func TestCommands(t *testing.T) {
	for _, test := range commandTrees {
		script, err := Parse(source(test.text))
		if err != nil {
			t.Errorf("%q: %v", test.text, err)
		} else if got := showScript(script); got != test.tree {
			t.Errorf("%q:\n got %s\nwant %s", test.text, got, test.tree)
		}
	}
}

func TestSpansIndexTheOriginalText(t *testing.T) {
	script, err := Parse(source("a \\\r\n (| b\\\nc |)\\\n (x: (x) + \\\n 1) > f &"))
	if err != nil {
		t.Fatal(err)
	}
	stages := script.Chains[0].Links[0].Command.(*syntax.Pipeline).Stages
	for want, node := range map[string]syntax.Node{
		"a":            stages[0].Name,
		"(| b\\\nc |)": stages[0].Args[0],
		"(x) + \\\n 1": stages[0].Args[1].(*syntax.Lambda).Body,
		"> f":          stages[1],
		">":            stages[1].Name,
	} {
		if got := node.Where().Text(); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func BenchmarkBuildGrammar(b *testing.B) {
	for b.Loop() {
		borrowGrammar()
	}
}

func BenchmarkLongScript(b *testing.B) {
	script := source(strings.Repeat(
		"gen 10 5 | select (n: n % 2 == 0 and n > 3) | map (n: (n, f'{n:03}')) > out.txt\n", 1000))
	for b.Loop() {
		if _, err := Parse(script); err != nil {
			b.Fatal(err)
		}
	}
}
