package builtins

import (
	"math"

	"marceau/internal/eval/ir"
	"marceau/internal/syntax"
	"marceau/internal/value"
)

func init() {
	predefine(addIterators)
	value.ReversedType.Define(func(m *value.Members) {
		m.Constructor(value.Pure("reversed(sequence, /)", "The items from last to first.", reverseItems))
	})
}

// nextFunc gives an iterator's next item.
type nextFunc = func(t *value.Thread) (item any, ok bool)

// iteratorType declares a type of iterator. The header may name a module.
// Start checks the arguments, which it only borrows.
func iteratorType(header, help string, start func(t *value.Thread, args []any) nextFunc) *value.Type {
	return value.NewClass(header, help, func(t *value.Thread, typ *value.Type, args []any) any {
		return value.NewIterator(t, typ, start(t, args))
	})
}

var callableIteratorType = value.NewType("callable_iterator", nil)

func addIterators(m *value.Module) {
	m.Types(
		value.ReversedType,
		iteratorType("enumerate(iterable, start=0)", "Pairs of a count and an item.",
			startEnumerate).With(ir.Enumerate),
		iteratorType("zip(*iterables, strict=False)", "Tuples of an item from each iterable, until one ends.",
			startZip).With(ir.Zip),
		iteratorType("map(function, iterable, /, *more)", "A function's result for each item.", startMap).With(ir.Map),
		iteratorType("filter(function, iterable, /)", "The items for which a function is true.",
			startFilter(true)).With(ir.Filter),
	)
	m.Functions(
		value.Pure("iter(source, sentinel=?, /)",
			"An iterator over items, or over a function's results until a sentinel.", makeIterator),
		value.Pure("next(iterator, default=?, /)", "The next item of an iterator, or a default.",
			nextItem).With(ir.Next),
	)
}

func makeIterator(t *value.Thread, args []any) any {
	if !value.Given(args[1]) {
		return value.Iter(t, args[0])
	}
	function, sentinel := value.ToCallable(args[0]), args[1]
	return value.NewIterator(t, callableIteratorType, func(t *value.Thread) (item any, ok bool) {
		stopped := t.Catch(value.StopIteration, func() { item = value.Call(t, function) })
		return item, stopped == nil && !value.Same(item, sentinel)
	})
}

func nextItem(t *value.Thread, args []any) any {
	it, ok := args[0].(*value.Iterator)
	if !ok {
		// An open file is its own iterator.
		if _, drawn := value.FindAttr(t, args[0], "__next__"); !drawn {
			panic(value.TypeError.New("'%s' object is not an iterator", value.TypeName(args[0])))
		}
		it = value.Iter(t, args[0])
	}
	if !value.Given(args[1]) {
		return it.Advance(t)
	}
	if item, ok := it.Next(t); ok {
		return item
	}
	return args[1]
}

func reverseItems(t *value.Thread, args []any) any {
	switch sequence := args[0].(type) {
	case value.Reversible:
		return sequence.Reversed(t)
	case string, value.Bytes, *value.ByteArray:
		return value.Tuple(value.Collect(t, sequence)).Reversed(t)
	}
	panic(value.TypeError.New("'%s' object is not reversible", value.TypeName(args[0])))
}

func startEnumerate(t *value.Thread, args []any) nextFunc {
	count, source := toInteger(args[1]), value.Iter(t, args[0])
	return func(t *value.Thread) (any, bool) {
		item, ok := source.Next(t)
		if !ok {
			return nil, false
		}
		pair := value.Pair(count, item)
		if n, isSmall := count.(int); isSmall && n < math.MaxInt {
			count = t.Boxes.Int(n + 1)
		} else {
			count = value.Binary(syntax.Add, count, 1)
		}
		return pair, true
	}
}

// toInteger is operator.index(v).
func toInteger(v any) any {
	if _, ok := v.(int); ok {
		return v
	}
	return value.FromBig(value.ToBig(v))
}

func iterEach(t *value.Thread, iterables []any) []*value.Iterator {
	sources := make([]*value.Iterator, len(iterables))
	for i, iterable := range iterables {
		sources[i] = value.Iter(t, iterable)
	}
	return sources
}

// drawEach fills items from the sources, and counts those that had one to give.
func drawEach(t *value.Thread, sources []*value.Iterator, items []any) int {
	for i, source := range sources {
		var ok bool
		items[i], ok = source.Next(t)
		if !ok {
			return i
		}
	}
	return len(sources)
}

func startZip(t *value.Thread, args []any) nextFunc {
	sources, strict := iterEach(t, args[0].(value.Tuple)), value.Truth(args[1])
	return func(t *value.Thread) (any, bool) {
		items, tuple := value.NewTuple(len(sources))
		drawn := drawEach(t, sources, items)
		if drawn == len(sources) {
			return tuple, drawn > 0
		}
		if strict {
			checkEndedTogether(t, sources, drawn)
		}
		return nil, false
	}
}

func checkEndedTogether(t *value.Thread, sources []*value.Iterator, ended int) {
	if ended > 0 {
		panic(value.ValueError.New("zip() argument %d is shorter than argument 1", ended+1))
	}
	for i, source := range sources {
		if _, ok := source.Next(t); ok {
			panic(value.ValueError.New("zip() argument %d is longer than argument 1", i+1))
		}
	}
}

func startMap(t *value.Thread, args []any) nextFunc {
	function, sources := args[0], iterEach(t, append([]any{args[1]}, args[2].(value.Tuple)...))
	return func(t *value.Thread) (result any, ok bool) {
		items := t.Borrow(len(sources))
		ok = drawEach(t, sources, items) == len(sources)
		if ok {
			result = value.ToCallable(function).Call(t, items, nil)
		}
		t.Return(items)
		return result, ok
	}
}

func startFilter(wanted bool) func(*value.Thread, []any) nextFunc {
	return func(t *value.Thread, args []any) nextFunc {
		predicate, source := args[0], value.Iter(t, args[1])
		return func(t *value.Thread) (any, bool) {
			for {
				if item, ok := source.Next(t); !ok || value.Truth(keyOf(t, predicate, item)) == wanted {
					return item, ok
				}
			}
		}
	}
}
