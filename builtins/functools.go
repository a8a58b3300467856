package builtins

import (
	"slices"

	"marceau/internal/eval/ir"
	"marceau/internal/value"
)

var (
	partialType = value.NewType("functools.partial", nil)
	wrapperType = value.NewType("functools.wrapper", nil)
)

func init() {
	register("functools", newFunctools)
	partialType.Define(definePartial)
	wrapperType.Define(func(m *value.Members) {
		defineWrapped(m, func(self any) any { return self.(*wrapper).wrapped })
	})
}

func newFunctools() *value.Module {
	m := value.NewModule("functools",
		value.Pure("reduce(function, iterable, initial=?, /)",
			"Combine the items, from the left, with a function of two.", reduceItems).With(ir.Reduce),
		value.Pure("cmp_to_key(mycmp)", "A sort key from a function that compares two items.", comparisonToKey),
		value.IO("cache(user_function, /)", "A function that remembers all its results.",
			func(_ *value.Thread, args []any) any {
				return newMemo(args[0], nil, false)
			}),
		value.IO("lru_cache(maxsize=128, typed=False)", "Make a function remember its latest results.", lruCache),
		value.Pure("update_wrapper(wrapper, wrapped)",
			"A function that calls the wrapper under the name of the wrapped.",
			func(_ *value.Thread, args []any) any { return &wrapper{value.ToCallable(args[0]), args[1]} }),
		unsupported("total_ordering", noClasses), unsupported("cached_property", noClasses),
		unsupported("partialmethod", noClasses), unsupported("singledispatchmethod", noClasses),
		unsupported("singledispatch", "choose with isinstance"),
	)
	update, _ := m.Field("update_wrapper")
	m.Functions(value.Pure("wraps(wrapped)", "A function that gives a wrapper the name of the wrapped.",
		func(_ *value.Thread, args []any) any {
			return &partial{function: update.(value.Callable),
				keywords: []value.Keyword{{Name: "wrapped", Value: args[0]}}}
		}))
	m.Types(partialType)
	return m
}

func reduceItems(t *value.Thread, args []any) any {
	function, result := args[0], args[2]
	for item := range value.Each(t, args[1]) {
		if value.Given(result) {
			result = value.Call(t, function, result, item)
		} else {
			result = item
		}
	}
	if !value.Given(result) {
		panic(value.TypeError.New("reduce() of empty iterable with no initial value"))
	}
	return result
}

// partial is a function with some of its arguments.
type partial struct {
	function value.Callable
	args     value.Tuple
	keywords []value.Keyword
}

func definePartial(m *value.Members) {
	m.Constructor(value.Pure("partial(func, /, *args, **keywords)", "A function with some arguments filled in.",
		func(_ *value.Thread, args []any) any {
			return &partial{value.ToCallable(args[0]), args[1].(value.Tuple), value.Keywords(args[2].(*value.Dict))}
		}))
	m.Property("func", func(_ *value.Thread, self any) any { return self.(*partial).function })
	m.Property("args", func(_ *value.Thread, self any) any { return self.(*partial).args })
	m.Property("keywords", func(_ *value.Thread, self any) any { return keywordDict(self.(*partial).keywords) })
}

func keywordDict(keywords []value.Keyword) *value.Dict {
	d := &value.Dict{}
	for _, keyword := range keywords {
		d.Set(keyword.Name, keyword.Value)
	}
	return d
}

func (*partial) Type() *value.Type { return partialType }

func (f *partial) Duplicate(c *value.Copier) any {
	return &partial{c.Copy(f.function).(value.Callable), c.CopyAll(f.args), copyKeywords(c, f.keywords)}
}

func copyKeywords(c *value.Copier, keywords []value.Keyword) []value.Keyword {
	return value.Keywords(c.Copy(keywordDict(keywords)).(*value.Dict))
}

func (f *partial) Call(t *value.Thread, args []any, keywords []value.Keyword) any {
	if len(keywords) == 0 {
		keywords = f.keywords
	} else if len(f.keywords) > 0 {
		keywords = value.Keywords(keywordDict(slices.Concat(f.keywords, keywords)))
	}
	all := t.Borrow(len(f.args) + len(args))
	copy(all[copy(all, f.args):], args)
	result := callNested(t, f.function, all, keywords)
	t.Return(all)
	return result
}

func (f *partial) Repr(p *value.Printer) {
	printCall(p, partialType, append([]any{f.function}, f.args...), f.keywords)
}

// callNested counts the call, since a user can wrap wrappers to any depth.
func callNested(t *value.Thread, function value.Callable, args []any, keywords []value.Keyword) any {
	t.Enter()
	result := function.Call(t, args, keywords)
	t.Leave()
	return result
}

// printCall writes the call that would make a value. It has a positional argument.
func printCall(p *value.Printer, typ *value.Type, args []any, keywords []value.Keyword) {
	p.Items(typ.QualifiedName()+"(", args, "")
	for _, keyword := range keywords {
		p.Text(", " + keyword.Name + "=")
		p.Repr(keyword.Value)
	}
	p.Text(")")
}

// wrapper is a function under the name of another. Functions never change, so
// update_wrapper makes a new one.
type wrapper struct {
	function value.Callable
	wrapped  any
}

func defineWrapped(m *value.Members, wrapped func(self any) any) {
	m.Property("__wrapped__", func(_ *value.Thread, self any) any { return wrapped(self) })
	m.Property("__name__", func(t *value.Thread, self any) any {
		t.Enter()
		name := value.Attr(t, wrapped(self), "__name__")
		t.Leave()
		return name
	})
}

func (*wrapper) Type() *value.Type { return wrapperType }

func (w *wrapper) Duplicate(c *value.Copier) any {
	return &wrapper{c.Copy(w.function).(value.Callable), c.Copy(w.wrapped)}
}

func (w *wrapper) Call(t *value.Thread, args []any, keywords []value.Keyword) any {
	return callNested(t, w.function, args, keywords)
}

func comparisonToKey(_ *value.Thread, args []any) any {
	compare := args[0]
	return value.Pure("key(obj)", "A value that is ordered by a comparing function.",
		func(_ *value.Thread, args []any) any {
			return &value.ComparisonKey{Item: args[0], Function: compare}
		})
}
