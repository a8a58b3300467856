package builtins

import (
	"math"

	"marceau/internal/eval/ir"
	"marceau/internal/syntax"
	"marceau/internal/value"
)

func init() { register("itertools", newItertools) }

func newItertools() *value.Module {
	m := value.NewModule("itertools",
		value.Pure("tee(iterable, n=2, /)", "Several independent iterators over the same items.", teeIterators))
	m.Types(arrangementTypes()...)
	m.Types(
		value.NewClass("itertools.count(start=0, step=1)", "Evenly spaced numbers, without end.",
			newCount).With(ir.Count),
		value.NewClass("itertools.repeat(object, times=?)", "One value, some number of times or without end.",
			newRepeat),
		chainType(),
		iteratorType("itertools.cycle(iterable, /)", "The items over and over.", startCycle),
		iteratorType("itertools.accumulate(iterable, func=None, *, initial=None)",
			"Running totals, or running results of a function.", startAccumulate).With(ir.Accumulate),
		iteratorType("itertools.compress(data, selectors)", "The items whose selectors are true.", startCompress),
		iteratorType("itertools.dropwhile(predicate, iterable, /)", "The items from the first that fails a test.",
			startDropWhile),
		iteratorType("itertools.takewhile(predicate, iterable, /)", "The items before the first that fails a test.",
			startTakeWhile).With(ir.TakeWhile),
		iteratorType("itertools.filterfalse(function, iterable, /)", "The items for which a function is false.",
			startFilter(false)),
		iteratorType("itertools.groupby(iterable, key=None)",
			"A key and an iterator for each run of items with equal keys.", startGroupBy),
		iteratorType("itertools.islice(iterable, start, stop=?, step=None, /)",
			"A slice of an iterable; one number is the stop.", startSlice),
		iteratorType("itertools.pairwise(iterable, /)", "Each item with the one after it.",
			startPairwise).With(ir.Pairwise),
		iteratorType("itertools.starmap(function, iterable, /)", "A function's result for each tuple of arguments.",
			startStarMap),
		iteratorType("itertools.zip_longest(*iterables, fillvalue=None)",
			"Tuples of an item from each iterable, until all end.", startZipLongest),
	)
	return m
}

func newCount(t *value.Thread, typ *value.Type, args []any) any {
	next, step := countNumber(args[0]), countNumber(args[1])
	it := value.NewIterator(t, typ, func(*value.Thread) (any, bool) {
		current := next
		next = value.Binary(syntax.Add, next, step)
		return current, true
	})
	it.Arguments = func() []any {
		if value.Identical(step, 1) {
			return []any{next}
		}
		return []any{next, step}
	}
	return it
}

func countNumber(v any) any {
	if _, ok := v.(value.Real); ok || value.TypeOf(v) == value.FloatType {
		return v
	}
	if _, ok := value.AsBig(v); !ok {
		panic(value.TypeError.New("a number is required, not %s", value.TypeName(v)))
	}
	return toInteger(v)
}

func newRepeat(t *value.Thread, typ *value.Type, args []any) any {
	item, left := args[0], -1
	if value.Given(args[1]) {
		left = max(value.ToInt(args[1]), 0)
	}
	it := value.NewIterator(t, typ, func(*value.Thread) (any, bool) {
		more := left != 0
		if left > 0 {
			left--
		}
		return item, more
	})
	it.Arguments = func() []any {
		if left < 0 {
			return []any{item}
		}
		return []any{item, left}
	}
	return it
}

func chainType() *value.Type {
	typ := iteratorType("itertools.chain(*iterables)", "The items of each iterable in turn.", startChain)
	typ.Define(func(m *value.Members) {
		m.Functions(value.Pure("from_iterable(iterables, /)", "The items of each iterable that an iterable gives.",
			func(t *value.Thread, args []any) any {
				return value.NewIterator(t, typ, startChain(t, args))
			}))
	})
	return typ
}

func startChain(t *value.Thread, args []any) nextFunc {
	iterables := value.Iter(t, args[0])
	var current *value.Iterator
	return func(t *value.Thread) (any, bool) {
		for {
			if current != nil {
				if item, ok := current.Next(t); ok {
					return item, true
				}
			}
			iterable, ok := iterables.Next(t)
			if !ok {
				return nil, false
			}
			current = value.Iter(t, iterable)
		}
	}
}

