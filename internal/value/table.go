package value

import (
	"iter"
	"math"
	"math/bits"
	"slices"
	"unsafe"
)

// Table is a hash table with Python's keys that keeps insertion order. The
// zero Table is empty. Methods raise TypeError for an unhashable key.
type Table[V any] struct {
	entries []tableEntry[V]
	// index holds positions in entries, plus one. A small table has none, and
	// is searched from end to end.
	index   []int32
	removed int
	first   int // Every entry before this one is removed.
}

type tableEntry[V any] struct {
	value V
	hash  int
	key   any
}

const smallTable = 8

// tombstone is the key of a removed entry.
type tombstone struct{}

func (e *tableEntry[V]) live() bool {
	_, removed := e.key.(tombstone)
	return !removed
}

// Len is the number of keys.
func (t *Table[V]) Len() int { return len(t.entries) - t.removed }

// Reserve makes room for n more keys.
func (t *Table[V]) Reserve(n int) { t.entries = slices.Grow(t.entries, n) }

func (t *Table[V]) home(hash int) int {
	return int(uint64(hash) * goldenRatio >> (bits.LeadingZeros64(uint64(len(t.index))) + 1))
}

// Search finds the entry with this hash whose key matches, for callers that
// have no boxed key. The pointer holds until the table next grows.
func (t *Table[V]) Search(hash int, matches func(key any) bool) *V {
	if i := t.position(hash, matches); i >= 0 {
		return &t.entries[i].value
	}
	return nil
}

func (t *Table[V]) position(hash int, matches func(key any) bool) int {
	if t.index == nil {
		for i := range t.entries {
			if e := &t.entries[i]; e.hash == hash && e.live() && matches(e.key) {
				return i
			}
		}
		return -1
	}
	for slot := t.home(hash); t.index[slot] != 0; slot = (slot + 1) & (len(t.index) - 1) {
		i := int(t.index[slot] - 1)
		if e := &t.entries[i]; e.hash == hash && e.live() && matches(e.key) {
			return i
		}
	}
	return -1
}

func (t *Table[V]) find(key any, hash int, depth Nesting) *V {
	return t.Search(hash, func(other any) bool { return depth.Same(key, other) })
}

// Find gives the place of a key's value, or nil.
func (t *Table[V]) Find(key any) *V { return t.find(key, Hash(key), Nesting{}) }

// FindString is Find for a string, which it spares being boxed.
func (t *Table[V]) FindString(key string) *V {
	return t.Search(HashString(key), func(other any) bool {
		s, ok := other.(string)
		return ok && s == key
	})
}

// FindInt is Find for an int, which it spares being boxed.
func (t *Table[V]) FindInt(key int) *V {
	hash := HashInt(key)
	if t.index != nil { // The first slot nearly always settles it.
		slot := t.index[t.home(hash)]
		if slot == 0 {
			return nil
		}
		if e := &t.entries[slot-1]; e.hash == hash && isInt(e.key, key) {
			return &e.value
		}
	}
	return t.Search(hash, func(other any) bool { return isInt(other, key) || Same(key, other) })
}

func isInt(v any, n int) bool {
	held, ok := v.(int)
	return ok && held == n
}

// Insert gives the place of a key's value, adding the key if it is new.
func (t *Table[V]) Insert(key any) (place *V, added bool) { return t.InsertHashed(key, Hash(key)) }

// InsertHashed is Insert for a key whose hash is known.
func (t *Table[V]) InsertHashed(key any, hash int) (place *V, added bool) {
	if place := t.find(key, hash, Nesting{}); place != nil {
		return place, false
	}
	return t.InsertNew(key, hash), true
}

// expect refuses at once keys that are sure to be too many, as those of a range all differ.
func (*Table[V]) expect(keys any) {
	if r, ok := keys.(Range); ok {
		CheckSize(int(min(r.Count(), math.MaxInt)), int(unsafe.Sizeof(tableEntry[V]{})))
	}
}

