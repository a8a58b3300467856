package value

import "slices"

func init() {
	TupleType.Define(defineTuple)
	ListType.Define(defineList)
}

func defineTuple(m *Members) {
	m.Constructor(Pure("tuple(iterable=(), /)", "A tuple of an iterable's items.", func(t *Thread, args []any) any {
		if _, ok := args[0].(Tuple); ok {
			return args[0]
		}
		return Tuple(Collect(t, args[0]))
	}))
	m.SequenceMethods()
}

// SequenceMethods adds count, index and ContainerMethods to a type whose
// instances have a length and can be looped over.
func (m *Members) SequenceMethods() {
	m.ContainerMethods()
	m.Methods(
		Pure("count(self, value, /)", "How many items equal a value.", func(t *Thread, args []any) any {
			count := 0
			for item := range Each(t, args[0]) {
				count += BoolToInt(Same(item, args[1]))
			}
			return count
		}),
		Pure("index(self, value, start=0, stop=9223372036854775807, /)",
			"The position of the first item that equals a value.",
			func(t *Thread, args []any) any {
				items, ok := AsItems(args[0])
				if !ok {
					items = Collect(t, args[0])
				}
				within := Positions(SliceBound(args[2]), SliceBound(args[3]), 1, len(items))
				for i := within.Start; i < within.Stop; i++ {
					if Same(items[i], args[1]) {
						return i
					}
				}
				panic(errNotIn(args[1], args[0]))
			}),
	)
}

func errNotIn(item, sequence any) *Exception {
	return ValueError.New("%s is not in %s", quoteBriefly(item), TypeName(sequence))
}

func defineList(m *Members) {
	m.Constructor(Pure("list(iterable=(), /)", "A new list of an iterable's items.", func(t *Thread, args []any) any {
		return &List{Collect(t, args[0])}
	}))
	m.SequenceMethods()
	m.Methods(
		Pure("copy(self, /)", "A new list of the same items.", func(t *Thread, args []any) any {
			return &List{Collect(t, args[0])}
		}),
		Mutating("pop(self, index=-1, /)", "Remove and give the item at a position.", popFromList),
		listChange("append(self, item, /)", "Add an item at the end.", func(_ *Thread, l *List, args []any) {
			l.Items = Append(l.Items, args[0])
		}),
		listChange("extend(self, iterable, /)", "Add an iterable's items at the end.",
			func(t *Thread, l *List, args []any) {
				if IsIterator(args[0]) {
					ChangeByEach(t, args[0], func(item any) { l.Items = Append(l.Items, item) })
					return
				}
				more := collectForChange(t, args[0])
				l.replace(len(l.Items), len(l.Items), more...)
			}),
		listChange("insert(self, index, item, /)", "Add an item before a position.",
			func(_ *Thread, l *List, args []any) {
				i := Positions(ToInt(args[0]), 0, 1, len(l.Items)).Start
				l.replace(i, i, args[1])
			}),
		listChange("remove(self, value, /)", "Remove the first item that equals a value.",
			func(_ *Thread, l *List, args []any) {
				i := slices.IndexFunc(l.Items, func(item any) bool { return Same(item, args[0]) })
				if i < 0 {
					panic(errNotIn(args[0], l))
				}
				l.replace(i, i+1)
			}),
		listChange("clear(self, /)", "Remove every item.", func(_ *Thread, l *List, _ []any) { l.Items = nil }),
		listChange("reverse(self, /)", "Reverse the list in place.", func(_ *Thread, l *List, _ []any) {
			slices.Reverse(l.Items)
		}),
		listChange("sort(self, /, *, key=None, reverse=False)", "Sort the list in place, stably.", sortList),
		listChange("__setitem__(self, index, value, /)", "Replace an item or a slice.", setListItem),
		listChange("__delitem__(self, index, /)", "Remove an item or a slice.", deleteListItem),
	)
}

// listChange declares a method that gives None. Change gets the arguments after self.
func listChange(header, help string, change func(t *Thread, l *List, args []any)) *Builtin {
	return Mutating(header, help, func(t *Thread, args []any) any {
		change(t, args[0].(*List), args[1:])
		return nil
	})
}

// collectForChange is Collect ahead of a change. Collecting can give up the
// lock, and new readers may start meanwhile, so the change is announced afresh.
func collectForChange(t *Thread, iterable any) []any {
	items := Collect(t, iterable)
	t.Affect(ValueEffect)
	return items
}

func (l *List) replace(start, stop int, items ...any) {
	CheckSize(len(l.Items)+len(items), ItemSize)
	l.Items = slices.Replace(l.Items, start, stop, items...)
}

func popFromList(_ *Thread, args []any) any { return args[0].(*List).Pop(ToInt(args[1])) }

// Pop is l.pop(index).
func (l *List) Pop(index int) any {
	if len(l.Items) == 0 {
		panic(IndexError.New("pop from empty list"))
	}
	i := len(l.Items) - 1
	if index != -1 {
		i = Position(index, len(l.Items), "pop")
	}
	item := l.Items[i]
	switch i {
	case len(l.Items) - 1:
		l.Items[i], l.Items = nil, l.Items[:i]
	case 0:
		// A list used as a queue need not be moved up each time.
		l.Items[0], l.Items = nil, l.Items[1:]
	default:
		l.replace(i, i+1)
	}
	return item
}

func sortList(t *Thread, l *List, args []any) {
	sorted := Sorted(t, l, args[0], ToInt(args[1]) != 0)
	if len(sorted) != len(l.Items) {
		panic(ValueError.New("list modified during sort"))
	}
	t.Affect(ValueEffect)
	l.Items = sorted
}

func setListItem(t *Thread, l *List, args []any) {
	slice, ok := args[0].(*Slice)
	if !ok {
		l.Items[Position(args[0], len(l.Items), "list assignment")] = args[1]
		return
	}
	items := collectForChange(t, args[1])
	positions := slice.Over(len(l.Items))
	if positions.Step == 1 {
		l.replace(positions.Start, max(positions.Start, positions.Stop), items...)
		return
	}
	if positions.Len() != len(items) {
		panic(ValueError.New("attempt to assign sequence of size %d to extended slice of size %d", len(items),
			positions.Len()))
	}
	for i, item := range items {
		l.Items[positions.At(i)] = item
	}
}

func deleteListItem(_ *Thread, l *List, args []any) {
	slice, ok := args[0].(*Slice)
	if !ok {
		i := Position(args[0], len(l.Items), "list assignment")
		l.replace(i, i+1)
		return
	}
	positions := slice.Over(len(l.Items))
	kept := make([]any, 0, len(l.Items)-positions.Len())
	for i, item := range l.Items {
		if !positions.ContainsInt(i) {
			kept = append(kept, item)
		}
	}
	l.Items = kept
}