func startCycle(t *value.Thread, args []any) nextFunc {
	source, position := value.Iter(t, args[0]), -1
	var seen []any
	return func(t *value.Thread) (any, bool) {
		if item, ok := source.Next(t); ok {
			seen = value.Append(seen, item)
			return item, true
		}
		if len(seen) == 0 {
			return nil, false
		}
		position = (position + 1) % len(seen)
		return seen[position], true
	}
}

func startAccumulate(t *value.Thread, args []any) nextFunc {
	source := value.Iter(t, args[0])
	function := args[1]
	total := args[2]
	started := false
	return func(t *value.Thread) (any, bool) {
		if !started && total != nil {
			started = true
			return total, true
		}
		item, ok := source.Next(t)
		switch {
		case !ok:
		case !started:
			started, total = true, item
		case function == nil:
			total = value.Binary(syntax.Add, total, item)
		default:
			total = value.Call(t, function, total, item)
		}
		return total, ok
	}
}

func startCompress(t *value.Thread, args []any) nextFunc {
	sources := iterEach(t, args)
	return func(t *value.Thread) (any, bool) {
		var pair [2]any
		for drawEach(t, sources, pair[:]) == len(pair) {
			if value.Truth(pair[1]) {
				return pair[0], true
			}
		}
		return nil, false
	}
}

func startDropWhile(t *value.Thread, args []any) nextFunc {
	predicate := args[0]
	source := value.Iter(t, args[1])
	dropping := true
	return func(t *value.Thread) (any, bool) {
		item, ok := source.Next(t)
		for ok && dropping && value.Truth(value.Call(t, predicate, item)) {
			item, ok = source.Next(t)
		}
		dropping = false
		return item, ok
	}
}

func startTakeWhile(t *value.Thread, args []any) nextFunc {
	predicate, source := args[0], value.Iter(t, args[1])
	return func(t *value.Thread) (any, bool) {
		item, ok := source.Next(t)
		return item, ok && value.Truth(value.Call(t, predicate, item))
	}
}

func startSlice(t *value.Thread, args []any) nextFunc {
	first, last := args[1], args[2]
	if !value.Given(last) {
		first, last = nil, first
	}
	wanted := sliceArgument(first, 0, 0)
	stop := sliceArgument(last, 0, math.MaxInt)
	step := sliceArgument(args[3], 1, 1)
	source, drawn := value.Iter(t, args[0]), 0
	stop = max(stop, wanted)
	return func(t *value.Thread) (any, bool) {
		for drawn < stop {
			item, ok := source.Next(t)
			drawn++
			if !ok || drawn > wanted {
				wanted += min(step, stop-wanted)
				return item, ok
			}
		}
		return nil, false
	}
}

func sliceArgument(v any, least, byDefault int) int {
	if v == nil {
		return byDefault
	}
	n, ok := value.AsInt(v)
	if !ok || n < least {
		panic(value.ValueError.New("islice() takes None or an integer from %d to sys.maxsize, not %s", least,
			value.Repr(v)))
	}
	return n
}

func startPairwise(t *value.Thread, args []any) nextFunc {
	source, started := value.Iter(t, args[0]), false
	var previous any
	return func(t *value.Thread) (any, bool) {
		if !started {
			previous, started = source.Next(t)
		}
		item, ok := source.Next(t)
		pair := value.Pair(previous, item)
		previous = item
		return pair, ok
	}
}

func startStarMap(t *value.Thread, args []any) nextFunc {
	function, source := args[0], value.Iter(t, args[1])
	return func(t *value.Thread) (any, bool) {
		item, ok := source.Next(t)
		if !ok {
			return nil, false
		}
		arguments, ok := value.AsItems(item)
		if !ok {
			arguments = value.Collect(t, item)
		}
		return value.Call(t, function, arguments...), true
	}
}

func startZipLongest(t *value.Thread, args []any) nextFunc {
	sources, fill := iterEach(t, args[0].(value.Tuple)), args[1]
	return func(t *value.Thread) (any, bool) {
		items, more := make(value.Tuple, len(sources)), false
		for i, source := range sources {
			items[i] = fill
			if item, ok := source.Next(t); ok {
				items[i], more = item, true
			}
		}
		return items, more
	}
}
