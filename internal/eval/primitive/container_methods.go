package primitive

import (
	"marceau/internal/types/collections"
	"marceau/internal/value"
)

// ContainerMethods gives the fast forms of the methods of lists, deques, dicts and sets, by name.
// Where two types have a method, one form serves both.
func ContainerMethods() map[string]Forms {
	return map[string]Forms{
		"append":      {Checked2(appendItem).Means(Appending)},
		"pop":         {Checked1(popItem)},
		"appendleft":  {Checked2(appendFirst)},
		"popleft":     {Checked1(popFirst)},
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
	switch self := self.ref.(type) {
	case *value.List:
		self.Items = value.AppendOn(m.thread, self.Items, m.Box(item))
	case *collections.Deque:
		self.Append(m.Box(item), true)
	default:
		return none, false
	}
	return none, true
}

func appendFirst(m *Machine, self, item Value) (none Value, ok bool) {
	deque, ok := self.ref.(*collections.Deque)
	if ok {
		deque.Append(m.Box(item), false)
	}
	return none, ok
}

func popItem(_ *Machine, self Value) (item Value, ok bool) {
	switch self := self.ref.(type) {
	case *value.List:
		return ValueOf(self.Pop(-1)), true
	case *collections.Deque:
		return ValueOf(self.Pop(true)), true
	}
	return item, false
}

func popFirst(_ *Machine, self Value) (item Value, ok bool) {
	deque, ok := self.ref.(*collections.Deque)
	if ok {
		item = ValueOf(deque.Pop(false))
	}
	return item, ok
}

func setItemAt(m *Machine, self Value, i int, v Value) (none Value, ok bool) {
	switch held := self.ref.(type) {
	case *value.List:
		ok = uint(i) < uint(len(held.Items))
		if ok {
			held.Items[i] = m.Box(v)
		}
		return none, ok
	case *value.ByteArray:
		n, isInt := v.Int()
		ok = uint(i) < uint(len(held.Data)) && isInt && n == int(byte(n))
		if ok {
			held.Data[i] = byte(n)
		}
		return none, ok
	}
	return setKey(m, self, IntValue(i), v)
}

func setItem(m *Machine, self, key, v Value) (none Value, ok bool) {
	if i, isInt := key.Int(); isInt {
		return setItemAt(m, self, i, v)
	}
	return setKey(m, self, key, v)
}

func setKey(m *Machine, self, key, v Value) (none Value, ok bool) {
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
