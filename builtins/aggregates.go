package builtins

import (
	"marceau/internal/eval/ir"
	"marceau/internal/syntax"
	"marceau/internal/value"
)

func init() { predefine(addAggregates) }

func addAggregates(m *value.Module) {
	m.Functions(
		value.Pure("len(obj, /)", "How many items or characters a value has.", func(_ *value.Thread, args []any) any {
			return value.Len(args[0])
		}).With(ir.Len),
		value.Pure("sum(iterable, /, start=0)", "The total of the items.", sumItems).With(ir.Sum),
		value.Pure("min(*args, key=None, default=?)", "The least of the arguments, or of one iterable's items.",
			extreme("min", syntax.Less)).With(ir.Min),
		value.Pure("max(*args, key=None, default=?)", "The greatest of the arguments, or of one iterable's items.",
			extreme("max", syntax.Greater)).With(ir.Max),
		value.Pure("any(iterable, /)", "Whether some item is true.", func(t *value.Thread, args []any) any {
			return hasTruth(t, args[0], true)
		}).With(ir.Any),
		value.Pure("all(iterable, /)", "Whether every item is true.", func(t *value.Thread, args []any) any {
			return !hasTruth(t, args[0], false)
		}).With(ir.All),
		value.Pure("sorted(iterable, /, *, key=None, reverse=False)", "A new list of the items in order.",
			func(t *value.Thread, args []any) any {
				return &value.List{Items: value.Sorted(t, args[0], args[1], value.ToInt(args[2]) != 0)}
			}).With(ir.Sorted),
	)
}

func hasTruth(t *value.Thread, iterable any, truth bool) bool {
	for item := range value.Each(t, iterable) {
		if value.Truth(item) == truth {
			return true
		}
	}
	return false
}

func sumItems(t *value.Thread, args []any) any {
	switch args[1].(type) {
	case string, value.Bytes, *value.ByteArray:
		panic(value.TypeError.New("sum() can't sum %s", value.TypeName(args[1])).WithHint("use ''.join(items)"))
	}
	var total runningTotal
	total.set(args[1])
	for item := range value.Each(t, args[0]) {
		total.add(item)
	}
	return total.get()
}

// runningTotal adds ints and floats without boxing each partial sum.
type runningTotal struct {
	isInt, isFloat bool
	n              int
	f              float64
	other          any
}

func (r *runningTotal) set(v any) {
	r.n, r.isInt = v.(int)
	r.f, r.isFloat = v.(float64)
	r.other = v
}

func (r *runningTotal) get() any {
	switch {
	case r.isInt:
		return r.n
	case r.isFloat:
		return r.f
	}
	return r.other
}

func (r *runningTotal) add(item any) {
	if n, ok := value.AsInt(item); ok && r.isInt {
		if sum, fits := value.AddInts(r.n, n); fits {
			r.n = sum
			return
		}
	} else if r.isFloat {
		if f, ok := value.AsFloat(item); ok {
			r.f += f
			return
		}
	}
	r.set(value.Binary(syntax.Add, r.get(), item))
}

// extreme finds the first item whose key no other's beats.
func extreme(name string, beats syntax.CompareOp) value.Body {
	return func(t *value.Thread, args []any) any {
		candidates, key, byDefault := args[0], args[1], args[2]
		switch given := candidates.(value.Tuple); {
		case len(given) == 0:
			panic(value.TypeError.New("%s expected at least 1 argument, got 0", name))
		case len(given) == 1:
			candidates = given[0]
		case value.Given(byDefault):
			panic(value.TypeError.New("Cannot specify a default for %s() with multiple positional arguments", name))
		}
		if few, ok := candidates.(value.Tuple); ok && len(few) == 2 && key == nil {
			return few[value.BoolToInt(value.Compare(t, beats, few[1], few[0]))]
		}
		return extremeOf(t, name, beats, candidates, key, byDefault)
	}
}

func extremeOf(t *value.Thread, name string, beats syntax.CompareOp, candidates, key, byDefault any) any {
	best := byDefault
	var bestKey any
	first := true
	for item := range value.Each(t, candidates) {
		if itemKey := keyOf(t, key, item); first || value.Compare(t, beats, itemKey, bestKey) {
			best, bestKey, first = item, itemKey, false
		}
	}
	if !value.Given(best) {
		panic(value.ValueError.New("%s() arg is an empty sequence", name))
	}
	return best
}

// keyOf applies a key function or a predicate, for which None means the item itself.
func keyOf(t *value.Thread, key, item any) any {
	if key == nil {
		return item
	}
	return value.Call(t, key, item)
}
