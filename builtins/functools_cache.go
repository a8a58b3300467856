package builtins

import (
	"slices"

	"marceau/internal/value"
)

// memo is a function that remembers results, the most recently used last.
type memo struct {
	function     value.Callable
	limit        any // An int, or None for no limit.
	typed        bool
	results      value.Dict
	hits, misses int
	boxes        value.Boxes
	boxed        []any // Room for arguments.
}

var (
	memoType  = value.NewType("functools._lru_cache_wrapper", nil)
	cacheInfo = value.NewTupleClass("CacheInfo", []string{"hits", "misses", "maxsize", "currsize"})
	// keywordsMark parts the positional arguments in a key from the others.
	keywordsMark = value.NewSentinel()
)

var _ value.Memo = (*memo)(nil)

func init() { memoType.Define(defineMemo) }

func newMemo(function, limit any, typed bool) *memo {
	return &memo{function: value.ToCallable(function), limit: limit, typed: typed}
}

func lruCache(_ *value.Thread, args []any) any {
	const defaultLimit = 128
	limit, typed := args[0], value.Truth(args[1])
	if _, ok := limit.(value.Callable); ok {
		return newMemo(limit, defaultLimit, typed)
	}
	if limit != nil {
		limit = max(value.ToInt(limit), 0)
	}
	return value.IO("decorator(user_function)", "A function that remembers its latest results.",
		func(_ *value.Thread, args []any) any {
			return newMemo(args[0], limit, typed)
		})
}

func defineMemo(m *value.Members) {
	defineWrapped(m, func(self any) any { return self.(*memo).function })
	m.Methods(
		value.IO("cache_info(self)", "The hits, misses, limit and size of the cache.",
			func(_ *value.Thread, args []any) any {
				f := args[0].(*memo)
				return cacheInfo.New(f.hits, f.misses, f.limit, f.results.Len())
			}),
		value.IO("cache_clear(self)", "Forget every result.", func(_ *value.Thread, args []any) any {
			f := args[0].(*memo)
			f.results.Clear()
			f.hits, f.misses = 0, 0
			return nil
		}),
		value.Pure("cache_parameters(self)", "The maxsize and typed of the cache.",
			func(_ *value.Thread, args []any) any {
				f := args[0].(*memo)
				return keywordDict([]value.Keyword{{Name: "maxsize", Value: f.limit}, {Name: "typed", Value: f.typed}})
			}),
	)
}

func (*memo) Type() *value.Type { return memoType }

// Duplicate starts with an empty cache.
func (f *memo) Duplicate(c *value.Copier) any { return newMemo(c.Copy(f.function), f.limit, f.typed) }

func (f *memo) Call(t *value.Thread, args []any, keywords []value.Keyword) any {
	t.Affect(value.IOEffect)
	key := args
	if len(keywords) > 0 {
		key = slices.Clone(args)
		for _, keyword := range keywords {
			key = append(key, keywordsMark, keyword.Name, keyword.Value)
		}
	}
	if result, ok := f.Recall(key); ok {
		return result
	}
	// The function may call f, so no place in the table is held meanwhile.
	result := callNested(t, f.function, args, keywords)
	f.Remember(key, result)
	return result
}

// Wrapped implements value.Memo.
func (f *memo) Wrapped() value.Callable { return f.function }

// Recall implements value.Memo.
func (f *memo) Recall(args []any) (any, bool) {
	if f.limit != nil {
		return f.recallAsLatest(f.key(args))
	}
	if isLoneKey(args) {
		return f.counted(f.results.Find(args[0]))
	}
	return f.counted(f.results.FindItems(f.keyItems(args)))
}

// RecallInts implements value.Memo.
func (f *memo) RecallInts(args []int) (any, bool) {
	switch {
	case f.limit != nil || f.typed:
		return f.Recall(f.boxInts(args))
	case len(args) == 1:
		return f.counted(f.results.FindInt(args[0]))
	}
	return f.counted(f.results.FindInts(args))
}

func (f *memo) boxInts(args []int) []any {
	f.boxed = f.boxed[:0]
	for _, n := range args {
		f.boxed = append(f.boxed, f.boxes.Int(n))
	}
	return f.boxed
}

func (f *memo) recallAsLatest(key any) (any, bool) {
	result, ok := f.results.Delete(key)
	if !ok {
		return f.counted(nil)
	}
	f.results.Set(key, result)
	return f.counted(&result)
}

func (f *memo) counted(result *any) (any, bool) {
	if result == nil {
		f.misses++
		return nil, false
	}
	f.hits++
	return *result, true
}

// Remember implements value.Memo.
func (f *memo) Remember(args []any, result any) {
	f.results.Set(f.key(args), result)
	if limit, limited := f.limit.(int); limited && f.results.Len() > limit {
		f.results.Pop(false)
	}
}

// RememberInts implements value.Memo.
func (f *memo) RememberInts(args []int, result any) {
	var place *any
	switch {
	case f.limit != nil || f.typed:
		f.Remember(f.boxInts(args), result)
		return
	case len(args) == 1:
		place, _ = f.results.InsertInt(args[0], &f.boxes)
	default:
		place, _ = f.results.InsertInts(args, &f.boxes)
	}
	*place = result
}

// isLoneKey says whether a call is known by its one argument, rather than by a tuple.
func isLoneKey(args []any) bool {
	if len(args) == 1 {
		switch args[0].(type) {
		case int, string:
			return true
		}
	}
	return false
}

func (f *memo) key(args []any) any {
	if isLoneKey(args) {
		return args[0]
	}
	parts := f.keyItems(args)
	items, key := value.NewTuple(len(parts))
	copy(items, parts)
	return key
}

func (f *memo) keyItems(args []any) []any {
	if !f.typed {
		return args
	}
	items := slices.Clone(args)
	for _, arg := range args {
		items = append(items, value.TypeOf(arg))
	}
	return items
}
