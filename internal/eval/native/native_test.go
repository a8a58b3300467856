package native_test

import (
	"fmt"
	"regexp"
	"runtime"
	"strings"
	"testing"

	"marceau/builtins"
	"marceau/internal/eval/engine"
	"marceau/internal/eval/kernel"
	"marceau/internal/syntax"
	"marceau/internal/value"
	"marceau/parser"
)

type library struct{ *value.Module }

func (l library) Predefined(name string) (any, bool) { return l.Field(name) }
func (library) Advise(string) string                 { return "" }

// tier is a namespace in which functions run on the VM alone, or else as machine code.
type tier struct {
	*testing.T
	globals *engine.Globals
	thread  *value.Thread
}

func newTier(t *testing.T, compiled bool) tier {
	lock := value.NewInterpreterLock()
	globals := engine.NewGlobals(library{builtins.Modules()[value.BuiltinsModule]()}, lock)
	globals.Set("math", builtins.Modules()["math"]())
	if compiled {
		globals.Specialise, globals.MachineCode = kernel.Specialise, true
	}
	return tier{t, globals, value.NewThread(t.Context(), nil, lock, &value.Control{})}
}

func (r tier) function(text string) *engine.Function {
	r.Helper()
	e, err := parser.ParseExpression(&syntax.Source{Name: "test", Text: "lambda " + text})
	if err != nil {
		r.Fatal(err)
	}
	return r.globals.Scope().Function(e.(*syntax.Lambda))
}

func (r tier) evaluate(text string) any { return value.Call(r.thread, r.function(": "+text)) }

// outcome is the repr of a result, or the exception.
func (r tier) outcome(f *engine.Function, args ...any) (shown string) {
	if err := r.thread.Try(func() { shown = value.Repr(value.Call(r.thread, f, args...)) }); err != nil {
		return err.Error()
	}
	return shown
}

// The operands, by type. They lie on each side of the limits that machine code checks.
var (
	ints = []string{"0", "1", "-1", "2", "-3", "7", "63", "64", "-1025", "1047551", "1047552", "2147483648",
		"3037000500", "9007199254740993", "9223372036854775807", "-9223372036854775807 - 1"}
	floats = []string{"0.0", "-0.0", "1.5", "-2.0", "9007199254740992.0", "1e200", "float('inf')", "float('nan')"}
	strs   = []string{"''", "'a'", "'b'", "'é'", "'abc'", "'abd'", "'aéc'", "'a' * 17"}
	others = []string{"None", "True", "False", "2 ** 64", "[]", "[5, 'a', 2.5]", "(1, 2)", "{1: 2}", "{0}"}
)

var expressions = []string{
	"x + y", "x - y", "x * y", "x / y", "x // y", "x % y", "x & y", "x | y", "x ^ y", "x >> y",
	"x << y if not isinstance(y, int) or y < 99 else 0", "x ** 2", "(x + y) * (x - y) + 1", "x * 0.5 + y", "x // 7",
	"x % 7", "x // 8", "x % 8", "x % 4294967311", "(x * y + 1) % 1000003", "-x", "+x", "~x", "abs(x)", "abs(x + y)",
	"x < y", "x <= y", "x > y", "x >= y", "x == y", "x != y", "x == 'a'", "x < 1.5", "not x", "x or y", "x and y",
	"bool(x)", "bool(x) + (x == y) + (not y)", "(x in 'aab') + 1", "[bool(x), x is None]", "int(x)",
	"x is None", "x in 'abé'", "max(x, y)", "x[y]", "x[-1]", "len(x)", "math.sqrt(x)", "float(x)", "x[y:]",
	"[v for v in x]", "[a for a, b in (x, y)]", "[i for i, _ in zip(range(x, y, 2), range(3))]",
	"next((i for i in range(x, 5, y) if i != x), None)", "[v for v in (x, y, x, 3)]",
	"(lambda l: (l.append(x), l.append(y), l.append(x * 1), l.__setitem__(y, x), l))([1, 2, 3])",
	"x + (y + (x + (y + (x + (y + (x + (y + (x + y))))))))",
}

