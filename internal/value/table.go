package value

import (
	"iter"
	"math"
	"math/bits"
	"slices"
	"unsafe"

	"marceau/internal/sys/memory"
)

// Table is a hash table with Python's keys that keeps insertion order. The
// zero Table is empty. Methods raise TypeError for an unhashable key.
type Table[V any] struct {
	entries []tableEntry[V]
	// A slot of index holds a position in entries, plus one. The bits that this leaves free
	// hold some of the hash, so that a search seldom reads an entry in vain. A small table
	// has no index, and is searched from end to end.
	index   []uint32
	removed int32
	first   int32 // Every entry before this one is removed.
	// aliased is set once hasAlias is true of a key.
	aliased bool
}

type tableEntry[V any] struct {
	value V
	hash  int
	key   any
}

const (
	smallTable = 8
	// fewKeys is how many it costs little to make room for in vain.
	fewKeys = 64
)

// tombstone is the key of a removed entry.
type tombstone struct{}

func (e *tableEntry[V]) live() bool {
	_, removed := e.key.(tombstone)
	return !removed
}

// Len is the number of keys.
func (t *Table[V]) Len() int { return len(t.entries) - int(t.removed) }

// Reserve makes room for n more keys.
func (t *Table[V]) Reserve(n int) {
	t.entries = slices.Grow(t.entries, n)
	if size := len(t.entries) + n; size > smallTable && 2*size > len(t.index) {
		t.rebuild(2*size - 1)
	}
}

// route is the order in which the slots are searched for a hash. It starts at a slot that keeps
// neighbouring ints together, and so in the cache. Runs of those fill whole stretches of the index,
// so after each pair of slots it takes a long stride.
type route struct {
	home, stride int
	// tag is the part of the hash that slots hold.
	tag uint32
}

func (t *Table[V]) route(hash int) route {
	size := bits.TrailingZeros64(uint64(len(t.index))) & 31
	mixed := uint64(hash) * goldenRatio
	shuffle := uint64(hash) >> size * goldenRatio >> 32 >> (32 - size)
	return route{home: hash + int(shuffle), stride: int(mixed>>30)&^1 | 2, tag: uint32(mixed>>32) >> size << size}
}

// slot gives the place to look at after so many others. All have their turn, as a stride is an odd number of pairs.
func (r route) slot(tried, mask int) int { return ((r.home + tried>>1*r.stride) ^ tried&1) & mask }

// candidate gives the position of the next entry that has a hash, or -1. Tried is how
// many places the search has looked at, at first none.
func (t *Table[V]) candidate(hash, tried int) (position, nowTried int) {
	if t.index == nil {
		for i := tried; i < len(t.entries); i++ {
			if e := &t.entries[i]; e.hash == hash && e.live() {
				return i, i + 1
			}
		}
		return -1, 0
	}
	r := t.route(hash)
	mask := len(t.index) - 1
	for {
		held := t.index[r.slot(tried, mask)]
		tried++
		if held == 0 {
			return -1, 0
		}
		if i := int(held ^ r.tag); i <= mask && t.entries[i-1].hash == hash && t.entries[i-1].live() {
			return i - 1, tried
		}
	}
}

// Search finds the entry with this hash whose key matches, for callers that
// have no boxed key. The pointer holds until the table next grows.
func (t *Table[V]) Search(hash int, matches func(key any) bool) *V {
	for i, tried := t.candidate(hash, 0); i >= 0; i, tried = t.candidate(hash, tried) {
		if e := &t.entries[i]; matches(e.key) {
			return &e.value
		}
	}
	return nil
}

func (t *Table[V]) position(key any, hash int, depth Nesting) int {
	i, tried := t.candidate(hash, 0)
	for i >= 0 && !sameBox(key, t.entries[i].key) && !depth.Same(key, t.entries[i].key) {
		i, tried = t.candidate(hash, tried)
	}
	return i
}

func (t *Table[V]) find(key any, hash int, depth Nesting) *V {
	if i := t.position(key, hash, depth); i >= 0 {
		return &t.entries[i].value
	}
	return nil
}

// Find gives the place of a key's value, or nil.
func (t *Table[V]) Find(key any) *V {
	switch key := key.(type) {
	case int:
		return t.FindInt(key)
	case string:
		return t.FindString(key)
	case Tuple:
		return t.FindItems(key)
	}
	return t.find(key, Hash(key), Nesting{})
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
	t.aliased = t.aliased || hasAlias(key, hash)
	return t.add(key, hash)
}

