package collections

import "marceau/internal/value"

func init() { DequeType.Define(defineDeque) }

func defineDeque(m *value.Members) {
	m.Constructor(value.Pure("deque(iterable=(), maxlen=None)",
		"A queue with two ends, which may keep only the latest items.", constructDeque))
	m.Property("maxlen", func(_ *value.Thread, self any) any { return self.(*Deque).Limit })
	m.SequenceMethods()
	defineEnd(m, right, "", "end")
	defineEnd(m, left, "left", "start")
	m.Methods(
		value.Pure("copy(self, /)", "A new deque of the same items.", func(_ *value.Thread, args []any) any {
			d := args[0].(*Deque)
			return NewDeque(d.Items(), d.Limit)
		}),
		value.Mutating("rotate(self, n=1, /)", "Move n items from the end to the start.",
			func(_ *value.Thread, args []any) any {
				args[0].(*Deque).rotate(value.ToInt(args[1]))
				return nil
			}),
		value.Mutating("__setitem__(self, index, value, /)", "Replace an item.", func(_ *value.Thread, args []any) any {
			*args[0].(*Deque).place(args[1]) = args[2]
			return nil
		}),
	)
	for _, name := range []string{"insert", "remove", "reverse", "clear", "__delitem__"} {
		m.Methods(throughList(value.ListType.Method(name)))
	}
}

func constructDeque(t *value.Thread, args []any) any {
	d := &Deque{}
	if args[1] != nil {
		d.Limit = value.ToInt(args[1])
		if value.Less(d.Limit, 0) {
			panic(value.ValueError.New("maxlen must be non-negative"))
		}
	}
	for item := range value.Each(t, args[0]) {
		d.push(right, item)
	}
	return d
}

func defineEnd(m *value.Members, where end, suffix, described string) {
	m.Methods(
		value.Mutating("append"+suffix+"(self, item, /)", "Add an item at the "+described+".",
			func(_ *value.Thread, args []any) any {
				args[0].(*Deque).push(where, args[1])
				return nil
			}),
		value.Mutating("extend"+suffix+"(self, iterable, /)", "Add each item at the "+described+".",
			func(t *value.Thread, args []any) any {
				items := args[1]
				if d, ok := items.(*Deque); ok {
					items = value.Tuple(d.Items()) // It may be this very deque.
				}
				value.ChangeByEach(t, items, func(item any) { args[0].(*Deque).push(where, item) })
				return nil
			}),
		value.Mutating("pop"+suffix+"(self, /)", "Remove and give the item at the "+described+".",
			func(_ *value.Thread, args []any) any {
				return args[0].(*Deque).pop(where)
			}),
	)
}

// throughList borrows a method of list that takes time for every item anyway.
func throughList(method *value.Builtin) *value.Builtin {
	return value.Mutating(method.Header, method.Help, func(t *value.Thread, args []any) any {
		d := args[0].(*Deque)
		list := &value.List{Items: d.Items()}
		method.Body(t, append([]any{list}, args[1:]...))
		if limit, ok := d.Limit.(int); ok && list.Len() > limit {
			panic(value.IndexError.New("deque already at its maximum size"))
		}
		d.Reset(list.Items)
		return nil
	})
}
