package session

import (
	"flag"
	"fmt"
	"slices"
	"strings"
	"testing"

	"marceau/internal/dev/exprgen"
	"marceau/internal/syntax"
)

var tierSeeds = flag.Int("seeds", 40, "how many random scripts both tiers must agree on")

// runTier gives everything that a script prints, errors included.
func runTier(t *testing.T, script, kernels string, explain bool) string {
	t.Helper()
	var output strings.Builder
	s := New(Config{
		Stdin: strings.NewReader(""), Stdout: &output, Stderr: &output,
		Dir: t.TempDir(), Environ: []string{kernelsVariable + "=" + kernels}, Explain: explain,
	})
	status := s.RunScript(t.Context(), &syntax.Source{Name: "test", Text: script})
	if err := s.Close(); err != nil || status == StatusSyntaxError {
		t.Fatalf("status %d, %v:\n%s", status, err, &output)
	}
	return output.String()
}

// rowSource is a way to make rows, and the parameters that take them.
type rowSource struct {
	stages, params string
	variables      []exprgen.Variable
}

func variables(types string, names ...string) []exprgen.Variable {
	list := []exprgen.Variable{{Name: "k", Type: exprgen.Int}, {Name: "shared", Type: exprgen.Ints}}
	for i, name := range names {
		list = append(list, exprgen.Variable{Name: name, Type: exprgen.Type(types[i])})
	}
	return list
}

var rowSources = []rowSource{
	{"gen 40 -9", "x", variables("I", "x")},
	{"gen 30 (2 ** 63 - 20)", "x", variables("I", "x")},
	{"gen 40 | (n: (n * 3 - 50, n / 4, str(n * 7)))", "x, y, s", variables("IFS", "x", "y", "s")},
	{"(product(range(-1, 3), repeat=3)) | expand", "*c", variables("T", "c")},
	{"(permutations((5, 0, 70, 1))) | expand", "x, *c", variables("IT", "x", "c")},
	{"(product(('a', '', 'é 1'), (0.5, -3.0), range(5))) | expand", "s, y, x", variables("SFI", "s", "y", "x")},
	{"gen 30 | (n: f'{n} a{n % 3} b'[:n].split())", "*w", variables("W", "w")},
	{"([0, 1, 2, 3] * 7 + [2.5, True, None, 'a', 2 ** 70, (1, 2), 4]) | expand", "x", variables("I", "x")},
	{"(product((False, True), range(-1, 4), (True, False))) | expand", "p, x, q", variables("BIB", "p", "x", "q")},
	{"gen 2 | (n: (n, range(70 * n - 5, 70), 'ab')) | expand 1", "n, x, s", variables("IIS", "n", "x", "s")},
	{"((a, b - 2) for a in range(9) for b in range(a)) | expand", "x, z", variables("II", "x", "z")},
	{"gen 50 | head 45", "x", variables("I", "x")},
	{"gen 45 | (n: (n % 5, n, -n)) | reverse", "*c", variables("T", "c")},
}

// perhapsInLoop gives the same value, often by way of a loop, which makes even a short expression machine code.
func perhapsInLoop(g *exprgen.Generator, expression string) string {
	return fmt.Sprintf(exprgen.Pick(g, "%s", "next(%s for _ in iter('a'))"), expression)
}

func randomCommands(g *exprgen.Generator) string {
	source := exprgen.Pick(g, rowSources...)
	function := func(typ exprgen.Type) string {
		return fmt.Sprintf("(%s: %s)", source.params,
			perhapsInLoop(g, g.Expression(typ, exprgen.Pick(g, 1, 2, 3, 4), source.variables...)))
	}
	mapped := function(exprgen.Pick(g, exprgen.Types...))
	return exprgen.Pick(g,
		source.stages+" | "+mapped,
		source.stages+" | "+mapped,
		source.stages+" | select "+function(exprgen.Bool)+" | "+mapped+" | reverse",
		source.stages+" | select "+function(exprgen.Any)+" | (*row: (pos(), row))",
		source.stages+" | "+function(exprgen.Ints)+" | red . +",
		source.stages+" | "+function(exprgen.Pick(g, exprgen.Int, exprgen.Float))+" | red "+
			exprgen.Pick(g, "+", "max", "min"),
		fmt.Sprintf("%s | %s | red (h, v: %s if h is not None and len(str(h)) < 99 else v)", source.stages,
			function(exprgen.Pick(g, exprgen.Int, exprgen.Float)),
			g.Expression(exprgen.Pick(g, exprgen.Int, exprgen.Float, exprgen.Ints), 2, variables("II", "h", "v")...)),
		source.stages+" | "+function(exprgen.Loop)+" | expand",
		// A global that is rebound between runs, and a list that changes during one.
		"f = "+mapped+"\n"+source.stages+" | map f\nk = (k + 0.5)\n"+source.stages+" | map f\nk = (3)",
		"shared = ([1])\n"+source.stages+" | "+mapped+
			" | (*row: (shared.append(pos()), shared.pop(0), row))\nshared = ((1, 2))",
		source.stages+" | "+mapped+" | (*row: (weights.reverse(), codes.update({2: pos()}), row))",
		"("+g.Expression(exprgen.Any, 4, variables("")...)+")",
	)
}

