package value

func init() {
	DictType.Define(defineDict)
	RecordType.Define(func(m *Members) {
		m.Constructor(Pure("record(source=(), /, **fields)", "A dict whose keys are attributes too.",
			func(t *Thread, args []any) any {
				record := NewDict(t, args[0], args[1].(*Dict))
				record.Record = true
				return record
			}))
	})
	ValuesView.Define((*Members).ContainerMethods)
	KeysView.Define(defineSetLike)
	ItemsView.Define(defineSetLike)
}

// NewDict is dict(source, **named), where source is a mapping or has pairs.
// Named may be nil.
func NewDict(t *Thread, source any, named *Dict) *Dict {
	d := &Dict{}
	if other, ok := AsMapping(source); ok {
		d.Table = other.Clone()
	} else if keys, ok := FindAttr(t, source, "keys"); ok {
		for key := range Each(t, Call(t, keys)) {
			d.Set(key, Item(t, source, key))
		}
	} else {
		eachPair(t, source, d.Set)
	}
	if named != nil {
		d.Merge(named)
	}
	return d
}

func eachPair(t *Thread, pairs any, visit func(key, v any)) {
	position := 0
	for element := range Each(t, pairs) {
		pair, ok := AsItems(element)
		if !ok && !IsIterable(element) {
			panic(TypeError.New("cannot convert dictionary update sequence element #%d to a sequence", position))
		} else if !ok {
			pair = Collect(t, element)
		}
		if len(pair) != 2 {
			panic(ValueError.New("dictionary update sequence element #%d has length %d; 2 is required", position,
				len(pair)))
		}
		visit(pair[0], pair[1])
		position++
	}
}

func selfDict(args []any) *Dict {
	d, _ := AsDict(args[0])
	return d
}

func defineDict(m *Members) {
	m.Constructor(Pure("dict(source=(), /, **items)", "A new dict from a mapping, pairs or keywords.",
		func(t *Thread, args []any) any {
			return NewDict(t, args[0], args[1].(*Dict))
		}))
	m.Functions(Pure("fromkeys(iterable, value=None, /)", "A dict that gives each key the same value.",
		func(t *Thread, args []any) any {
			d := &Dict{}
			if text, ok := args[0].(string); ok && addChars(&d.Table, text, func(_ byte, v *any) { *v = args[1] }) {
				t.Poll()
				return d
			}
			d.expect(args[0])
			for key := range Each(t, args[0]) {
				d.Set(key, args[1])
			}
			return d
		}))
	m.ContainerMethods()
	m.Methods(
		Pure("get(self, key, default=None, /)", "A key's value, or a default.", func(_ *Thread, args []any) any {
			if v, ok := selfDict(args).Get(args[1]); ok {
				return v
			}
			return args[2]
		}),
		Pure("keys(self, /)", "A live view of the keys.", func(_ *Thread, args []any) any {
			return selfDict(args).View(KeysView)
		}),
		Pure("values(self, /)", "A live view of the values.", func(_ *Thread, args []any) any {
			return selfDict(args).View(ValuesView)
		}),
		Pure("items(self, /)", "A live view of the (key, value) pairs.", func(_ *Thread, args []any) any {
			return selfDict(args).View(ItemsView)
		}),
		Pure("copy(self, /)", "A new dict of the same items.", func(_ *Thread, args []any) any {
			return selfDict(args).Copy()
		}),
	)
	defineDictChanges(m)
}

func defineDictChanges(m *Members) {
	m.Methods(
		Mutating("setdefault(self, key, default=None, /)", "A key's value, set to a default if it had none.",
			func(_ *Thread, args []any) any {
				place, added := selfDict(args).Insert(args[1])
				if added {
					*place = args[2]
				}
				return *place
			}),
		Mutating("update(self, source=(), /, **items)", "Set the items of a mapping, pairs or keywords.",
			func(t *Thread, args []any) any {
				source := args[1]
				if IsIterator(source) { // It may be reading this dict.
					eachPair(t, source, func(key, v any) {
						t.Affect(ValueEffect)
						selfDict(args).Set(key, v)
					})
					source = Tuple{}
				}
				changes := NewDict(t, source, args[2].(*Dict))
				t.Affect(ValueEffect)
				selfDict(args).Merge(changes)
				return nil
			}),
		Mutating("pop(self, key, default=?, /)", "Remove a key and give its value, or a default.",
			func(_ *Thread, args []any) any {
				if v, ok := selfDict(args).Delete(args[1]); ok {
					return v
				}
				if !Given(args[2]) {
					panic(NewKeyError(args[1]))
				}
				return args[2]
			}),
		Mutating("popitem(self, /)", "Remove and give the last pair.", func(_ *Thread, args []any) any {
			return selfDict(args).PopItem(true)
		}),
		Mutating("clear(self, /)", "Remove every key.", func(_ *Thread, args []any) any {
			selfDict(args).Clear()
			return nil
		}),
		Mutating("__setitem__(self, key, value, /)", "Set a key's value.", func(_ *Thread, args []any) any {
			selfDict(args).Set(args[1], args[2])
			return nil
		}),
		Mutating("__delitem__(self, key, /)", "Remove a key.", func(_ *Thread, args []any) any {
			if _, ok := selfDict(args).Delete(args[1]); !ok {
				panic(NewKeyError(args[1]))
			}
			return nil
		}),
	)
}

// PopItem removes and gives the first or the last pair, or raises.
func (d *Dict) PopItem(last bool) Tuple {
	if d.Len() == 0 {
		panic(NewKeyError("popitem(): dictionary is empty"))
	}
	key, v := d.Pop(last)
	return Tuple{key, v}
}
