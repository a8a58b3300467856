package primitive

import "marceau/internal/value"

// borrowedKey is a str or a tuple that is only wanted for a look in a table, and so is not built
// unless it is added. It holds until the next primitive, which must have a Key parameter for it.
type borrowedKey struct {
	form  Type // Str, Ints or Items.
	text  string
	ints  []int
	items []any
}

func (k *borrowedKey) box(m *Machine) any {
	switch k.form {
	case Str:
		return m.boxes.Str(k.text)
	case Ints:
		return value.IntTuple(k.ints)
	default:
		return m.buildTuple(k.items)
	}
}

// BorrowStr makes a key of a str.
func BorrowStr() *Primitive {
	return Custom(func(c *Call) func() Value {
		x, key := Arg[string](c, 0), &borrowedKey{form: Str}
		return func() Value {
			key.text = x.Get()
			return ValueOf(key)
		}
	}, Str).Means(Unchanged).safe()
}

// BorrowInts makes a key of a sequence of ints.
func BorrowInts() *Primitive {
	return Custom(func(c *Call) func() Value {
		x, key := Arg[[]int](c, 0), &borrowedKey{form: Ints}
		return func() Value {
			key.ints = x.Get()
			return ValueOf(key)
		}
	}, Ints).Means(AsTuple).safe()
}

// LongestKey bounds the tuples that BorrowTuple takes.
const LongestKey = 4

// BorrowTuple makes a key of its arguments, which are all ints or all Values.
func BorrowTuple(typ Type) *Primitive {
	return Custom(func(c *Call) func() Value {
		n := len(c.Args)
		key := &borrowedKey{form: Ints, ints: make([]int, n, n+CacheLine), items: make([]any, n)}
		if typ == Int {
			return borrowInts(key, allArgs[int](c))
		}
		return borrowValues(c.M, key, allArgs[Value](c))
	}).Means(TupleOf).safe()
}

//go:noinline
func borrowInts(key *borrowedKey, operands []Operand[int]) func() Value {
	return func() Value {
		// An operand may call this very code again.
		var parts [LongestKey]int
		for i, operand := range operands {
			parts[i%LongestKey] = operand.Get()
		}
		for i := range key.ints {
			key.ints[i] = parts[i%LongestKey]
		}
		return ValueOf(key)
	}
}

//go:noinline
func borrowValues(m *Machine, key *borrowedKey, operands []Operand[Value]) func() Value {
	return func() Value {
		var parts [LongestKey]Value
		for i, operand := range operands {
			parts[i%LongestKey] = operand.Get()
		}
		key.form = Ints
		for i := range key.ints {
			n, isInt := parts[i%LongestKey].Int()
			key.ints[i] = n
			if !isInt {
				key.form = Items
			}
		}
		if key.form == Items {
			for i := range key.items {
				key.items[i] = m.Box(parts[i])
			}
		}
		return ValueOf(key)
	}
}

func find[V any](m *Machine, table *value.Table[V], key Value) *V {
	if n, ok := value.UnboxInt(key.ref); ok {
		return table.FindInt(n)
	}
	switch held := key.ref.(type) {
	case intMark:
		return table.FindInt(key.bits)
	case string:
		return table.FindString(held)
	case *borrowedKey:
		switch held.form {
		case Str:
			return table.FindString(held.text)
		case Ints:
			return table.FindInts(held.ints)
		default:
			return table.FindItems(held.items)
		}
	}
	return table.Find(m.Box(key))
}

func insert[V any](m *Machine, table *value.Table[V], key Value) (place *V, added bool) {
	switch held := key.ref.(type) {
	case intMark:
		return table.InsertInt(key.bits, &m.boxes)
	case *borrowedKey:
		switch held.form {
		case Str:
			return table.InsertString(held.text)
		case Ints:
			return table.InsertInts(held.ints, &m.boxes)
		default:
			return table.InsertItems(held.items)
		}
	}
	return table.Insert(m.Box(key))
}
