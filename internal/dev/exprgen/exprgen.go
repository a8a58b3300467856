// Package exprgen writes random Python expressions, for comparing the two tiers
// with each other and with CPython. They are mostly well typed, so that they get
// far enough to be interesting, and they always end soon.
package exprgen

import (
	"fmt"
	"math/rand/v2"
	"strings"
)

// Type is the type that an expression is meant to have, as it is written in a template.
type Type byte

// The types.
const (
	Int   Type = 'I'
	Float Type = 'F'
	Bool  Type = 'B'
	Str   Type = 'S'
	Ints  Type = 'T' // A tuple of ints.
	Strs  Type = 'W' // A list of strings.
	Loop  Type = 'L' // Anything that yields ints.
	Any   Type = 'A'
)

// Types lists the types that are values worth printing.
var Types = []Type{Int, Int, Float, Bool, Str, Ints, Strs, Any}

// Modules lists what the expressions need imported.
var Modules = []string{"math", "itertools", "functools", "operator", "re", "collections"}

// Globals defines, by name, the tables that the expressions read and the functions that they call.
var Globals = [][2]string{
	{"weights", "[4, -1, 7, 0, 2]"},
	{"grid", "[[1, 2, 3], (0, -4, 5), [7, 7, 9]]"},
	{"points", "[(0.5, 1.0), (-3.0, 4.0)]"},
	{"codes", "{0: 5, 1: -2, 3: 64, 70: 1}"},
	{"members", "{-9, 0, 1, 2, 10}"},
	{"vowels", "set('aeiou')"},
	{"swaps", "str.maketrans({'a': 'A', 'e': None, ' ': '__', 'é': 101})"},
	{"letters", `re.compile(r'\b[a-z]\w*')`},
	{"pair", `re.compile(r'(?P<head>\w)(\d)?')`},
	{"steps", "lambda n, k=0: k if n <= 1 or k > 20 else steps(n // 2 if n % 2 == 0 else 3 * n + 1, k + 1)"},
	{"fib", "lambda n: n if n < 2 else fib(n - 1) + fib(n - 2)"},
	{"both", "lambda acc, x: x if acc is None else (acc and x)"},
	{"place", "lambda t: 1 if len(t) >= 3 else sum(place(t + (c,)) for c in range(3) if c not in t)"},
	{"rebind", "lambda v: (w := v * 2) + w + (v := 1) + v + sum([(w := w + i) for i in range(3)]) + w"},
	{"weave", "lambda n, s, f, t: (s, f, t) if n < 1 else [(w, weave(n - 1, w + s[:2], -f, t[1:] + (n,)), f, s, t)" +
		" for w in s[:2]]"},
	{"swap", "lambda a, b, n: a - b if n < 1 else swap(b, a, n - 1) * 2 + sum(swap(a, i, 0) for i in range(n))"},
	{"flip", "lambda s: s if len(s) < 2 else flip(s[1:]) + s[0]"},
}

var leaves = map[Type][]string{
	Int: {"0", "1", "2", "3", "-1", "7", "10", "64", "-13", "255", "1000003", "4294967296", "9007199254740993",
		"9223372036854775807", "-9223372036854775808", "18446744073709551616"},
	Float: {"0.0", "-0.0", "0.5", "1.0", "-2.5", "1e16", "1e308", "float('inf')"},
	Bool:  {"True", "False"},
	Str: {"''", "'a'", "'12'", "' a b '", "'Été'", "'a,b,,c'", "'level'", "'-7'", "'1.5'",
		"'Straße ΟΔΟΣ'",
		`'one,Two\tthree  4 five_5 six,seven; eight nine ten eleven twelve 13 one,Two a b c d e f g h'`},
	Ints: {"()", "(1,)", "(3, 1, 2)", "(0, 0, 70, -4)"},
	Strs: {"[]", "['b', 'a']", "['10', '9', '']"},
	Loop: {"range(3)", "range(0)", "range(5, -3, -2)", "(2, 4)"},
	Any:  {"None", "[1, 'a']", "{'k': 2}", "(1, 2.0)"},
}

