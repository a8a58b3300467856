package value

import "marceau/internal/syntax"

func init() {
	SetType.Define(func(m *Members) {
		m.Constructor(Pure("set(iterable=(), /)", "A new set of an iterable's items.", func(t *Thread, args []any) any {
			return collectSet(t, args[0])
		}))
		defineSetQueries(m)
		defineSetChanges(m)
	})
	FrozenSetType.Define(func(m *Members) {
		m.Constructor(Pure("frozenset(iterable=(), /)", "An unchangeable set of an iterable's items.",
			func(t *Thread, args []any) any {
				s := collectSet(t, args[0])
				s.Frozen = true
				return s
			}))
		defineSetQueries(m)
	})
}

func collectSet(t *Thread, iterable any) *Set {
	if other, ok := iterable.(*Set); ok {
		return &Set{Table: other.Clone()}
	}
	s := &Set{}
	if text, ok := iterable.(string); ok && addChars(&s.Table, text, func(byte, *struct{}) {}) {
		t.Poll()
		return s
	}
	s.expect(iterable)
	if items, ok := AsItems(iterable); ok {
		s.Reserve(min(len(items), fewKeys))
	}
	for item := range Each(t, iterable) {
		s.Add(item)
	}
	return s
}

// toSet is collectSet for a caller that only reads.
func toSet(t *Thread, iterable any) *Set {
	if s, ok := iterable.(*Set); ok {
		return s
	}
	return collectSet(t, iterable)
}

// combined is a new set: s op each of the others in turn.
func (s *Set) combined(t *Thread, op syntax.BinaryOp, others ...any) *Set {
	if len(others) == 0 {
		return s.Copy()
	}
	result := Binary(op, s, toSet(t, others[0])).(*Set)
	for _, other := range others[1:] {
		result.combine(op, toSet(t, other))
	}
	return result
}

// combine is s op= other. It takes time for the items of other, not of s.
func (s *Set) combine(op syntax.BinaryOp, other *Set) {
	if op == syntax.BitAnd {
		s.Table = Binary(op, s, other).(*Set).Table
		return
	}
	for _, item := range other.items() {
		s.combineItem(op, item)
	}
}

func (s *Set) combineItem(op syntax.BinaryOp, item any) {
	if op == syntax.Sub || !s.Add(item) && op == syntax.BitXor {
		s.Delete(item)
	}
}

func defineSetLike(m *Members) {
	m.ContainerMethods()
	m.Methods(Pure("isdisjoint(self, other, /)", "Whether no item is in both.", func(t *Thread, args []any) any {
		for item := range Each(t, args[1]) {
			if Contains(t, args[0], item) {
				return false
			}
		}
		return true
	}))
}

// setOperands gives the operands of a method that takes either *others or one other.
func setOperands(op syntax.BinaryOp, args []any) []any {
	if op == syntax.BitXor {
		return args[1:]
	}
	return args[1].(Tuple)
}

func defineSetQueries(m *Members) {
	operation := func(header, help string, op syntax.BinaryOp) *Builtin {
		return Pure(header, help, func(t *Thread, args []any) any {
			return args[0].(*Set).combined(t, op, setOperands(op, args)...)
		})
	}
	comparison := func(header, help string, op syntax.CompareOp) *Builtin {
		return Pure(header, help, func(t *Thread, args []any) any { return Compare(t, op, args[0], toSet(t, args[1])) })
	}
	defineSetLike(m)
	m.Methods(
		operation("union(self, /, *others)", "The items that are in any.", syntax.BitOr),
		operation("intersection(self, /, *others)", "The items that are in all.", syntax.BitAnd),
		operation("difference(self, /, *others)", "The items that are in none of the others.", syntax.Sub),
		operation("symmetric_difference(self, other, /)", "The items that are in just one of the two.", syntax.BitXor),
		comparison("issubset(self, other, /)", "Whether the other has every item.", syntax.LessEqual),
		comparison("issuperset(self, other, /)", "Whether the set has every item of the other.", syntax.GreaterEqual),
		Pure("copy(self, /)", "A new set of the same items.", func(_ *Thread, args []any) any {
			return args[0].(*Set).Copy()
		}),
	)
}

func defineSetChanges(m *Members) {
	update := func(header, help string, op syntax.BinaryOp) *Builtin {
		return Mutating(header, help, func(t *Thread, args []any) any {
			for _, operand := range setOperands(op, args) {
				if IsIterator(operand) && (op == syntax.BitOr || op == syntax.Sub) {
					ChangeByEach(t, operand, func(item any) { args[0].(*Set).combineItem(op, item) })
					continue
				}
				other := toSet(t, operand)
				t.Affect(ValueEffect)
				args[0].(*Set).combine(op, other)
			}
			return nil
		})
	}
	m.Methods(
		update("update(self, /, *others)", "Add the items of the others.", syntax.BitOr),
		update("intersection_update(self, /, *others)", "Keep only the items that are in all the others.",
			syntax.BitAnd),
		update("difference_update(self, /, *others)", "Remove the items of the others.", syntax.Sub),
		update("symmetric_difference_update(self, other, /)", "Keep the items that are in just one of the two.",
			syntax.BitXor),
		Mutating("add(self, item, /)", "Add an item.", func(_ *Thread, args []any) any {
			args[0].(*Set).Add(args[1])
			return nil
		}),
		Mutating("discard(self, item, /)", "Remove an item if it is there.", func(_ *Thread, args []any) any {
			args[0].(*Set).Delete(setKey(args[1]))
			return nil
		}),
		Mutating("remove(self, item, /)", "Remove an item, which must be there.", func(_ *Thread, args []any) any {
			if _, ok := args[0].(*Set).Delete(setKey(args[1])); !ok {
				panic(NewKeyError(args[1]))
			}
			return nil
		}),
		Mutating("pop(self, /)", "Remove and give the oldest item.", func(_ *Thread, args []any) any {
			s := args[0].(*Set)
			if s.Len() == 0 {
				panic(NewKeyError("pop from an empty set"))
			}
			item, _ := s.Pop(false)
			return item
		}),
		Mutating("clear(self, /)", "Remove every item.", func(_ *Thread, args []any) any {
			args[0].(*Set).Clear()
			return nil
		}),
	)
}
