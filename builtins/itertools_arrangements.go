package builtins

import (
	"slices"

	"marceau/internal/base/odometer"
	"marceau/internal/eval/ir"
	"marceau/internal/value"
)

func arrangementTypes() []*value.Type {
	return []*value.Type{
		value.NewClass("itertools.product(*iterables, repeat=1)", "Every way to take an item from each iterable.",
			newProduct).With(ir.Arrangements(odometer.Product)),
		selectionType("itertools.permutations(iterable, r=None)", "Every ordering of r of the items.",
			odometer.Permutations),
		selectionType("itertools.combinations(iterable, r)", "Every choice of r of the items.", odometer.Combinations),
		selectionType("itertools.combinations_with_replacement(iterable, r)", "Every choice of r items, with repeats.",
			odometer.CombinationsWithReplacement),
	}
}

func newProduct(t *value.Thread, typ *value.Type, args []any) any {
	repeat := placeCount(args[1], "repeat")
	var pools []value.Tuple
	if repeat > 0 {
		for _, iterable := range args[0].(value.Tuple) {
			pools = append(pools, value.Collect(t, iterable))
		}
	}
	return arrange(t, typ, odometer.Product, pools, repeat)
}

func selectionType(header, help string, kind odometer.Kind) *value.Type {
	return value.NewClass(header, help, func(t *value.Thread, typ *value.Type, args []any) any {
		pool := value.Collect(t, args[0])
		places := len(pool)
		if args[1] != nil || kind != odometer.Permutations {
			places = placeCount(args[1], "r")
		}
		if kind != odometer.CombinationsWithReplacement {
			places = min(places, len(pool)+1) // Any number too many gives nothing.
		}
		return arrange(t, typ, kind, []value.Tuple{pool}, places)
	}).With(ir.Arrangements(kind))
}

func placeCount(v any, name string) int {
	n := value.ToInt(v)
	if n < 0 {
		panic(value.ValueError.New("%s must be non-negative", name))
	}
	return n
}

func arrange(t *value.Thread, typ *value.Type, kind odometer.Kind, pools []value.Tuple, repeat int) *value.Iterator {
	const placeSize = 4 * value.ItemSize
	value.CheckSize(repeat, len(pools)*placeSize)
	pools = slices.Repeat(pools, repeat)
	sizes := make([]int, len(pools))
	for i, pool := range pools {
		sizes[i] = len(pool)
	}
	return (&value.Arrangements{Pools: pools, Odometer: odometer.New(kind, sizes)}).Iterator(t, typ)
}
