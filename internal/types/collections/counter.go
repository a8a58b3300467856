// Package collections holds the containers of Python's collections module.
package collections

import (
	"math"

	"marceau/internal/syntax"
	"marceau/internal/value"
)

// Counter is a dict of counts, in which a missing key counts 0.
type Counter struct{ *value.Dict }

// CounterType is collections.Counter.
var CounterType = value.NewType("collections.Counter", value.DictType)

var elementsType = value.NewType("itertools.chain", nil)

func init() { CounterType.Define(defineCounter) }

func defineCounter(m *value.Members) {
	m.Constructor(value.Pure("Counter(iterable=None, /, **counts)", "A dict of how often each item occurs.",
		func(t *value.Thread, args []any) any {
			return tally(t, args[0], args[1])
		}))
	m.Functions(value.Pure("fromkeys(iterable, v=None)", "Not supported: use Counter(iterable).",
		func(*value.Thread, []any) any {
			panic(value.NotImplementedError.New("Counter.fromkeys() is undefined").WithHint("use Counter(iterable)"))
		}))
	adjust := func(op syntax.BinaryOp) value.Body {
		return func(t *value.Thread, args []any) any {
			c, source := args[0].(*Counter), args[1]
			if _, isSequence := value.AsItems(source); isSequence || value.IsIterator(source) {
				value.ChangeByEach(t, source, func(item any) { c.step(t, op, item) })
				source = nil
			}
			if source == nil && args[2].(*value.Dict).Len() == 0 {
				return nil
			}
			changes := tally(t, source, args[2])
			t.Affect(value.ValueEffect)
			c.adjust(op, changes.Dict)
			return nil
		}
	}
	m.Methods(
		value.Mutating("update(self, iterable=None, /, **counts)", "Add to the counts.", adjust(syntax.Add)),
		value.Mutating("subtract(self, iterable=None, /, **counts)", "Take from the counts.", adjust(syntax.Sub)),
		value.Mutating("__delitem__(self, key, /)", "Remove a key if it is there.",
			func(_ *value.Thread, args []any) any {
				args[0].(*Counter).Delete(args[1])
				return nil
			}),
		value.Pure("copy(self)", "A new Counter of the same counts.", func(_ *value.Thread, args []any) any {
			return &Counter{args[0].(*Counter).Copy()}
		}),
		value.Pure("total(self)", "The sum of the counts.", func(_ *value.Thread, args []any) any {
			var total any = 0
			for _, count := range args[0].(*Counter).All() {
				total = value.Binary(syntax.Add, total, count)
			}
			return total
		}),
		value.Pure("most_common(self, n=None)", "The (item, count) pairs, commonest first.",
			func(t *value.Thread, args []any) any {
				limit := math.MaxInt
				if args[1] != nil {
					limit = max(value.SliceBound(args[1]), 0)
				}
				return &value.List{Items: args[0].(*Counter).mostCommon(t, limit)}
			}),
		value.Pure("elements(self)", "Each item, as many times as it counts.", func(t *value.Thread, args []any) any {
			return args[0].(*Counter).elements(t)
		}),
	)
}

// tally is Counter(source, **named).
func tally(t *value.Thread, source, named any) *Counter {
	if text, ok := source.(string); ok && named.(*value.Dict).Len() == 0 {
		if counts := value.CountChars(text); counts != nil {
			t.Poll()
			return &Counter{counts}
		}
	}
	c := &Counter{value.DictWithRoom(8)}
	if _, isDict := value.AsDict(source); isDict || value.TypeOf(source) == ChainMapType {
		c.Dict = value.NewDict(t, source, nil)
	} else if source != nil {
		for item := range value.Each(t, source) {
			place := c.Find(item)
			if text, ok := item.(string); ok && place == nil {
				item = t.Boxes.Str(text) // Keys are compared sooner if they lie together, not all over a long text.
			}
			if place == nil {
				place, _ = c.Insert(item)
			}
			count, _ := (*place).(int)
			*place = t.Boxes.Int(count + 1)
		}
	}
	c.adjust(syntax.Add, named.(*value.Dict))
	return c
}

// step counts an item once more, or once less.
func (c *Counter) step(t *value.Thread, op syntax.BinaryOp, item any) {
	place, added := c.Insert(item)
	if added {
		*place = 0
	}
	if count, ok := (*place).(int); ok && op == syntax.Add && count < math.MaxInt {
		*place = t.Boxes.Int(count + 1)
	} else {
		*place = value.Binary(op, *place, 1)
	}
}

