package primitive

import (
	"math/bits"
	"slices"

	"marceau/internal/syntax"
	"marceau/internal/value"
)

// Sequence has the primitives for one type of sequence. Each is made when it is asked for.
type Sequence interface {
	// Of makes a sequence of its arguments.
	Of() *Primitive
	Length() *Primitive
	// Item takes an index, which may be negative.
	Item() *Primitive
	// Slice takes a start, a stop and a step, as value.Positions does.
	Slice() *Primitive
	Concat() *Primitive
	Repeat() *Primitive
	// Build makes the real tuple or list.
	Build(list bool) *Primitive
	Gathering
}

// Gathering has the primitives that make one value of the items of a loop. Finish takes what Begin gave.
type Gathering interface {
	Begin() *Primitive
	// Push with few set is a guard that the items are not many.
	Push(few bool) *Primitive
	Finish() *Primitive
}

// SequenceOf gives the primitives of a type of sequence.
func SequenceOf(typ Type) Sequence {
	switch typ {
	case Ints:
		return slice[int]{}
	case Floats:
		return slice[float64]{}
	case Strs:
		return slice[string]{}
	default:
		return boxedSlice{}
	}
}

type slice[T any] struct{}

func (slice[T]) Of() *Primitive {
	return Custom(func(c *Call) func() []T {
		operands, memory := allArgs[T](c), arenaOf[T](c.M)
		return func() []T {
			items := memory.Take(len(operands))
			for i, operand := range operands {
				items[i] = operand.Get()
			}
			return items
		}
	}).Means(ItemsOf).safe()
}

func (slice[T]) Length() *Primitive {
	return Custom(func(c *Call) func() int {
		x := Arg[[]T](c, 0)
		return func() int { return len(x.Get()) }
	}, TypeFor[[]T]()).Means(Length).safe()
}

func (slice[T]) Item() *Primitive {
	return Custom(func(c *Call) func() T {
		x, index := Arg[[]T](c, 0), Arg[int](c, 1)
		return func() T {
			items, i := x.Get(), index.Get()
			if at := i + i>>63&len(items); uint(at) < uint(len(items)) {
				return items[at]
			}
			return fall[T](c, items, i)
		}
	}, TypeFor[[]T](), Int).Means(Subscript)
}

func (slice[T]) Slice() *Primitive {
	return Custom(func(c *Call) func() []T {
		x, memory := Arg[[]T](c, 0), arenaOf[T](c.M)
		start := Arg[int](c, 1)
		stop := Arg[int](c, 2)
		step := Arg[int](c, 3)
		return func() []T {
			items := x.Get()
			from := start.Get()
			to := stop.Get()
			by := step.Get()
			c.M.Site = c.Site
			picked := value.Positions(from, to, by, len(items))
			if picked.Step == 1 {
				return items[picked.Start:max(picked.Start, picked.Stop)]
			}
			result := memory.Take(picked.Len())
			for i := range result {
				result[i] = items[picked.At(i)]
			}
			return result
		}
	}, TypeFor[[]T](), Int, Int, Int).Means(Slicing)
}

// withArena makes a primitive that knows its machine's arena.
func withArena[T any](build func(memory *Arena[T]) *Primitive) *Primitive {
	p := build(nil)
	p.Func = nil
	p.Bind = func(c *Call) Code { return build(arenaOf[T](c.M)).Bind(c) }
	return p
}

func (slice[T]) Concat() *Primitive {
	return withArena(func(memory *Arena[T]) *Primitive {
		return Of2(func(_ *Machine, head, tail []T) []T {
			joined := memory.Take(len(head) + len(tail))
			copy(joined[copy(joined, head):], tail)
			return joined
		})
	}).operator(syntax.Add)
}

func (slice[T]) Repeat() *Primitive {
	return Of2(func(_ *Machine, items []T, count int) []T {
		if len(items) == 0 || count <= 0 {
			return nil
		}
		value.CheckSize(count, len(items)*value.ItemSize)
		return slices.Repeat(items, count)
	})
}

func (slice[T]) Build(list bool) *Primitive {
	if !list {
		return Of1(func(m *Machine, items []T) Value { return ValueOf(m.buildTuple(items)) }).Means(AsTuple).safe()
	}
	return Of1(func(m *Machine, items []T) Value {
		built := value.NewList(len(items))
		m.boxItems(built.Items, items)
		return ValueOf(built)
	}).Means(AsList).safe()
}