// In a template, $X is an expression of type X. Between « and », %X declares a
// variable of that type for the expressions there, and @ repeats its name. A unary +
// keeps a string of the wrong type from being repeated billions of times.
var templates = map[Type][]string{
	Int: {
		"($I + $I)", "($I - $I)", "(+$I * +$I)", "($I // $I)", "($I % $I)", "($I % 7)", "($I // 10)", "($I % 8)",
		"($I // 4)",
		"($I & $I)", "($I | $I)", "($I ^ $I)", "($I >> $I % 70)", "($I << $I % 70)", "(($I) ** ($I % 5))", "(-$I)",
		"(~$I)",
		"abs($I)", "len($S)", "len($T)", "len($W)", "len(set($T))", "len(set($S))", "int($S)", "int($F)", "round($F)",
		"sum($L)", "min($L)", "max($L)", "max($I, $I)", "min($I, $I, $I)", "$T[$I]", "$T[-1]", "($I if $B else $I)",
		"($I or $I)", "($I and $I)", "($B + $I)", "$S.count($S)", "$S.find($S)", "ord($S)", "math.isqrt($I)",
		"math.gcd($I, $I)",
		"math.floor($F)", "math.prod(+f for f in $L)", "pow($I, $I % 9, $I)", "divmod($I, $I)[$I % 2]", "steps($I)",
		"fib($I % 7)",
		"place($T)", "((+$I * +$I - +$I * 6364136223846793005) % 1000003)",
		"((+$I * 6364136223846793005 + $I) & 4294967295)",
		"((+$I * +$I + 1) % 18446744073709551616)", "($I // 1)", "($I % 4294967311)", "len(«{$I for %I in »$L})",
		"max($L, key=«lambda %I: $I»)", "next(«($I for %I in »$L), $I)",
		"functools.reduce(«lambda %I, %I: $I», $L)", "functools.reduce(«lambda %I, %I: $I», $L, $I)",
		"(«lambda %I: $I»)($I)",
		"functools.reduce(lambda p, _: (p[1], p[0] + p[1]), range($I % 99), (0, $I))[0]", "($I).bit_count()",
		"$T.count($I)", "$T.index($I)", "$W.count($S)", "($I).bit_length()", "len(«[$I for %I in range(3) if $B]»)",
		"((-1) ** ($I % 9))",
		"weights[$I % 5]", "weights[$I]", "grid[$I % 3][$I % 3 - 1]", "codes[$I % 4]", "codes.get($I, 0)",
		"grid[$I % 2].count($I)",
		"len(set($S) ^ set($S))", "sum(«$I for %I in range(-2, 5) if $B»)",
		"sum(«$I for %I in range(3) for %I in range(4)»)",
		"$S.rfind($S)", "$S.index($S)", "len(set($S) & vowels)", "len(set($S) - set($W) | set('ab'))", "len(set($W))",
		`sum(m.end() - m.start($I % 3) for m in re.finditer(r'(\w)(\d)?', $S))`, "pair.search($S).end('head')",
		"len({s[i:i + 2] for s in [$S] for i in range(len(s))})", "collections.Counter($S)[$S]",
		"swap($I, $I, $I % 4)", "len(str(weave($I % 4, $S, $F, $T)))", "rebind($I)", "functools.reduce(operator.xor, $L, 1)",
	},
	Float: {
		"($F + $F)", "($F - $I)", "(+$I * +$F)", "($F / $F)", "($I / $I)", "($F // $F)", "($F % $F)", "(-$F)",
		"abs($F)",
		"math.hypot($F, $I % 999)", "points[$I % 2][$I % 2]", "sum(«$F for %I in range(1, 4) if $B»)", "float($I)",
		"float($S)", "math.sqrt($I)", "(($F) ** 2)", "sum(«$F for %I in »$L)", "max($F, $F)", "min($F, $I)",
		"functools.reduce(«lambda %F, %I: $F», $L, 0)", "($F if $B else $I)",
	},
	Bool: {
		"($I < $I)", "($I == $I)", "($I >= $F)", "($F != $F)", "($I <= $I < $I)", "($S < $S)", "($S == $S)",
		"($T < $T)",
		"($T == $T)", "($W == $W)", "($T == list($T))", "(not $A)", "($B and $B)", "($B or $B)", "($B & $B)",
		"($I in $T)",
		"($I in range($I % 9))", "($I not in {1, 2, 64})", "($S in $S)", "($S in $W)", "($A is None)", "($A == $A)",
		"bool($A)",
		"all(«$B for %I in »$L)", "any(«[$B for %I in »$L])", "$S.startswith($S)", "$S.endswith($S)", "$S.isdigit()",
		"($I in members)", "($I in codes)", "($I not in weights)", "$S.endswith(($S, 'l'))",
		"all(«$B for %I in range(3) if $B»)",
		"(not set($S) & set($S))", "(set($S) - set($S) < set($S) | set($S))", "$S.isalpha()", "(set($S) <= set($S))",
		"(set($S) == set($S))", "(vowels > set($S))", "(set($S) >= vowels & set($S))", "(set($T) == members)",
		"$S.isalnum()", "$S.islower()", "$S.isupper()", "$S.isascii()", "bool(letters.fullmatch($S))",
		"(not re.search('e.*[ ,]T', $S, flags=re.I))",
		"(set($S) != set($S))", "functools.reduce(both, «[$B for %I in »$L])", "($F).is_integer()",
	},
	Str: {
		"($S + $S)", "($S * ($I % 3))", "str($I)", "str($F)", "str($A)", "$S[$I]", "$S[::-1]", "$S[$I:$I]", "$S[$I::2]",
		"$S.lower()", "$S.upper()", "$S.strip()", "$S.replace($S, $S)", "$S.join($W)", "''.join(«$S for %S in »$S)",
		"$W[$I]", "max($W)", "chr($I % 900 + 32)", "bin($I)", "flip($S)", "($S or $S)", "''.join(reversed($S))",
		"(«lambda %I, %F: f'{@}:{@!r:>4}'»)($I, $F)", "('%s' % ($I,))", "$S.title()", "$S.zfill($I % 9)",
		"(«lambda %I: f'{@:05d}'»)($I)",
		"'{} {:>4}|{{{!r:^9}}}'.format($I, $S, $S)", "'{1:.2f}{n:,}{0!s:3}'.format($A, $F, n=$I)", "'{}{}'.format($S)",
		"format($I, '#06x')", "format($F, '8.1%')", "format($S, $S[:2])", "hex($I)", "oct($I)", "repr($S)",
		"($S + $S + $S + $A)", "($S * $B)", "''.join(dict.fromkeys($S))", "$S.encode().decode()",
		"$S.translate(str.maketrans('ae', 'éa', $S))", `re.sub(r'(?<= )(?=[a-f])', '_', $S)`,
		"$S.capitalize()", "$S.swapcase()", "$S.casefold()", "$S.strip($S)", "$S.lstrip('al')", "$S.rstrip($S)",
		"$S.removeprefix($S)", "$S.removesuffix($S)", "$S.ljust($I % 9)", "$S.center($I % 9, $S)", "$S.rjust(7, 'é')",
		"$S.translate(swaps)", "$S.partition($S)[$I % 3]", "'|'.join($S.rpartition($S))", "$S[::-2]",
		"pair.search($S).group($I % 4)", "pair.match($S).group('head')", "letters.search($S).group()",
		"'/'.join(pair.search($S).groups())", `re.sub(r'(\w) ', r'\1\1', $S, count=$I % 3)`, "letters.sub('_', $S)",
		`re.sub(r'\d*', lambda _: $S, $S)`, "letters.sub(lambda m: m[0].upper() + $S, $S, $I % 3)",
	},
	Ints: {
		"($I, $I)", "($I,)", "($T + $T)", "$T[$I:]", "$T[::-1]", "tuple($L)", "tuple(sorted($L))", "divmod($I, $I)",
		"(*$T, $I)", "($T if $B else $T)", "($T * 2)", "functools.reduce(«lambda %T, %I: $T», $L, ())[:9]",
		"max(«($I, $I) for %I in »$L)",
	},
	Strs: {
		"$S.split()", "$S.split($S)", "$S.split(',', 1)", "list($S)", "sorted($S)", "($W + $W)", "[$S, $S]", "$W[1:]",
		"«[$S for %S in »$W]", "list(map(str, $L))",
		"$S.split(maxsplit=$I % 3)", "$S.split(sep=',')", "$S.rsplit($S, $I % 3)", "sorted($W, key=len)",
		"sorted($W, reverse=bool($B))", "sorted($W, key=«lambda %S: $S», reverse=bool($B))", "letters.findall($S)",
		"sorted($W, key=«lambda %S: ($I, $S)»)", `re.findall(r'(\d)?,', $S)`, `re.split(r'[\s,]+', $S)`,
		"letters.split($S, maxsplit=2)", "sorted(set($S))",
	},
	Loop: {
		"range($I % 6)", "range($I % 4, 9, $I % 4 - 1)", "$T", "$T", "«($I for %I in »$L)", "«[$I for %I in »$L]",
		"«($I for %I in range(4) if $B»)", "«[$I for %I in range(3) for %I in range(2) if $B»]",
		"map(«lambda %I: $I», $L)",
		"filter(«lambda %I: $B», $L)", "reversed($T)", "«($I for %I, %I in »enumerate($L))",
		"«[$I for %I, %I in »zip($T, $L)]",
		"«($I for %I, %I in »itertools.combinations($T, 2))", "«($I for %I, %I in »itertools.product($T, range(2)))",
		"itertools.takewhile(«lambda %I: $B», $L)", "«[$I for %I, *_ in »[$T, $T]]", "sorted($L, key=«lambda %I: $I»)",
		"itertools.accumulate($L)", "«($I for %I, %I in »itertools.pairwise($L))", "weights", "grid[$I % 3]",
		"weights[1:]", "weights[$I:$I]", "codes", "codes.values()", "«[$I for %I, %I in »codes.items()]",
		"«($I for %I, %S in »zip(iter($L), $S))", "sorted($L, reverse=bool($B))",
		"[f() for f in «[lambda: $I for %I in »$L]]",
	},
	Any: {
		"$I", "$F", "$B", "$S", "$T", "$W", "list($L)", "($A if $B else $A)", "($A or $A)", "($A, $A)", "[$A, $I]",
		"{$S: $A}", "«{$I: $S for %I in »$L}", "($A + $A)", "$A[$I]", "«[$A for %I in »$L]",
		"dict(zip($W, $T))", "dict(w.split(',') for w in $W)", "dict(«($A for %I in »$L))", "dict(enumerate($S))",
		"pair.findall($S)", "pair.split($S)", "collections.Counter($S).most_common($I % 4)",
		"(lambda l: (lambda p: p[0] is p[1])([l, l]))(list($L))",
	},
}

