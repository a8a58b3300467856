package value

import (
	"iter"
	"slices"
	"sync"
	"unicode/utf8"
)

// Iterator is every kind of Python iterator. Drawing on one changes it, so a
// speculation may only draw on those that it made itself.
type Iterator struct {
	// Plan, if set, describes the items in a form that kernels can run faster
	// than Next. It only holds until an item is drawn.
	Plan Plan
	// Arguments, if set, gives those of a call that would go on from here, for repr.
	Arguments func() []any

	typ     *Type
	next    func(t *Thread) (item any, ok bool)
	push    iter.Seq[any] // Set until a pushed iterator is first drawn on.
	madeIn  uint64
	touched bool
	// maker is the thread that made it, when that had had this many effects.
	maker   *Thread
	effects int
}

// Plan is an *Arrangements or the engine's account of a generator.
type Plan interface{ IsPlan() }

// NewIterator makes an iterator. Next must use the thread that it is given, not
// the one that made it. Once it says that there are no more, it is not called again.
func NewIterator(t *Thread, typ *Type, next func(t *Thread) (item any, ok bool)) *Iterator {
	return &Iterator{typ: typ, next: next, madeIn: t.speculation, maker: t, effects: t.effects}
}

// NewPushedIterator makes an iterator of a loop that cannot pause, for a builtin that goes
// through it once with Each. Next has to run the whole loop first.
func NewPushedIterator(t *Thread, typ *Type, push iter.Seq[any]) *Iterator {
	it := NewIterator(t, typ, nil)
	it.push = push
	it.next = func(t *Thread) (any, bool) {
		it.next = Tuple(Collect(t, it)).Iter(t).next
		return it.next(t)
	}
	return it
}

// Next gives the next item.
func (it *Iterator) Next(t *Thread) (item any, ok bool) {
	if t.speculation != 0 && t.speculation != it.madeIn {
		panic(&Interrupt{ErrSideEffect})
	}
	t.Poll()
	if it.next == nil {
		return nil, false
	}
	it.touched = true
	t.Enter()
	item, ok = it.next(t)
	t.Leave()
	if !ok {
		it.next = nil
	}
	return item, ok
}

// PrivateTo says whether the iterator is untouched, and a thread, or a worker of
// its, made it and has had no effect since. Then it can only have left the thread as a result.
func (it *Iterator) PrivateTo(t *Thread) bool {
	return !it.touched && (it.maker == t && it.effects == t.effects || it.maker.worksFor == t)
}

// Type implements Object.
func (it *Iterator) Type() *Type { return it.typ }

// Repr implements Representable.
func (it *Iterator) Repr(p *Printer) {
	if it.Arguments != nil {
		p.Items(it.typ.Name+"(", it.Arguments(), ")")
	} else {
		p.Text("<" + it.typ.QualifiedName() + " object>")
	}
}

// Iter implements Iterable.
func (it *Iterator) Iter(*Thread) *Iterator { return it }

// Iter is iter(v).
func Iter(t *Thread, v any) *Iterator {
	switch v := v.(type) {
	case string:
		return strIterator(t, v)
	case Iterable:
		return v.Iter(t)
	}
	panic(TypeError.New("'%s' object is not iterable", TypeName(v)))
}

// IsIterable says whether Iter would take v.
func IsIterable(v any) bool {
	switch v.(type) {
	case string, Iterable:
		return true
	}
	return false
}

// Each ranges over the items of v. It polls.
func Each(t *Thread, v any) iter.Seq[any] {
	return func(yield func(any) bool) { each(t, v, yield) }
}

// boxedASCII spares the commonest characters an allocation each.
var boxedASCII = sync.OnceValue(func() *[utf8.RuneSelf]any {
	var chars [utf8.RuneSelf]any
	for char := range chars {
		chars[char] = string(rune(char))
	}
	return &chars
})

func each(t *Thread, v any, yield func(any) bool) {
	switch v := v.(type) {
	case Tuple:
		for i := 0; i < len(v) && yield(v[i]); i++ {
			t.Poll()
		}
	case *List:
		for i := 0; i < len(v.Items) && yield(v.Items[i]); i++ {
			t.Poll()
		}
	case string:
		for ascii := boxedASCII(); v != ""; {
			_, size := utf8.DecodeRuneInString(v)
			if v[0] < utf8.RuneSelf && !yield(ascii[v[0]]) || v[0] >= utf8.RuneSelf && !yield(v[:size]) {
				return
			}
			v = v[size:]
			t.Poll()
		}
	case *Set:
		for i, size := v.Next(0), v.Len(); i >= 0 && yield(v.entries[i].key); i = v.Next(i + 1) {
			pollUnresized(t, v, size)
		}
	case *DictView:
		for i, size := v.Dict.Next(0), v.Len(); i >= 0 && yield(v.item(v.Dict.Entry(i))); i = v.Dict.Next(i + 1) {
			pollUnresized(t, v, size)
		}
	default:
		it := Iter(t, v)
		if push := it.push; push != nil {
			it.push, it.next = nil, nil
			push(yield)
			return
		}
		for item, ok := it.Next(t); ok && yield(item); {
			item, ok = it.Next(t)
		}
	}
}

func pollUnresized(t *Thread, table Sized, size int) {
	t.Poll()
	if table.Len() != size {
		panic(ErrResized())
	}
}

// ChangeByEach makes a change for each item as it comes, since an iterator may be
// reading the very value that is changed.
func ChangeByEach(t *Thread, v any, change func(item any)) {
	for item := range Each(t, v) {
		t.Affect(ValueEffect)
		change(item)
	}
}

// IsIterator says whether v makes its items on demand.
func IsIterator(v any) bool {
	_, is := v.(*Iterator)
	return is
}

// Collect gives the items of v in a new slice.
func Collect(t *Thread, v any) []any {
	if items, ok := AsItems(v); ok {
		return slices.Clone(items)
	}
	var items []any
	if sized, ok := v.(Sized); ok {
		CheckSize(sized.Len(), ItemSize)
		items = make([]any, 0, sized.Len())
	} else if s, ok := v.(string); ok {
		CheckSize(StrLen(s), ItemSize)
		items = make([]any, 0, StrLen(s))
	}
	for item := range Each(t, v) {
		items = Append(items, item)
	}
	return items
}

// Unpack gives the n items of v for n targets, of which the one at position
// star, unless that is negative, takes a list of the spare ones. The result
// must not be changed.
func Unpack(t *Thread, v any, n, star int) []any {
	items, ok := AsItems(v)
	if !ok && !IsIterable(v) {
		panic(TypeError.New("cannot unpack non-iterable %s object", TypeName(v)))
	} else if !ok {
		for item := range Each(t, v) {
			items = Append(items, item)
			if star < 0 && len(items) > n {
				break
			}
		}
	}
	switch {
	case star >= 0 && len(items) >= n-1:
		end := len(items) - (n - star - 1)
		return slices.Concat(items[:star], []any{&List{slices.Clone(items[star:end])}}, items[end:])
	case star >= 0:
		panic(ValueError.New("not enough values to unpack (expected at least %d, got %d)", n-1, len(items)))
	case len(items) < n:
		panic(ValueError.New("not enough values to unpack (expected %d, got %d)", n, len(items)))
	case len(items) > n:
		panic(ValueError.New("too many values to unpack (expected %d)", n))
	}
	return items
}