func (m *Machine) buildTuple(items any) any {
	if ints, ok := items.([]int); ok {
		return value.IntTuple(ints)
	}
	var tuple value.Tuple
	var built any
	switch items := items.(type) {
	case []float64:
		tuple, built = value.NewTuple(len(items))
	case []string:
		tuple, built = value.NewTuple(len(items))
	case []any:
		tuple, built = value.NewTuple(len(items))
	}
	m.boxItems(tuple, items)
	return built
}

func (m *Machine) boxItems(into []any, items any) {
	switch items := items.(type) {
	case []int:
		for i, n := range items {
			into[i] = m.boxes.Int(n)
		}
	case []float64:
		for i, f := range items {
			into[i] = m.boxes.Float(f)
		}
	case []string:
		for i, s := range items {
			into[i] = m.boxes.Str(s)
		}
	case []any:
		copy(into, items)
	}
}

func (slice[T]) Begin() *Primitive {
	return Custom(func(c *Call) func() int {
		memory := arenaOf[T](c.M)
		return func() int { return len(memory.pending) }
	}).Means(GatherBegin)
}

func (slice[T]) Push(few bool) *Primitive {
	return Custom(func(c *Call) func() bool {
		x, memory := Arg[T](c, 0), arenaOf[T](c.M)
		return func() bool {
			item := x.Get()
			if len(memory.pending) == cap(memory.pending) {
				memory.grow(c, few)
			}
			memory.pending = append(memory.pending, item)
			return true
		}
	}, TypeFor[T]()).Means(GatherPush)
}

func (a *Arena[T]) grow(c *Call, few bool) {
	if few && len(a.pending) > smallestBlock {
		c.M.Generalise(c.Site.Place)
	}
	c.M.Site = c.Site
	a.pending = value.WithSpareRoom(c.M.thread, a.pending)
}

func (slice[T]) Finish() *Primitive {
	return Custom(func(c *Call) func() []T {
		start, memory := Arg[int](c, 0), arenaOf[T](c.M)
		return func() []T { return memory.finish(start.Get()) }
	}, Int).Means(GatherFinish)
}

// boxedSlice holds ordinary values, which code sees as Values.
type boxedSlice struct{ slice[any] }

func (boxedSlice) Of() *Primitive {
	return Custom(func(c *Call) func() []any {
		m := c.M
		operands := allArgs[Value](c)
		memory := arenaOf[any](c.M)
		return func() []any {
			items := memory.Take(len(operands))
			for i, operand := range operands {
				items[i] = m.Box(operand.Get())
			}
			return items
		}
	}).Means(ItemsOf).safe()
}

func (boxedSlice) Item() *Primitive {
	return Custom(func(c *Call) func() Value {
		x, index := Arg[[]any](c, 0), Arg[int](c, 1)
		return func() Value {
			items, i := x.Get(), index.Get()
			if at := i + i>>63&len(items); uint(at) < uint(len(items)) {
				return ValueOf(items[at])
			}
			return fall[Value](c, items, i)
		}
	}, Items, Int).Means(Subscript)
}

func (boxedSlice) Push(few bool) *Primitive {
	return Custom(func(c *Call) func() bool {
		x, memory := Arg[Value](c, 0), arenaOf[any](c.M)
		return func() bool {
			item := c.M.Box(x.Get())
			if len(memory.pending) == cap(memory.pending) {
				memory.grow(c, few)
			}
			memory.pending = append(memory.pending, item)
			return true
		}
	}, Boxed).Means(GatherPush)
}

// SequenceContains is "item in sequence" for ints or strs.
func SequenceContains(typ Type) *Primitive {
	if typ == Ints {
		return Of2(contains[int]).comparison(syntax.In).safe()
	}
	return Of2(contains[string]).comparison(syntax.In).safe()
}

func contains[T comparable](_ *Machine, item T, items []T) bool { return slices.Contains(items, item) }

// CountForms is the count method of a tuple or a list.
func CountForms() Forms {
	return Forms{Of2(count[int]).Means(Occurrences), Of2(count[string]).Means(Occurrences)}
}

func count[T comparable](_ *Machine, items []T, sought T) (n int) {
	for _, item := range items {
		n += value.BoolToInt(item == sought)
	}
	return n
}

// IndexForms is the index method of a tuple or a list.
func IndexForms() Forms { return Forms{Checked2(index[int]), Checked2(index[string])} }

func index[T comparable](_ *Machine, items []T, sought T) (int, bool) {
	i := slices.Index(items, sought)
	return i, i >= 0
}

