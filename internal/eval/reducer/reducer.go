// Package reducer holds the ways to fold a field of many rows into one value.
package reducer

import (
	"maps"
	"slices"

	"marceau/internal/eval/kernel"
	"marceau/internal/syntax"
	"marceau/internal/value"
)

// Accumulator folds the values of one field in one group. Add may raise, and
// then leaves the accumulator as it was.
type Accumulator interface {
	Add(t *value.Thread, v any)
	// Result is the fold so far. Later values do not change it.
	Result(t *value.Thread) any
}

// Unboxed is an Accumulator that can take numbers as they are. If it declines
// one, Add must be called. It passes over None.
type Unboxed interface {
	AddInt(n int) bool
	AddFloat(f float64) bool
}

// Reducer makes the accumulator of a new group.
type Reducer func() Accumulator

// step folds one more value into a result that is not None.
type step func(result, v any) any

func operator(op syntax.BinaryOp) step {
	return func(result, v any) any { return value.Binary(op, result, v) }
}

func choose(takeNew func(result, v any) bool) step {
	return func(result, v any) any {
		if takeNew(result, v) {
			return v
		}
		return result
	}
}

// steps are the reducers for which the first value replaces None.
var steps = map[string]step{
	"+":   operator(syntax.Add),
	"*":   operator(syntax.Mul),
	"^":   operator(syntax.BitXor),
	"&":   operator(syntax.BitAnd),
	"|":   operator(syntax.BitOr),
	"and": choose(func(result, _ any) bool { return value.Truth(result) }),
	"or":  choose(func(result, _ any) bool { return !value.Truth(result) }),
	"max": choose(func(result, v any) bool { return value.Nesting{}.Order(syntax.Greater, v, result) }),
	"min": choose(func(result, v any) bool { return value.Less(v, result) }),
}

// joiners are the reducers that join containers.
var joiners = map[string]syntax.BinaryOp{"+": syntax.Add, "|": syntax.BitOr}

// Names lists the reducers, with one percentile to stand for them all.
func Names() []string {
	return slices.Concat(slices.Sorted(maps.Keys(steps)), []string{"concat", "count"},
		slices.Sorted(maps.Keys(summaries)), []string{"p90"})
}

// Named finds one of marcel's reducers, or gives nil.
func Named(name string) Reducer {
	switch name {
	case "count":
		return func() Accumulator { return new(counter) }
	case "concat":
		return func() Accumulator { return new(collector) }
	}
	next, ok := steps[name]
	if !ok {
		return nil
	}
	empty := fold{next: next, shortCut: shortCuts[name]}
	empty.op, empty.joins = joiners[name]
	return func() Accumulator { return new(empty) }
}

// Function gives one of marcel's reducers as a function of a result and a value, or nil.
func Function(name string) value.Callable {
	next, ok := steps[name]
	var first func(v any) any
	switch {
	case ok:
		first = func(v any) any { return v }
	case name == "count":
		first = func(any) any { return 1 }
		next = func(result, _ any) any { return value.Binary(syntax.Add, result, 1) }
	case name == "concat":
		first = func(v any) any { return &value.List{Items: []any{v}} }
		next = func(result, v any) any { return value.Binary(syntax.Add, result, first(v)) }
	default:
		return nil
	}
	return value.Pure(name+"(result, value, /)", "A reducer.", func(_ *value.Thread, args []any) any {
		if args[0] == nil {
			return first(args[1])
		}
		return next(args[0], args[1])
	})
}

// Calling makes a reducer of a user's function, which starts from None.
func Calling(f value.Callable) Reducer {
	return func() Accumulator { return &caller{f: f} }
}

// CallsFunction says whether the reducer was made by Calling.
func (r Reducer) CallsFunction() bool {
	_, calls := r().(*caller)
	return calls
}

type caller struct {
	f      value.Callable
	result any
	kernel *kernel.Fold
}

func (c *caller) Add(t *value.Thread, v any) { c.result = value.Call(t, c.f, c.result, v) }
func (c *caller) Result(*value.Thread) any   { return c.result }

type counter struct{ rows int }

func (c *counter) Add(*value.Thread, any)   { c.rows++ }
func (c *counter) Result(*value.Thread) any { return c.rows }

type collector struct{ items []any }

func (c *collector) Add(_ *value.Thread, v any) { c.items = value.Append(c.items, v) }

func (c *collector) Result(*value.Thread) any {
	if c.items == nil {
		return nil
	}
	return &value.List{Items: slices.Clone(c.items)}
}
