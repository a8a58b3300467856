package value

// These forms of Find and Insert take a key that is not boxed, and box it only if it is new.

// FindString is Find for a str.
func (t *Table[V]) FindString(key string) *V { return t.findString(key, HashString(key)) }

func (t *Table[V]) findString(key string, hash int) *V {
	for i, tried := t.candidate(hash, 0); i >= 0; i, tried = t.candidate(hash, tried) {
		e := &t.entries[i]
		if held, ok := e.key.(string); ok && held == key {
			return &e.value
		}
	}
	return nil
}

// InsertString is Insert for a str.
func (t *Table[V]) InsertString(key string) (place *V, added bool) {
	hash := HashString(key)
	if place := t.findString(key, hash); place != nil {
		return place, false
	}
	return t.InsertNew(key, hash), true
}

// FindInt is Find for an int.
func (t *Table[V]) FindInt(key int) *V {
	hash := HashInt(key)
	for i, tried := t.candidate(hash, 0); i >= 0; i, tried = t.candidate(hash, tried) {
		e := &t.entries[i]
		// Where ints are their own hashes, the held one need not be fetched from memory.
		if _, isInt := e.key.(int); isInt && hash == key && !t.aliased || equalsInt(e.key, key) {
			return &e.value
		}
	}
	return nil
}

// InsertInt is Insert for an int.
func (t *Table[V]) InsertInt(key int, boxes *Boxes) (place *V, added bool) {
	if place := t.FindInt(key); place != nil {
		return place, false
	}
	return t.InsertNew(boxes.Int(key), HashInt(key)), true
}

func equalsInt(v any, n int) bool {
	if held, ok := v.(int); ok {
		return held == n
	}
	return Same(n, v)
}

// FindInts is Find for a tuple of ints.
func (t *Table[V]) FindInts(items []int) *V {
	hash, telling := hashInts(items)
	return t.findInts(items, hash, telling)
}

func (t *Table[V]) findInts(items []int, hash int, telling bool) *V {
	for i, tried := t.candidate(hash, 0); i >= 0; i, tried = t.candidate(hash, tried) {
		e := &t.entries[i]
		if _, isTuple := e.key.(Tuple); isTuple && telling && !t.aliased || equalsInts(e.key, items) {
			return &e.value
		}
	}
	return nil
}

func equalsInts(v any, items []int) bool {
	held, ok := AsTuple(v)
	if !ok || len(held) != len(items) {
		return false
	}
	for i, item := range held {
		if n, isInt := item.(int); (!isInt || n != items[i]) && !equalsInt(item, items[i]) {
			return false
		}
	}
	return true
}

// InsertInts is Insert for a tuple of ints.
func (t *Table[V]) InsertInts(items []int, boxes *Boxes) (place *V, added bool) {
	hash, telling := hashInts(items)
	if place := t.findInts(items, hash, telling); place != nil {
		return place, false
	}
	boxed, key := NewTuple(len(items))
	for i, n := range items {
		boxed[i] = boxes.Int(n)
	}
	if telling {
		return t.add(key, hash), true
	}
	return t.InsertNew(key, hash), true
}

// FindItems is Find for a tuple of items, which it only borrows.
func (t *Table[V]) FindItems(items []any) *V {
	var room [longestPacked]int
	if ints, ok := asInts(items, &room); ok {
		return t.FindInts(ints)
	}
	return t.findItems(items, Nesting{}.Deeper().hashItems(items))
}

func (t *Table[V]) findItems(items []any, hash int) *V {
	for i, tried := t.candidate(hash, 0); i >= 0; i, tried = t.candidate(hash, tried) {
		e := &t.entries[i]
		held, ok := AsTuple(e.key)
		if ok && len(held) == len(items) && (Nesting{}).Deeper().equalItems(items, held) {
			return &e.value
		}
	}
	return nil
}

// InsertItems is Insert for a tuple of items, which it only borrows.
func (t *Table[V]) InsertItems(items []any) (place *V, added bool) {
	hash := Nesting{}.Deeper().hashItems(items)
	if place := t.findItems(items, hash); place != nil {
		return place, false
	}
	copied, key := NewTuple(len(items))
	copy(copied, items)
	return t.InsertNew(key, hash), true
}