// CountDistinct is len(set(sequence)).
func CountDistinct(typ Type) *Primitive {
	switch typ {
	case Ints:
		return Of1(DistinctInts).Means(Distinct)
	case Strs:
		return Of1(distinctStrings).Means(Distinct)
	case Floats:
		return Plain(func(items []float64) int { return value.SetOf(value.ListOf(items).Items...).Len() })
	default:
		return Plain(func(items []any) int { return value.SetOf(items...).Len() }).Means(Distinct)
	}
}

// DistinctInts counts the different ints. The machine may be nil if they are few.
func DistinctInts(m *Machine, items []int) int {
	// Ints that are all near the first have a bit each in one word.
	var seen, spread uint
	for _, item := range items {
		seen |= 1 << (item & 63)
		spread |= uint(item - items[0] + 32)
	}
	if spread < 64 {
		return bits.OnesCount(seen)
	}
	return distinct(m, items, value.HashInt)
}

func distinctStrings(m *Machine, items []string) int {
	var seen [4]uint64
	for _, s := range items {
		if len(s) != 1 {
			return distinct(m, items, value.HashString)
		}
		seen[s[0]>>6] |= 1 << (s[0] & 63)
	}
	return bits.OnesCount64(seen[0]) + bits.OnesCount64(seen[1]) + bits.OnesCount64(seen[2]) + bits.OnesCount64(seen[3])
}

// fewItems is how many can be told apart faster by looking at each pair than by hashing.
const fewItems = 12

func distinct[T comparable](m *Machine, items []T, hash func(T) int) (n int) {
	if len(items) <= fewItems || m == nil {
		for i, item := range items {
			n += value.BoolToInt(!slices.Contains(items[:i], item))
		}
		return n
	}
	// A slot holds the position of an item, plus one.
	const goldenRatio = 0x9e3779b97f4a7c15
	width := bits.Len(uint(2 * len(items)))
	slots := slices.Grow(m.slots[:0], 1<<width)[:1<<width]
	clear(slots)
	for i, item := range items {
		m.Spend(1)
		slot := uint64(hash(item)) * goldenRatio >> (64 - width)
		for slots[slot] != 0 && items[slots[slot]-1] != item {
			slot = (slot + 1) & (1<<width - 1)
		}
		n += value.BoolToInt(slots[slot] == 0)
		slots[slot] = i + 1
	}
	if len(slots) <= largestBlock {
		m.slots = slots
	}
	return n
}

// OpenItems is the guard that a Value is a tuple or a list, whose items it gives without a copy.
func OpenItems() *Primitive {
	return Of1(func(m *Machine, v Value) []any {
		items, ok := value.AsItems(v.ref)
		if !ok {
			m.Generalise(m.Site.Place)
		}
		return items
	}).Means(Unboxing)
}

// AllInts is the guard that some boxed items are all ints.
func AllInts() *Primitive {
	return withArena(func(memory *Arena[int]) *Primitive {
		return Of1(func(m *Machine, items []any) []int {
			ints := memory.Take(len(items))
			for i, item := range items {
				n, ok := item.(int)
				if !ok {
					m.Generalise(m.Site.Place)
				}
				ints[i] = n
			}
			return ints
		})
	})
}

// Unpack gives the items of a Value for some targets. Star is as for value.Unpack.
func Unpack(star int) *Primitive {
	p := Of2(func(m *Machine, v Value, n int) []any {
		if tuple, ok := v.ref.(value.Tuple); ok && len(tuple) == n && star < 0 {
			return tuple
		}
		return value.Unpack(m.Thread(), m.Box(v), n, star)
	})
	if star < 0 {
		p.Meaning = Unpacking
	}
	return p
}

// Pick gives the argument after the first whose position the first gives. It evaluates no
// other, so they must all be computed outside the loop that it is in.
func Pick(typ Type) *Primitive {
	return [...]func() *Primitive{
		Boxed: pick[Value], Int: pick[int], Float: pick[float64], Bool: pick[bool], Str: pick[string],
		Ints: pick[[]int], Floats: pick[[]float64], Strs: pick[[]string], Items: pick[[]any],
	}[typ]().Means(Choice).safe()
}

func pick[T any]() *Primitive {
	return Custom(func(c *Call) func() T {
		position, choices := Arg[int](c, 0), allArgs[T](&Call{Args: c.Args[1:]})
		return func() T { return choices[position.Get()].Get() }
	})
}
