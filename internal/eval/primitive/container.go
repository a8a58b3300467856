package primitive

import (
	"math"

	"marceau/internal/syntax"
	"marceau/internal/types/collections"
	"marceau/internal/value"
)

// asDict gives the dict that a value is, or embeds.
func asDict(v Value) (*value.Dict, bool) {
	switch d := v.ref.(type) {
	case *value.Dict:
		return d, true
	case *collections.Counter:
		return d.Dict, true
	case *collections.DefaultDict:
		return d.Dict, true
	}
	return value.AsDict(v.ref)
}

// withMethods is asDict for a method call, which a record's field could take over.
func withMethods(v Value) (*value.Dict, bool) {
	d, ok := asDict(v)
	return d, ok && !d.Record
}

// ItemAt is container[n].
func ItemAt() *Primitive {
	return Custom(func(c *Call) func() Value {
		x, index := Arg[Value](c, 0), Arg[int](c, 1)
		return func() Value {
			container, n := x.Get(), index.Get()
			if items := plainItems(container); uint(n) < uint(len(items)) {
				return ValueOf(items[n])
			}
			return c.item(container, IntValue(n))
		}
	}, Boxed, Int).Means(Subscript)
}

func plainItems(v Value) []any {
	if list, ok := v.ref.(*value.List); ok {
		return list.Items
	}
	tuple, _ := v.ref.(value.Tuple)
	return tuple
}

// Item is container[key].
func Item() *Primitive {
	return Custom(func(c *Call) func() Value {
		x, y := Arg[Value](c, 0), Arg[Value](c, 1)
		return func() Value {
			container, key := x.Get(), y.Get()
			n, isInt := key.Int()
			if items := plainItems(container); isInt && uint(n) < uint(len(items)) {
				return ValueOf(items[n])
			}
			return c.item(container, key)
		}
	}, Boxed, Boxed).Means(Subscript).keyed(2)
}

// ItemNamed is container[key], for a constant str.
func ItemNamed() *Primitive {
	return Custom(func(c *Call) func() Value {
		x, key, site := Arg[Value](c, 0), c.Constants[1], value.NewKeySite(c.Constants[1].(string))
		return func() Value {
			container := x.Get()
			if d, ok := container.ref.(*value.Dict); ok {
				if place := site.Find(d); place != nil {
					return ValueOf(*place)
				}
			}
			return c.item(container, ValueOf(key))
		}
	}, Boxed, Str).Means(Subscript)
}

func (c *Call) item(container, key Value) Value {
	m := c.enter()
	if n, isInt := key.Int(); isInt {
		if items := plainItems(container); n < 0 && n >= -len(items) {
			return ValueOf(items[len(items)+n])
		}
		if text, ok := container.ref.(string); ok {
			return ValueOf(value.BoxChar(c.cursor.At(text, n)))
		}
		if array, ok := container.ref.(*value.ByteArray); ok && uint(n) < uint(len(array.Data)) {
			return IntValue(int(array.Data[n]))
		}
	}
	if d, ok := asDict(container); ok {
		if place := find(m, &d.Table, key); place != nil {
			return ValueOf(*place)
		}
	}
	return ValueOf(value.Item(m.Thread(), m.Box(container), m.Box(key)))
}

// Slice is container[start:stop:step].
func Slice() *Primitive {
	return Custom(func(c *Call) func() Value {
		w, x, y, z := Arg[Value](c, 0), Arg[Value](c, 1), Arg[Value](c, 2), Arg[Value](c, 3)
		return func() Value {
			container, start, stop, step := w.Get(), x.Get(), y.Get(), z.Get()
			m := c.enter()
			from, hasFrom := start.intOr(0)
			to, hasTo := stop.intOr(math.MaxInt)
			if hasFrom && hasTo && step.ref == nil {
				switch held := container.ref.(type) {
				case string:
					return ValueOf(m.boxes.Str(c.cursor.Substring(held, from, to)))
				case *value.List:
					picked := value.Positions(from, to, 1, len(held.Items))
					list := value.NewList(picked.Len())
					copy(list.Items, held.Items[picked.Start:])
					return ValueOf(list)
				}
			}
			bounds := &value.Slice{Start: m.Box(start), Stop: m.Box(stop), Step: m.Box(step)}
			return ValueOf(value.Item(m.Thread(), m.Box(container), bounds))
		}
	}, Boxed, Boxed, Boxed, Boxed).Means(Slicing)
}