// Generator writes expressions. The same seed gives the same ones.
type Generator struct {
	random    *rand.Rand
	variables []Variable
	made      int
	effects   bool
}

// Variable is a name that expressions may use.
type Variable struct {
	Name string
	Type Type
}

// New makes a generator.
func New(seed uint64) *Generator { return &Generator{random: rand.New(rand.NewPCG(seed, 0))} }

// Pick chooses one of some choices.
func Pick[T any](g *Generator, choices ...T) T { return choices[g.random.IntN(len(choices))] }

// Expression writes an expression of up to some depth.
func (g *Generator) Expression(typ Type, depth int, variables ...Variable) string {
	outer := len(g.variables)
	g.variables = append(g.variables, variables...)
	defer func() { g.variables = g.variables[:outer] }()
	const wrongTypeOneIn = 40
	if g.random.IntN(wrongTypeOneIn) == 0 {
		typ = Pick(g, Types...)
	}
	if g.effects && depth > 0 && len(effectTemplates[typ]) > 0 && g.random.IntN(4) == 0 {
		return g.fill(Pick(g, effectTemplates[typ]...), depth-1)
	}
	if depth > 0 && g.random.IntN(5) > 0 {
		return g.fill(Pick(g, templates[typ]...), depth-1)
	}
	choices := []string{Pick(g, leaves[typ]...)}
	for _, variable := range g.variables {
		if variable.Type == typ {
			choices = append(choices, variable.Name, variable.Name)
		}
	}
	return "(" + Pick(g, choices...) + ")"
}

func (g *Generator) fill(template string, depth int) string {
	before, rest, scoped := strings.Cut(template, "«")
	if !scoped {
		return g.substitute(template, depth, nil)
	}
	inside, after, _ := strings.Cut(rest, "»")
	var declared []Variable
	for _, typ := range Types {
		for marker := "%" + string(typ); strings.Contains(inside, marker); {
			g.made++
			declared = append(declared, Variable{fmt.Sprint("v", g.made), typ})
			inside = strings.Replace(inside, marker, declared[len(declared)-1].Name, 1)
			inside = strings.Replace(inside, "@", declared[len(declared)-1].Name, 1)
		}
	}
	return g.substitute(before, depth, nil) + g.substitute(inside, depth, declared) + g.substitute(after, depth, nil)
}

func (g *Generator) substitute(template string, depth int, variables []Variable) string {
	pieces := strings.Split(template, "$")
	for i, piece := range pieces[1:] {
		pieces[i+1] = g.Expression(Type(piece[0]), depth, variables...) + piece[1:]
	}
	return strings.Join(pieces, "")
}
