package kernel

import (
	"fmt"
	"maps"
	"slices"
	"testing"

	"marceau/builtins"
	"marceau/internal/eval/engine"
	"marceau/internal/stream"
	"marceau/internal/syntax"
	"marceau/internal/value"
	"marceau/parser"
)

// bench is a namespace with the builtins, and a thread to call things on.
type bench struct {
	*testing.T
	globals *engine.Globals
	thread  *value.Thread
}

type library struct{ *value.Module }

func (l library) Predefined(name string) (any, bool) { return l.Field(name) }
func (library) Advise(string) string                 { return "" }

func newBench(t *testing.T) bench {
	lock := value.NewInterpreterLock()
	globals := engine.NewGlobals(library{builtins.Modules()[value.BuiltinsModule]()}, lock)
	globals.Specialise = Specialise
	return bench{t, globals, value.NewThread(t.Context(), nil, lock, &value.Control{})}
}

func (b bench) parse(text string) *syntax.Lambda {
	b.Helper()
	e, err := parser.ParseExpression(&syntax.Source{Name: "test", Text: "lambda " + text})
	if err != nil {
		b.Fatal(err)
	}
	return e.(*syntax.Lambda)
}

func (b bench) function(text string) *engine.Function {
	return b.globals.Scope().Function(b.parse(text))
}

func ints(from, to int) *stream.Batch {
	batch := &stream.Batch{}
	batch.Reset(stream.Shape{Single: true}, 1, stream.Ints)
	for n := from; n < to; n++ {
		batch.Columns[0].Ints = append(batch.Columns[0].Ints, n)
	}
	return batch
}

func (b bench) run(s *Step, in *stream.Batch) {
	b.Helper()
	if !s.Run(b.thread, in) {
		b.Fatalf("no kernel: %+v", s.Report())
	}
}

func TestEffectsHappenOnceThoughTypesChange(t *testing.T) {
	b := newBench(t)
	f := b.function("log, items: sum(log.append(x) or x * x for x in items)")
	log, items := &value.List{}, value.Tuple{1, 1 << 40, 0.5, "a", 2}
	err := b.thread.Try(func() { value.Call(b.thread, f, log, items) })
	if got := value.Repr(log); err == nil || got != "[1, 1099511627776, 0.5, 'a']" {
		t.Errorf("logged %s, and raised %v", got, err)
	}
	if report := f.KernelReport(); report.Exact != 1 || report.Versions > 2 {
		t.Errorf("it did not run as exact code: %+v", report)
	}
}

func TestOverflowMakesOneMoreVersion(t *testing.T) {
	b := newBench(t)
	f := b.function("n: sum(n * n for _ in range(2))")
	for _, n := range []int{3, 3, 1 << 40, 3, 1 << 40} {
		want := value.Binary(syntax.Mul, 2, value.Binary(syntax.Mul, n, n))
		if got := value.Call(b.thread, f, n); !value.Same(got, want) {
			t.Errorf("got %v for %d", got, n)
		}
	}
	if report := f.KernelReport(); report.Calls != 5 || report.Exact != 0 || report.Versions > 5 {
		t.Errorf("%+v", report)
	}
}

func TestClosuresOfOneTextShareVersions(t *testing.T) {
	b := newBench(t)
	lambda := b.parse("x: x * a % 7 == 1")
	var steps []*Step
	var total engine.KernelReport
	for a := range 50 {
		s := NewStep(b.globals.Scope().With("a", a).Function(lambda), true)
		b.run(s, ints(0, 70))
		if want := 10 * value.BoolToInt(a%7 != 0); len(s.From) != want {
			t.Errorf("kept %d rows for %d, not %d", len(s.From), a, want)
		}
		steps, total = append(steps, s), total.Plus(s.Report())
	}
	if total.Versions != 2 || total.Columns != len(steps)*70 {
		t.Errorf("%+v", total)
	}
}

func TestWhatRunsByColumns(t *testing.T) {
	want := map[string]bool{
		"x: len({x + 100, 2 * x + 100, x * x})":              true,
		"x: sum(i * x for i in range(9) if (x + i) % 2)":     true,
		"x: max(abs(x - i) for i in (1, 5, 9))":              true,
		"x: any(x % d == 0 for d in range(2, 8))":            true,
		"x: o(half=x / 2, odd=x % 2 == 1)":                   true,
		"x: [v for i, v in enumerate((x, 2, x * 3))][x % 3]": true,
		"x: len(str(x))":   false,
		"x: sum(range(x))": false,
	}
	for _, text := range slices.Sorted(maps.Keys(want)) {
		b := newBench(t)
		s, in := NewStep(b.function(text), false), ints(-300, 300)
		b.run(s, in)
		b.run(s, in)
		if got := s.Report().Columns > 0; got != want[text] {
			t.Errorf("%s: by columns is %t", text, got)
		}
		b.globals.Specialise = nil
		reference := b.function(text)
		for i := range in.Len() {
			got, want := value.Repr(s.Out.Value(i)), value.Repr(value.Call(b.thread, reference, in.Value(i)))
			if got != want {
				t.Fatalf("%s: got %s for %v, not %s", text, got, in.Value(i), want)
			}
		}
	}
}

func TestRecordsStayColumns(t *testing.T) {
	b := newBench(t)
	first := NewStep(b.function("x: o(n=x, s=str(x))"), false)
	b.run(first, ints(8, 11))
	second := NewStep(b.function("r: (r['s'], (r.n, 10 // (r.n - 9)))"), false)
	b.run(second, &first.Out)
	got := fmt.Sprint(first.Out.Names(), second.Out.Columns[1].Kind == stream.Tuples, second.Failed,
		second.Out.Value(1))
	if got != "[n s] true [1] [10 [10 10]]" {
		t.Error(got)
	}
}