// intOr gives the value if it is an int, or another in place of None.
func (v Value) intOr(none int) (int, bool) {
	if v.ref == nil {
		return none, true
	}
	return v.Int()
}

// Contains is "key in container".
func Contains() *Primitive {
	return Of2(func(m *Machine, key, container Value) bool {
		// A set is sought in a set as a frozenset.
		_, isSet := key.ref.(*value.Set)
		if set, ok := container.ref.(*value.Set); ok && !isSet {
			return find(m, &set.Table, key) != nil
		}
		if d, ok := asDict(container); ok {
			return find(m, &d.Table, key) != nil
		}
		return value.Contains(m.Thread(), m.Box(container), m.Box(key))
	}).comparison(syntax.In).keyed(1)
}

// Len is len(v).
func Len() *Primitive {
	return Custom(func(c *Call) func() int {
		x := Arg[Value](c, 0)
		return func() int {
			v := x.Get()
			switch held := v.ref.(type) {
			case *value.List:
				return len(held.Items)
			case string:
				return c.cursor.Len(held)
			}
			return value.Len(c.enter().Box(v))
		}
	}, Boxed).Means(Length)
}

// Attribute is v.name.
func Attribute(name string) *Primitive {
	return perCall(func() *Primitive {
		var class *value.TupleClass
		position, site := -1, value.NewKeySite(name)
		return Of1(func(m *Machine, v Value) Value {
			if d, ok := v.ref.(*value.Dict); ok && d.Record {
				if place := site.Find(d); place != nil {
					return ValueOf(*place)
				}
			}
			if named, ok := v.ref.(*value.NamedTuple); ok {
				if named.Class != class {
					class, position = named.Class, named.Class.Index(name)
				}
				if position >= 0 {
					return ValueOf(named.Tuple[position])
				}
			}
			return ValueOf(value.Attr(m.Thread(), m.Box(v), name))
		})
	})
}

// HasMethod raises unless a value has an attribute. The VM finds that out before it evaluates arguments.
func HasMethod(name string) *Primitive {
	ofList, ofSet := value.ListType.Method(name) != nil, value.SetType.Method(name) != nil
	ofDict := value.DictType.Method(name) != nil
	p := Custom(func(c *Call) func() bool {
		x := Arg[Value](c, 0)
		c.method.Name = name
		return func() bool {
			v, found := x.Get(), false
			switch held := v.ref.(type) {
			case *value.List:
				found = ofList
			case *value.Dict:
				found = ofDict
			case *value.Set:
				found = ofSet && !held.Frozen
			}
			if !found {
				m := c.enter()
				c.method.Find(m.Thread(), m.Box(v))
			}
			return true
		}
	}, Boxed)
	p.Meaning, p.Method = MethodTest, name
	return p
}

// Display makes a tuple or a list of some Values.
func Display(list bool) *Primitive {
	p := Custom(func(c *Call) func() Value {
		m, operands := c.M, allArgs[Value](c)
		return func() Value {
			var items []any
			var built any
			if list {
				made := value.NewList(len(operands))
				items, built = made.Items, made
			} else {
				items, built = value.NewTuple(len(operands))
			}
			for i, operand := range operands {
				items[i] = m.Box(operand.Get())
			}
			return ValueOf(built)
		}
	}).Means(TupleOf).safe()
	if list {
		p.Meaning = ListOf
	}
	return p
}

// AddToSet adds a key to what is known to be a set.
func AddToSet() *Primitive {
	return Of2(func(m *Machine, set, key Value) bool {
		insert(m, &set.ref.(*value.Set).Table, key)
		return true
	}).keyed(2)
}

// AddToDict sets a key of what is known to be a dict.
func AddToDict() *Primitive {
	return Of3(func(m *Machine, d, key, v Value) bool {
		place, _ := insert(m, &d.ref.(*value.Dict).Table, key)
		*place = m.Box(v)
		return true
	}).keyed(2)
}

// Tally counts a key in what is known to be a dict of ints.
func Tally() *Primitive {
	return Of2(func(m *Machine, counts, key Value) bool {
		d, _ := asDict(counts)
		place, _ := insert(m, &d.Table, key)
		n, _ := (*place).(int)
		*place = m.boxes.Int(n + 1)
		return true
	}).keyed(2)
}
