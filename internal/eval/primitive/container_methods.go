package primitive

import "marceau/internal/value"

// ContainerMethods gives the fast forms of the methods of lists, dicts and sets, by name.
// Where two types have a method, one form serves both.
func ContainerMethods() map[string]Forms {
	return map[string]Forms{
		"append":      {Checked2(appendItem).Means(Appending)},
		"pop":         {Checked1(popItem)},
		"__setitem__": {Checked3(setItemAt).Means(Storing), Checked3(setItem).keyed(2).Means(Storing)},
		"add":         {Checked2(addItem).keyed(2)},
		"setdefault":  {Checked3(setDefault).keyed(2)},
		"get": {
			Checked3(get).keyed(2).Means(Lookup),
			Checked2(func(m *Machine, self, key Value) (Value, bool) { return get(m, self, key, Value{}) }).keyed(2),
		},
	}
}

func appendItem(m *Machine, self, item Value) (none Value, ok bool) {
	list, ok := self.ref.(*value.List)
	if ok {
		list.Items = value.Append(list.Items, m.Box(item))
	}
	return none, ok
}

func popItem(_ *Machine, self Value) (item Value, ok bool) {
	list, ok := self.ref.(*value.List)
	if ok {
		item = ValueOf(list.Pop(-1))
	}
	return item, ok
}

func setItemAt(m *Machine, self Value, i int, v Value) (none Value, ok bool) {
	if list, isList := self.ref.(*value.List); isList && uint(i) < uint(len(list.Items)) {
		list.Items[i] = m.Box(v)
		return none, true
	}
	return setItem(m, self, IntValue(i), v)
}

func setItem(m *Machine, self, key, v Value) (none Value, ok bool) {
	if list, isList := self.ref.(*value.List); isList {
		i, isInt := key.Int()
		ok = isInt && uint(i) < uint(len(list.Items))
		if ok {
			list.Items[i] = m.Box(v)
		}
		return none, ok
	}
	d, ok := withMethods(self)
	if ok {
		place, _ := insert(m, &d.Table, key)
		*place = m.Box(v)
	}
	return none, ok
}

func addItem(m *Machine, self, key Value) (none Value, ok bool) {
	set, ok := self.ref.(*value.Set)
	if !ok || set.Frozen {
		return none, false
	}
	insert(m, &set.Table, key)
	return none, true
}

func setDefault(m *Machine, self, key, otherwise Value) (Value, bool) {
	d, ok := withMethods(self)
	if !ok {
		return Value{}, false
	}
	place, added := insert(m, &d.Table, key)
	if added {
		*place = m.Box(otherwise)
	}
	return ValueOf(*place), true
}

func get(m *Machine, self, key, otherwise Value) (Value, bool) {
	d, ok := withMethods(self)
	if !ok {
		return Value{}, false
	}
	if place := find(m, &d.Table, key); place != nil {
		return ValueOf(*place), true
	}
	return otherwise, true
}