// effectCommands changes values in place, prints and raises, and then shows what has become of the values.
func effectCommands(g *exprgen.Generator) string {
	source := exprgen.Pick(g, rowSources...)
	expression := func(typ exprgen.Type) string {
		return g.Expression(typ, exprgen.Pick(g, 1, 2, 3, 4), source.variables...)
	}
	body := perhapsInLoop(g, expression(exprgen.Pick(g, exprgen.Types...)))
	// The call of pos() makes the whole function exact code, wherever its other effects are.
	function := fmt.Sprintf(exprgen.Pick(g, "(%s: %s)", "(%s: (pos(), %s))"), source.params, body)
	return "_ = (random.seed(1))\n" + exprgen.Pick(g,
		source.stages+" | "+function,
		source.stages+" | "+function+" | head 33",
		fmt.Sprintf("%s | select (%s: %s) | %s", source.stages, source.params, expression(exprgen.Bool), function),
		"gen 3 | args (| k: "+source.stages+" | "+function+" |)",
		"([log.append(k) or "+g.Expression(exprgen.Any, 4, variables("")...)+" for k in range(3)])",
	) + "\n" + exprgen.State
}

// drawingCommands sends random numbers to a stage that blocks, through steps that may fail or draw more.
func drawingCommands(g *exprgen.Generator) string {
	x := variables("I", "x")
	draw := func() string {
		return exprgen.Pick(g, "random.randrange(1, 99)", "random.randint(0, x % 400)", "random.randrange(x % 300)",
			"int(random.gauss(0, 99))", "random.choice(weights)", "len(random.choice(grid))",
			"sum(v * random.getrandbits(3) for v in [random.getrandbits(5) for _ in range(3)])",
			"random.getrandbits(62) * (x % 500 // 498 * 9 + 1)")
	}
	stages := []string{"gen 1500", exprgen.Pick(g, "(x: "+draw()+")", "select (x: "+draw()+" % 3)",
		"(x: 'ab' * (9000 + "+draw()+" % 9)) | (text: len(text))")}
	for range exprgen.Pick(g, 0, 1, 2) {
		stages = append(stages, exprgen.Pick(g, "(x: "+g.Expression(exprgen.Int, 1, x...)+")", "select (x: x % 5)",
			"(x: 900 // (x % 97))", "(x: x if x % 211 else "+draw()+")", "(x: x if x % 89 else 'a')",
			"(x: (x, x + 1)) | expand", "head 700"))
	}
	last := exprgen.Pick(g, "red +", "red max", "(x: (x % 3, x)) | red . +", "sort | tail 2", "tail 2",
		"red (h, v: v if h is None else (h * 3 + v) % 1009 + (v % 401 == 0 and random.getrandbits(4)))")
	return "_ = (random.seed(1))\n" + strings.Join(stages, " | ") + " | " + last + "\n" + exprgen.State
}

// reuseCommands runs the same code with captured values that differ, in type too.
func reuseCommands(g *exprgen.Generator) string {
	source := exprgen.Pick(g, rowSources...)
	body := g.Expression(exprgen.Pick(g, exprgen.Types...), exprgen.Pick(g, 2, 3), source.variables...)
	return fmt.Sprintf(
		"([3, 4, 4, -1, 2 ** 70, 2.5, None, 3]) | expand | args (| k: %s | %s (%s: (k, %s)[k == 3] or k * 2) |)",
		source.stages, exprgen.Pick(g, "map", "select"), source.params, body)
}

func TestTiersAgree(t *testing.T) {
	agree(t, 25, exprgen.New, randomCommands)
}

func TestTiersAgreeOnEffects(t *testing.T) {
	agree(t, 15, func(seed uint64) *exprgen.Generator { return exprgen.New(seed).WithEffects() }, effectCommands)
}

func TestTiersAgreeOnDraws(t *testing.T) {
	agree(t, 3, exprgen.New, drawingCommands)
}

func TestTiersAgreeOnReuse(t *testing.T) {
	agree(t, 3, exprgen.New, reuseCommands)
}

// preambleFor defines what some commands may use.
func preambleFor(commands string) string {
	preamble := "k = (3)\nshared = ((1, 2))\n"
	modules := exprgen.Modules
	globals := exprgen.Globals
	if strings.Contains(commands, exprgen.State) {
		modules, globals = slices.Concat(modules, exprgen.EffectModules), slices.Concat(globals, exprgen.EffectGlobals)
	}
	for _, module := range modules {
		preamble += "import " + module + "\n"
	}
	for _, global := range globals {
		if strings.Contains(commands, global[0]) {
			preamble += fmt.Sprintf("%s = (lambda: %s)\n", global[0], global[1])
		}
	}
	return preamble
}

// agree runs so many scripts for each seed with kernels and without.
func agree(t *testing.T, scripts int, start func(seed uint64) *exprgen.Generator,
	write func(*exprgen.Generator) string) {
	t.Helper()
	for seed := range *tierSeeds {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			t.Parallel()
			g := start(uint64(seed))
			for range scripts {
				commands := write(g)
				preamble := preambleFor(commands)
				want, got := runTier(t, preamble+commands, "off", false), runTier(t, preamble+commands, "on", true)
				if strings.Contains(got, "compiling it failed") || strings.Contains(got, "a bug in marceau") {
					t.Fatalf("%s\n%s", commands, got)
				}
				for _, kernels := range []string{"on", "closures"} {
					if got := runTier(t, preamble+commands, kernels, false); got != want {
						t.Fatalf("%s\nwith kernels %s, %s", commands, kernels, firstDifference(want, got))
					}
				}
			}
		})
	}
}

func firstDifference(want, got string) string {
	wanted, gotten := strings.Split(want, "\n"), strings.Split(got, "\n")
	i := 0
	for i < min(len(wanted), len(gotten))-1 && wanted[i] == gotten[i] {
		i++
	}
	return fmt.Sprintf("line %d:\ntier 1: %s\nkernel: %s", i+1, wanted[i], gotten[i])
}
