package value

import "slices"

// The special methods here are only another spelling of operators and builtin
// functions, for those who want a function: sorted(names, key=ages.__getitem__).

func init() {
	ObjectType.Define(defineObject)
	TypeType.Define(defineType)
	StrType.Define((*Members).ContainerMethods)
	BytesType.Define((*Members).ContainerMethods)
	for _, only := range []any{nil, Ellipsis, NotImplemented} {
		TypeOf(only).Define(func(m *Members) {
			m.Constructor(Pure(m.owner.Name+"()", Repr(only)+".", func(*Thread, []any) any { return only }))
		})
	}
	for _, typ := range []*Type{BuiltinType, FunctionType} {
		typ.Define(func(m *Members) { m.Property("__call__", func(_ *Thread, self any) any { return self }) })
	}
}

func defineObject(m *Members) {
	m.Constructor(Pure("object()", "A value that equals only itself.", func(*Thread, []any) any {
		return NewSentinel()
	}))
	m.Property("__class__", func(_ *Thread, self any) any { return TypeOf(self) })
	m.Methods(
		Pure("__repr__(self, /)", "The same as repr(self).", func(_ *Thread, args []any) any { return Repr(args[0]) }),
		Pure("__str__(self, /)", "The same as str(self).", func(_ *Thread, args []any) any { return Str(args[0]) }),
		Pure("__hash__(self, /)", "The same as hash(self).", func(t *Thread, args []any) any {
			return PublicHash(t, args[0])
		}),
		Pure("__format__(self, spec, /)", "The same as format(self, spec).", func(_ *Thread, args []any) any {
			return Format(args[0], ToStr(args[1], "__format__() argument"))
		}),
	)
}

func defineType(m *Members) {
	m.Constructor(Pure("type(object, bases=?, members=?, /)", "The type of a value.", func(_ *Thread, args []any) any {
		switch {
		case Given(args[2]):
			panic(NotImplementedError.New("making a class with type() is not supported").
				WithHint("use o() or collections.namedtuple"))
		case Given(args[1]):
			panic(TypeError.New("type() takes 1 or 3 arguments"))
		}
		return TypeOf(args[0])
	}))
	m.Property("__qualname__", func(_ *Thread, self any) any { return self.(*Type).Name })
	m.Property("__module__", func(_ *Thread, self any) any {
		if module := self.(*Type).Module; module != "" {
			return module
		}
		return BuiltinsModule
	})
	m.Property("__mro__", func(_ *Thread, self any) any { return self.(*Type).lineage() })
	m.Methods(Pure("mro(self, /)", "The type and its ancestors.", func(_ *Thread, args []any) any {
		return &List{args[0].(*Type).lineage()}
	}))
	m.Property("__bases__", func(_ *Thread, self any) any {
		lineage := self.(*Type).lineage()
		return lineage[1:min(2, len(lineage))]
	})
}

func (typ *Type) lineage() (types Tuple) {
	for ; typ != nil; typ = typ.Base {
		types = append(types, typ)
	}
	return types
}

// ContainerMethods adds the special methods behind len(), iter() and "in", and
// behind x[key] unless the type is a set or a view.
func (m *Members) ContainerMethods() {
	m.Methods(
		Pure("__len__(self, /)", "The same as len(self).", func(_ *Thread, args []any) any { return Len(args[0]) }),
		Pure("__iter__(self, /)", "The same as iter(self).", func(t *Thread, args []any) any {
			return Iter(t, args[0])
		}),
		Pure("__contains__(self, item, /)", "The same as item in self.", func(t *Thread, args []any) any {
			return Contains(t, args[0], args[1])
		}),
	)
	if !slices.Contains([]*Type{SetType, FrozenSetType, KeysView, ValuesView, ItemsView}, m.owner) {
		m.Methods(Pure("__getitem__(self, key, /)", "The same as self[key].", func(t *Thread, args []any) any {
			return Item(t, args[0], args[1])
		}))
	}
}

// Advance is next(it).
func (it *Iterator) Advance(t *Thread) any {
	item, ok := it.Next(t)
	if !ok {
		panic(&Exception{Class: StopIteration})
	}
	return item
}

// Field implements HasFields, as iterators have many types and no common base.
func (it *Iterator) Field(name string) (any, bool) {
	switch name {
	case "__next__":
		return Pure("__next__()", "The same as next(self).", func(t *Thread, _ []any) any {
			return it.Advance(t)
		}), true
	case "__iter__":
		return Pure("__iter__()", "The iterator itself.", func(*Thread, []any) any { return it }), true
	}
	return nil, false
}

// FieldNames implements HasFields.
func (it *Iterator) FieldNames() []string { return []string{"__iter__", "__next__"} }