func (c *Counter) adjust(op syntax.BinaryOp, changes *value.Dict) {
	for key, change := range changes.All() {
		c.Set(key, value.Binary(op, c.count(key), change))
	}
}

func (c *Counter) count(key any) any {
	if count, ok := c.Get(key); ok {
		return count
	}
	return 0
}

func (c *Counter) mostCommon(t *value.Thread, limit int) []any {
	keys, counts := make([]any, 0, c.Len()), make([]any, 0, c.Len())
	for key, count := range c.All() {
		keys, counts = append(keys, key), append(counts, count)
	}
	pairs := make([]any, min(limit, len(keys)))
	for i, e := range value.OrderOf(t, nil, counts, true)[:len(pairs)] {
		pairs[i] = value.Pair(keys[e.Index], counts[e.Index])
	}
	return pairs
}

func (c *Counter) elements(t *value.Thread) *value.Iterator {
	keys, left := c.Iter(t), 0
	var key any
	return value.NewIterator(t, elementsType, func(t *value.Thread) (_ any, ok bool) {
		for left <= 0 {
			key, ok = keys.Next(t)
			if !ok {
				return nil, false
			}
			left = value.ToInt(c.count(key))
		}
		left--
		return key, true
	})
}

// Type implements value.Object.
func (c *Counter) Type() *value.Type { return CounterType }

// Item implements value.Indexable.
func (c *Counter) Item(_ *value.Thread, key any) any { return c.count(key) }

// Repr implements value.Representable.
func (c *Counter) Repr(p *value.Printer) {
	if c.Len() == 0 {
		p.Text("Counter()")
		return
	}
	shown := c.Dict
	// Counts that cannot be ordered are shown as they stand.
	_ = value.Detached(func(t *value.Thread) { shown = value.NewDict(t, value.Tuple(c.mostCommon(t, c.Len())), nil) })
	p.Inside(c, "...", func() { p.Items("Counter(", []any{shown}, ")") })
}

// eachPair visits the keys of both counters, with the count in each.
func (c *Counter) eachPair(other *Counter, visit func(key, mine, theirs any)) {
	for key, mine := range c.All() {
		visit(key, mine, other.count(key))
	}
	for key, theirs := range other.All() {
		if !c.Contains(key) {
			visit(key, 0, theirs)
		}
	}
}

// Equal implements value.Comparable.
func (c *Counter) Equal(other any, depth value.Nesting) bool {
	that, ok := other.(*Counter)
	if !ok {
		return c.Dict.Equal(other, depth)
	}
	c.eachPair(that, func(_, mine, theirs any) { ok = ok && depth.Equal(mine, theirs) })
	return ok
}

// Compare implements value.Ordered: one multiset is within another.
func (c *Counter) Compare(op syntax.CompareOp, other any, depth value.Nesting) (result, ok bool) {
	that, ok := other.(*Counter)
	if !ok {
		return false, false
	}
	result = op.Holds(0) || !c.Equal(that, depth)
	c.eachPair(that, func(_, mine, theirs any) {
		result = result && (depth.Equal(mine, theirs) || depth.Order(op, mine, theirs))
	})
	return result, true
}

// Binary implements value.Operand. Only positive counts are kept.
func (c *Counter) Binary(op syntax.BinaryOp, other any, reflected bool) (any, bool) {
	that, ok := other.(*Counter)
	if !ok || op != syntax.Add && op != syntax.Sub && op != syntax.BitOr && op != syntax.BitAnd {
		return c.Dict.Binary(op, other, reflected)
	}
	result := &Counter{&value.Dict{}}
	c.eachPair(that, func(key, count, theirs any) {
		if op == syntax.Add || op == syntax.Sub {
			count = value.Binary(op, count, theirs)
		} else if value.Less(count, theirs) == (op == syntax.BitOr) {
			count = theirs
		}
		if value.Less(0, count) {
			result.Set(key, count)
		}
	})
	return result, true
}

// Unary implements value.UnaryOperand.
func (c *Counter) Unary(op syntax.UnaryOp) (any, bool) {
	empty := &Counter{&value.Dict{}}
	switch op {
	case syntax.Pos:
		return empty.Binary(syntax.Add, c, false)
	case syntax.Neg:
		return empty.Binary(syntax.Sub, c, false)
	default:
		return nil, false
	}
}