// The forms that put an expression in a loop, and so in machine code. The first speculates. The others have
// an effect, and take their operands from variables, and from a list.
var forms = []string{
	"x, y: [$ for _ in range(2)]",
	"x, y: [[].clear() or ($) for _ in range(2)]",
	"*pair: [[].clear() or ($) for _ in range(2)]",
}

var operandName = regexp.MustCompile(`\b[xy]\b`)

// isHuge says whether a product would repeat a sequence a great many times.
func isHuge(x, y any) bool {
	count, _ := y.(int)
	_, isSized := x.(value.Sized)
	_, isText := x.(string)
	return count > 99 && (isSized || isText)
}

// compare compiles a function afresh for two groups of operands, so that it is specialised for their types.
func compare(vm, compiled tier, text string, operands map[string]any, xs, ys []string) {
	reference, f := vm.function(text), compiled.function(text)
	for _, xText := range xs {
		for _, yText := range ys {
			x, y := operands[xText], operands[yText]
			if isHuge(x, y) || isHuge(y, x) {
				continue
			}
			if want, got := vm.outcome(reference, x, y), compiled.outcome(f, x, y); got != want {
				vm.Fatalf("(%s)(%s, %s) gives %s, not %s", text, xText, yText, got, want)
			}
		}
	}
	if report := f.KernelReport(); report.Calls == 0 {
		vm.Fatalf("%s was not compiled: %+v", text, report)
	}
}

func TestMachineCodeAgreesWithTheVM(t *testing.T) {
	groups := [][]string{ints, floats, strs, others}
	for _, expression := range expressions {
		t.Run(expression, func(t *testing.T) {
			t.Parallel()
			vm, compiled := newTier(t, false), newTier(t, true)
			operands := map[string]any{}
			for _, group := range groups {
				for _, text := range group {
					operands[text] = vm.evaluate(text)
				}
			}
			for _, form := range forms {
				text := strings.Replace(form, "$", expression, 1)
				if strings.HasPrefix(form, "*pair") {
					text = operandName.ReplaceAllStringFunc(text, func(name string) string {
						return fmt.Sprintf("pair[%d]", name[0]-'x')
					})
				}
				for _, xs := range groups {
					for _, ys := range groups {
						compare(vm, compiled, text, operands, xs, ys)
					}
				}
			}
		})
	}
}

// The programs move the only pointers to some values from place to place, while the collector runs without a pause.
func TestPointersSurviveTheCollector(t *testing.T) {
	const tree = `d, s: [s] if d == 0 else [s[::-1], tree(d - 1, s[1:] + 'a'), d * 0.5, tree(d - 1, s + 'b'), s]`
	const shuffle = `: (lambda cells: (sum(
		cells.__setitem__(i % 499, cells[i * 7 % 499]) or cells.__setitem__(i * 7 % 499, held) or
		held.__setitem__(0, held[0] + 0.5) or held.append(held.pop()[::-1]) or len(held[1])
		for i in range(100000) for held in [cells[i % 499]]), cells))([[n * 1e7, str(n * n)] for n in range(499)])`
	vm, compiled := newTier(t, false), newTier(t, true)
	vm.globals.Set("tree", vm.function(tree))
	compiled.globals.Set("tree", compiled.function(tree))
	stop := make(chan struct{})
	defer close(stop)
	go func() {
		for {
			select {
			case <-stop:
				return
			default:
				runtime.GC()
			}
		}
	}()
	for _, program := range []string{shuffle, ": ([tree(13, str(n)) for n in range(3)],)"} {
		want, got := vm.outcome(vm.function(program)), compiled.outcome(compiled.function(program))
		if got != want || !strings.HasPrefix(want, "(") {
			t.Errorf("got %.200s, want %.200s", got, want)
		}
	}
}
