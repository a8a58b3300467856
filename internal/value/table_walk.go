package value

// TableWalk goes through a dict, a view or a set as its iterator would, for a loop that has it to itself.
type TableWalk struct {
	set            *Set
	view           DictView
	size, position int
	// pair, if set, is the one tuple that serves for all the items.
	pair      Tuple
	boxedPair any
}

// WalkTable gives nil for a value of any other type. With reusePair, an item holds only until the next.
func WalkTable(v any, reusePair bool) *TableWalk {
	switch v := v.(type) {
	case *Set:
		return &TableWalk{set: v, size: v.Len()}
	case *Dict:
		return &TableWalk{view: DictView{v, KeysView}, size: v.Len()}
	case *DictView:
		w := &TableWalk{view: *v, size: v.Len()}
		if reusePair && v.kind == ItemsView {
			w.pair, w.boxedPair = NewTuple(2)
		}
		return w
	}
	return nil
}

// Next gives the next item.
func (w *TableWalk) Next() (item any, ok bool) {
	if w.set != nil {
		if e := nextEntry(w, &w.set.Table); e != nil {
			return e.key, true
		}
		return nil, false
	}
	switch e := nextEntry(w, &w.view.Dict.Table); {
	case e == nil:
		return nil, false
	case w.pair == nil:
		return w.view.item(e.key, e.value), true
	default:
		w.pair[0], w.pair[1] = e.key, e.value
		return w.boxedPair, true
	}
}

func nextEntry[V any](w *TableWalk, t *Table[V]) *tableEntry[V] {
	if t.Len() != w.size {
		panic(ErrResized())
	}
	i := t.Next(w.position)
	if i < 0 {
		return nil
	}
	w.position = i + 1
	return &t.entries[i]
}