// InsertNew is InsertHashed for a key that is known not to be there.
func (t *Table[V]) InsertNew(key any, hash int) (place *V) {
	if len(t.entries) >= smallTable && 2*len(t.entries) >= len(t.index) {
		t.rebuild()
	}
	if t.entries == nil {
		t.entries = make([]tableEntry[V], 0, smallTable/2)
	}
	t.entries = Append(t.entries, tableEntry[V]{hash: hash, key: key})
	last := len(t.entries) - 1
	if t.index != nil {
		t.link(last)
	}
	return &t.entries[last].value
}

func (t *Table[V]) link(i int) {
	slot := t.home(t.entries[i].hash)
	for t.index[slot] != 0 {
		slot = (slot + 1) & (len(t.index) - 1)
	}
	t.index[slot] = int32(i + 1)
}

// rebuild drops the removed entries and makes an index with room to spare.
func (t *Table[V]) rebuild() {
	if t.removed > 0 {
		t.entries = slices.DeleteFunc(t.entries, func(e tableEntry[V]) bool { return !e.live() })
		t.removed, t.first = 0, 0
	}
	t.index = make([]int32, 1<<bits.Len(uint(3*max(len(t.entries), smallTable))))
	for i := range t.entries {
		t.link(i)
	}
}

// Delete removes a key and gives its value.
func (t *Table[V]) Delete(key any) (removed V, ok bool) {
	i := t.position(Hash(key), func(other any) bool { return Same(key, other) })
	if i < 0 {
		return removed, false
	}
	_, removed = t.removeAt(i)
	return removed, true
}

// Pop removes the first or the last entry of a table that is not empty.
func (t *Table[V]) Pop(last bool) (key any, v V) {
	if last {
		return t.removeAt(t.lastLive())
	}
	return t.removeAt(t.first)
}

// lastLive finds the last entry. A removed entry's hash says how far back to
// jump, so that popping everything takes linear time.
func (t *Table[V]) lastLive() int {
	end := len(t.entries) - 1
	i := end
	for !t.entries[i].live() {
		i -= t.entries[i].hash
	}
	if i < end {
		t.entries[end].hash = end - i
	}
	return i
}

func (t *Table[V]) removeAt(i int) (key any, v V) {
	key, v = t.entries[i].key, t.entries[i].value
	t.entries[i] = tableEntry[V]{key: tombstone{}, hash: 1}
	t.removed++
	for t.first < len(t.entries) && !t.entries[t.first].live() {
		t.first++
	}
	return key, v
}

// Clear removes every key.
func (t *Table[V]) Clear() { *t = Table[V]{} }

// Clone makes a shallow copy.
func (t *Table[V]) Clone() Table[V] {
	return Table[V]{slices.Clone(t.entries), slices.Clone(t.index), t.removed, t.first}
}

// All ranges over the keys and values in order.
func (t *Table[V]) All() iter.Seq2[any, V] {
	return func(yield func(any, V) bool) {
		for i := t.first; i < len(t.entries); i++ {
			if e := &t.entries[i]; e.live() && !yield(e.key, e.value) {
				return
			}
		}
	}
}

// iterator walks the table as Python does, which forbids a change of size.
func (t *Table[V]) iterator(thread *Thread, typ *Type, backwards bool, item func(key any, v V) any) *Iterator {
	size, i, step := t.Len(), t.first, 1
	if backwards {
		i, step = len(t.entries)-1, -1
	}
	return NewIterator(thread, typ, func(*Thread) (any, bool) {
		if t.Len() != size {
			panic(RuntimeError.New("dictionary or set changed size during iteration"))
		}
		for ; i >= 0 && i < len(t.entries); i += step {
			if e := &t.entries[i]; e.live() {
				i += step
				return item(e.key, e.value), true
			}
		}
		return nil, false
	})
}
