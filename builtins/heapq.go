package builtins

import (
	"container/heap"

	"marceau/internal/eval/primitive"
	"marceau/internal/syntax"
	"marceau/internal/value"
)

func init() { register("heapq", newHeapq) }

func newHeapq() *value.Module {
	m := value.NewModule("heapq",
		value.Mutating("heapify(heap, /)", "Arrange a list as a heap, with its least item first.",
			func(_ *value.Thread, args []any) any {
				value.Heapify(toHeap(args[0]))
				return nil
			}),
		value.Mutating("heappush(heap, item, /)", "Add an item to a heap.", func(_ *value.Thread, args []any) any {
			return pushOnHeap(toHeap(args[0]), args[1])
		}).With(heapForms(pushOnHeap)),
		value.Mutating("heappop(heap, /)", "Remove and give the least item of a heap.",
			func(_ *value.Thread, args []any) any {
				return value.HeapPop(toHeap(args[0]))
			}).With(primitive.Forms{primitive.Of1(popFromHeap)}),
		value.Mutating("heapreplace(heap, item, /)", "Pop the least item, then push another.",
			func(_ *value.Thread, args []any) any {
				return value.HeapReplace(toHeap(args[0]), args[1])
			}).With(heapForms(value.HeapReplace)),
		value.Mutating("heappushpop(heap, item, /)", "Push an item, then pop the least.",
			func(_ *value.Thread, args []any) any {
				return pushThenPop(toHeap(args[0]), args[1])
			}).With(heapForms(pushThenPop)),
		value.Pure("nsmallest(n, iterable, key=None)", "The n least items, in order.", firstInOrder(false)),
		value.Pure("nlargest(n, iterable, key=None)", "The n greatest items, greatest first.", firstInOrder(true)),
	)
	m.Types(iteratorType("heapq.merge(*iterables, key=None, reverse=False)",
		"The items of sorted iterables, in one order.", startMerge))
	return m
}

func pushOnHeap(heap *value.List, item any) any {
	value.HeapPush(heap, item)
	return nil
}

func pushThenPop(heap *value.List, item any) any {
	if heap.Len() > 0 && value.Less(heap.Items[0], item) {
		return value.HeapReplace(heap, item)
	}
	return item
}

func heapForms(change func(heap *value.List, item any) any) primitive.Forms {
	return primitive.Forms{primitive.Of2(func(m *primitive.Machine, heap, item primitive.Value) primitive.Value {
		return primitive.ValueOf(change(toHeap(m.Box(heap)), m.Box(item)))
	})}
}

func popFromHeap(m *primitive.Machine, heap primitive.Value) primitive.Value {
	return primitive.ValueOf(value.HeapPop(toHeap(m.Box(heap))))
}

func toHeap(v any) *value.List {
	list, ok := v.(*value.List)
	if !ok {
		panic(value.TypeError.New("a heap must be a list, not %s", value.TypeName(v)))
	}
	return list
}

// precedes says whether key a comes strictly before key b.
func precedes(t *value.Thread, a, b any, reverse bool) bool {
	if reverse {
		a, b = b, a
	}
	return value.Compare(t, syntax.Less, a, b)
}

// firstInOrder holds at most 2n items: it sorts those and keeps the better half.
func firstInOrder(reverse bool) value.Body {
	return func(t *value.Thread, args []any) any {
		n := value.SliceBound(args[0])
		if n <= 0 {
			return &value.List{}
		}
		var items, keys []any
		prune := func() {
			value.SortByKeys(t, items, keys, reverse)
			value.SortByKeys(t, keys, keys, reverse)
			items, keys = items[:min(n, len(items))], keys[:min(n, len(keys))]
		}
		pruned := false
		for item := range value.Each(t, args[1]) {
			if key := keyOf(t, args[2], item); !pruned || precedes(t, key, keys[n-1], reverse) {
				items, keys = value.Append(items, item), append(keys, key)
			}
			if len(items)/2 >= n {
				prune()
				pruned = true
			}
		}
		prune()
		return &value.List{Items: items}
	}
}

// mergeHead is the next item of one of merge's sources.
type mergeHead struct {
	item, key any
	source    int
}

// mergeHeads implements heap.Interface.
type mergeHeads struct {
	heads   []mergeHead
	reverse bool
	thread  *value.Thread // The one that is drawing.
}

func (h *mergeHeads) Len() int      { return len(h.heads) }
func (h *mergeHeads) Swap(i, j int) { h.heads[i], h.heads[j] = h.heads[j], h.heads[i] }
func (h *mergeHeads) Push(head any) { h.heads = append(h.heads, head.(mergeHead)) }

func (h *mergeHeads) Pop() any {
	last := h.heads[len(h.heads)-1]
	h.heads = h.heads[:len(h.heads)-1]
	return last
}

func (h *mergeHeads) Less(i, j int) bool {
	a, b := h.heads[i], h.heads[j]
	if a.source < b.source {
		return !precedes(h.thread, b.key, a.key, h.reverse)
	}
	return precedes(h.thread, a.key, b.key, h.reverse)
}

func startMerge(t *value.Thread, args []any) nextFunc {
	sources := iterEach(t, args[0].(value.Tuple))
	key := args[1]
	h := &mergeHeads{reverse: value.Truth(args[2])}
	started := false
	return func(t *value.Thread) (any, bool) {
		h.thread = t
		if started && h.Len() == 0 { // A source has raised.
			return nil, false
		} else if !started {
			started = true
			for i, source := range sources {
				if item, ok := source.Next(t); ok {
					h.heads = append(h.heads, mergeHead{item, keyOf(t, key, item), i})
				}
			}
			heap.Init(h)
		} else if item, ok := sources[h.heads[0].source].Next(t); ok {
			// The first head has been given, and its source's next item takes its place.
			h.heads[0].item, h.heads[0].key = item, keyOf(t, key, item)
			heap.Fix(h, 0)
		} else {
			heap.Pop(h)
		}
		if h.Len() == 0 {
			return nil, false
		}
		return h.heads[0].item, true
	}
}
