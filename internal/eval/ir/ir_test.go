package ir_test

import (
	"testing"

	"marceau/builtins"
	"marceau/internal/eval/engine"
	"marceau/internal/eval/ir"
	"marceau/internal/eval/primitive"
	"marceau/internal/syntax"
	"marceau/internal/value"
	"marceau/parser"
)

type library struct{ *value.Module }

func (l library) Predefined(name string) (any, bool) { return l.Field(name) }
func (library) Advise(string) string                 { return "" }

// compile compiles a map of ints, in a namespace where total is another name for sum.
func compile(t *testing.T, text string, exact bool) (*ir.Program, *ir.Refusal) {
	t.Helper()
	e, err := parser.ParseExpression(&syntax.Source{Name: "test", Text: "lambda " + text})
	if err != nil {
		t.Fatal(err)
	}
	globals := engine.NewGlobals(library{builtins.Modules()[value.BuiltinsModule]()}, value.NewInterpreterLock())
	sum, _ := globals.Get("sum")
	globals.Set("total", sum)
	f := globals.Scope().Function(e.(*syntax.Lambda))
	options := ir.Options{Environment: ir.EnvironmentOf(f), Feedback: &ir.Feedback{}, Exact: exact}
	return ir.CompileMap(f, ir.Row{Types: []primitive.Type{primitive.Int}}, options)
}

func TestNothingIsBoxedThatNeedNotBe(t *testing.T) {
	for _, text := range []string{
		"x: total(a * b for a, b in zip(range(x), range(9, 0, -1)))",
		"x: (lambda a, *rest, scale: a + rest[1] * scale)(x, 1, 2, scale=3)",
		"x: max(((i, x % (i + 1)) for i in map(abs, range(5))), key=lambda pair: pair[1])[0]",
		"x: o(a=x, b=[x, 2]).b[0]",
		"x: len([d for d in str(x) if (n := int(d)) > 2 and n < 7])",
	} {
		program, refusal := compile(t, text, false)
		if refusal != nil {
			t.Fatalf("%s: %v", text, refusal)
		}
		// The call that raises for an empty iterable is boxed, and has constant arguments.
		program.Body.Walk(func(in *ir.Instr) {
			if in.Type == primitive.Boxed && len(in.Args) > 0 && in.Args[0].Op != ir.Const {
				t.Errorf("%s boxes %s", text, in.Site.Span.Text())
			}
		})
	}
}

func TestOnlyExactCodeHasEffects(t *testing.T) {
	for _, text := range []string{"x: print(x)", "x: [].append(x)"} {
		if _, refusal := compile(t, text, false); refusal == nil {
			t.Errorf("%s was compiled to speculate", text)
		}
		if _, refusal := compile(t, text, true); refusal != nil {
			t.Errorf("%s: %v", text, refusal)
		}
	}
}

func TestOnlySpeculativeCodeCountsOnSumsFitting(t *testing.T) {
	for exact, want := range map[bool]primitive.Type{false: primitive.Int, true: primitive.Boxed} {
		if program, _ := compile(t, "x: x + 1", exact); program.Result.Types[0] != want {
			t.Errorf("the sum is %v where exact is %t", program.Result.Types[0], exact)
		}
	}
}