// add is InsertNew for a key that is known to have no alias.
func (t *Table[V]) add(key any, hash int) (place *V) {
	if len(t.entries) >= smallTable && 2*len(t.entries) >= len(t.index) {
		t.rebuild(0)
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

// link puts an entry in the index. It takes over the slot of a removed entry that is like it,
// or else a key that came and went again and again would be further from home each time.
func (t *Table[V]) link(i int) {
	r, mask := t.route(t.entries[i].hash), len(t.index)-1
	for tried := 0; ; tried++ {
		slot := &t.index[r.slot(tried, mask)]
		other := int(*slot ^ r.tag)
		if *slot == 0 || t.removed > 0 && other <= mask && !t.entries[other-1].live() {
			*slot = r.tag | uint32(i+1)
			return
		}
	}
}

// rebuild drops the removed entries and makes an index with room to spare, and more than some slots.
func (t *Table[V]) rebuild(slots int) {
	if t.removed > 0 {
		t.entries = slices.DeleteFunc(t.entries, func(e tableEntry[V]) bool { return !e.live() })
		t.removed, t.first = 0, 0
	}
	size := 1 << bits.Len(uint(max(3*len(t.entries), 3*smallTable, slots)))
	t.index = memory.Make[uint32](size, size)
	for from := 0; from < len(t.entries); from += fetchedAtOnce {
		to := min(from+fetchedAtOnce, len(t.entries))
		t.fetchHomes(t.entries[from:to])
		for i := from; i < to; i++ {
			t.link(i)
		}
	}
}

// fetchedAtOnce is about how many reads from memory a processor can have under way.
const fetchedAtOnce = 32

// fetchHomes brings the first slots of some entries into the cache. Without link's branches, the reads overlap.
//
//go:noinline
func (t *Table[V]) fetchHomes(entries []tableEntry[V]) (all uint32) {
	for i := range entries {
		all |= t.index[t.route(entries[i].hash).slot(0, len(t.index)-1)]
	}
	return all
}

// Delete removes a key and gives its value.
func (t *Table[V]) Delete(key any) (removed V, ok bool) {
	i := t.position(key, Hash(key), Nesting{})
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
	return t.removeAt(int(t.first))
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
	for int(t.first) < len(t.entries) && !t.entries[t.first].live() {
		t.first++
	}
	return key, v
}

// Clear removes every key.
func (t *Table[V]) Clear() { *t = Table[V]{} }

// Clone makes a shallow copy.
func (t *Table[V]) Clone() Table[V] { return t.cloneWithRoom(0) }

func (t *Table[V]) cloneWithRoom(room int) Table[V] {
	entries := append(memory.Make[tableEntry[V]](0, len(t.entries)+room), t.entries...)
	return Table[V]{entries, slices.Clone(t.index), t.removed, t.first, t.aliased}
}

// All ranges over the keys and values in order.
func (t *Table[V]) All() iter.Seq2[any, V] {
	return func(yield func(any, V) bool) {
		for i := int(t.first); i < len(t.entries); i++ {
			if e := &t.entries[i]; e.live() && !yield(e.key, e.value) {
				return
			}
		}
	}
}

// Next gives the first position, from this one on, that has an Entry, or else -1.
func (t *Table[V]) Next(position int) int {
	for i := max(position, int(t.first)); i < len(t.entries); i++ {
		if t.entries[i].live() {
			return i
		}
	}
	return -1
}

// Entry gives the key and the value at a position that Next has given.
func (t *Table[V]) Entry(position int) (key any, v V) {
	e := &t.entries[position]
	return e.key, e.value
}

// ErrResized is what a loop over a table raises when its Len has changed.
func ErrResized() *Exception {
	return RuntimeError.New("dictionary or set changed size during iteration")
}

// iterator walks the table as Python does, which forbids a change of size.
func (t *Table[V]) iterator(thread *Thread, typ *Type, backwards bool, item func(key any, v V) any) *Iterator {
	size, i, step := t.Len(), int(t.first), 1
	if backwards {
		i, step = len(t.entries)-1, -1
	}
	return NewIterator(thread, typ, func(*Thread) (any, bool) {
		if t.Len() != size {
			panic(ErrResized())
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
