package builtins

import "marceau/internal/value"

// memo is a function that remembers results, the most recently used last.
type memo struct {
	function     value.Callable
	limit        any // An int, or None for no limit.
	typed        bool
	results      value.Dict
	hits, misses int
}

var (
	memoType  = value.NewType("functools._lru_cache_wrapper", nil)
	cacheInfo = value.NewTupleClass("CacheInfo", []string{"hits", "misses", "maxsize", "currsize"})
	// keywordsMark parts the positional arguments in a key from the others.
	keywordsMark = value.NewSentinel()
)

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
	key := f.key(args, keywords)
	limit, limited := f.limit.(int)
	if result, ok := f.results.Get(key); ok {
		f.hits++
		if limited {
			f.results.Delete(key)
			f.results.Set(key, result)
		}
		return result
	}
	f.misses++
	// The function may call f, so no place in the table is held meanwhile.
	result := callNested(t, f.function, args, keywords)
	f.results.Set(key, result)
	if limited && f.results.Len() > limit {
		f.results.Pop(false)
	}
	return result
}

func (f *memo) key(args []any, keywords []value.Keyword) any {
	if len(args) == 1 && len(keywords) == 0 {
		switch args[0].(type) {
		case int, string:
			return args[0]
		}
	}
	key := append(value.Tuple{}, args...)
	for _, keyword := range keywords {
		key = append(key, keywordsMark, keyword.Name, keyword.Value)
	}
	if f.typed {
		for _, part := range key {
			key = append(key, value.TypeOf(part))
		}
	}
	return key
}
