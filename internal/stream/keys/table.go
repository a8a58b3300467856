package keys

import (
	"bytes"
	"math"
	"math/bits"
	"runtime"
	"slices"

	"marceau/internal/value"
)

// Table numbers keys from 0, in order of first appearance. The zero Table is empty.
// Any number of goroutines may call Find while it does not change.
type Table struct {
	// Thread, if set, may interrupt the table while it grows.
	Thread *value.Thread
	// slots is probed in line. Each is zero, or a key's hash above its number plus one.
	slots []uint64
	shift uint
	words []word
	long  []byte
	boxed value.Table[int32]
	// one is the key of the latest row that came alone.
	one Batch
}

// Absent is the number of a key that is not there.
const Absent = -1

// Len is the number of keys.
func (t *Table) Len() int { return len(t.words) }

// Insert appends the numbers of some keys of a batch, adding those that are new.
// It stops short at one that cannot be hashed.
func (t *Table) Insert(k *Batch, from, to int, numbers []int32) []int32 {
	if k.codes != nil {
		return k.lookUpCoded(from, to, numbers, t.insertWords)
	}
	return t.insertWords(k, from, to, numbers)
}

func (t *Table) insertWords(k *Batch, from, to int, numbers []int32) []int32 {
	for block := range slices.Chunk(k.words[from:to], blockLength) {
		t.reserve(len(block))
		t.prefetch(block)
		for _, w := range block {
			if w.class() >= boxed {
				number, ok := tryBoxed(k, w, t.insertBoxed)
				if !ok {
					return numbers
				}
				numbers = append(numbers, number)
				continue
			}
			hash := w.hash()
			number, slot := t.probe(k, w, hash)
			if number == Absent {
				number = t.add(k, w, hash, slot)
			}
			numbers = append(numbers, number)
		}
	}
	return numbers
}

// Find is Insert without adding.
func (t *Table) Find(k *Batch, from, to int, numbers []int32) []int32 {
	if k.codes != nil {
		return k.lookUpCoded(from, to, numbers, t.findWords)
	}
	return t.findWords(k, from, to, numbers)
}

func (t *Table) findWords(k *Batch, from, to int, numbers []int32) []int32 {
	for block := range slices.Chunk(k.words[from:to], blockLength) {
		t.prefetch(block)
		for _, w := range block {
			number, ok := int32(Absent), true
			if w.class() >= boxed {
				number, ok = tryBoxed(k, w, t.findBoxed)
			} else if t.slots != nil {
				number, _ = t.probe(k, w, w.hash())
			}
			if !ok {
				return numbers
			}
			numbers = append(numbers, number)
		}
	}
	return numbers
}

// InsertRow gives the number of one key, which it adds if it is new. It raises if the key cannot be hashed.
func (t *Table) InsertRow(fields ...any) (number int, added bool) {
	t.one.reset(0)
	count, w := t.Len(), t.one.encode(fields)
	if w.class() >= boxed {
		return int(t.insertBoxed(t.one.boxed[0])), t.Len() > count
	}
	t.reserve(1)
	hash := w.hash()
	found, slot := t.probe(&t.one, w, hash)
	if found == Absent {
		return int(t.add(&t.one, w, hash, slot)), true
	}
	return int(found), false
}

// Spread gives the fields of a key that stands for a whole row, as Row.Key does.
func Spread(key any) []any {
	if fields, ok := key.(value.Tuple); ok {
		return fields
	}
	return []any{key}
}

// FindRow is InsertRow without adding. Only the table's owner may call it.
func (t *Table) FindRow(fields ...any) int {
	t.one.reset(0)
	w := t.one.encode(fields)
	if w.class() >= boxed {
		return int(t.findBoxed(t.one.boxed[0]))
	} else if t.slots == nil {
		return Absent
	}
	number, _ := t.probe(&t.one, w, w.hash())
	return int(number)
}

// probe gives a key's number, or else the slot where it belongs.
func (t *Table) probe(k *Batch, w word, hash uint32) (number int32, slot int) {
	for slot = t.home(hash); ; slot = (slot + 1) & (len(t.slots) - 1) {
		entry := t.slots[slot]
		if entry == 0 {
			return Absent, slot
		}
		if uint32(entry>>32) != hash {
			continue
		}
		number = int32(entry) - 1
		held := t.words[number]
		if w.class() == short && held == w || w.class() == long && t.sameLong(held, k, w) {
			return number, slot
		}
	}
}

func (t *Table) home(hash uint32) int { return int(hash >> (t.shift & 31)) }

func (t *Table) sameLong(held word, k *Batch, w word) bool {
	return held.class() == long && bytes.Equal(held.encoding(t.long), w.encoding(k.long))
}

func (t *Table) add(k *Batch, w word, hash uint32, slot int) int32 {
	if w.class() == long {
		encoded := w.encoding(k.long)
		t.long = grown(t.long, len(encoded)+4, 1)
		w.high = long<<classShift | uint64(len(t.long)+len(encoded))
		t.long = append(t.long, encoded[:len(encoded)+4]...) // Its length follows it.
	}
	t.words = append(t.words, w)
	t.slots[slot] = uint64(hash)<<32 | uint64(len(t.words))
	return int32(len(t.words) - 1)
}

// grown makes room in a slice by doubling, which copies less than append does.
func grown[T any](items []T, more, itemSize int) []T {
	if len(items)+more <= cap(items) {
		return items
	}
	value.CheckSize(len(items)+more, itemSize)
	return append(make([]T, 0, 2*len(items)+more), items...)
}

// reserve makes room for more keys, with at least half the slots free.
func (t *Table) reserve(more int) {
	t.words = grown(t.words, more, 16)
	needed := 2 * (len(t.words) + more)
	if needed <= len(t.slots) {
		return
	}
	if needed > math.MaxInt32 {
		panic(value.MemoryError.New("there are over %d different keys", math.MaxInt32/2))
	}
	size := bits.Len(uint(max(needed-1, 7)))
	value.CheckSize(1<<size, 8)
	old := t.slots
	t.slots, t.shift = make([]uint64, 1<<size), uint(32-size)
	for part := range slices.Chunk(old, cachedSlots) {
		if t.Thread != nil && t.Thread.Interrupted() != nil {
			t.slots, t.shift = old, uint(33-bits.Len(uint(len(old))))
			panic(t.Thread.Interrupted())
		}
		for _, entry := range part {
			if entry != 0 {
				t.place(entry)
			}
		}
	}
}

func (t *Table) place(entry uint64) {
	slot := t.home(uint32(entry >> 32))
	for t.slots[slot] != 0 {
		slot = (slot + 1) & (len(t.slots) - 1)
	}
	t.slots[slot] = entry
}

const (
	// blockLength is how many keys are brought into the cache together.
	blockLength = 256
	// cachedSlots is the size of a table that stays in the cache by itself.
	cachedSlots = 1 << 14
)

// prefetch reads what some look-ups will. Only in short loops without branches
// does the processor wait for many places in memory at once.
func (t *Table) prefetch(block []word) {
	if len(t.slots) <= cachedSlots || len(t.words) == 0 || block[0].class() >= boxed {
		return
	}
	var entries [blockLength]uint32
	for i, w := range block {
		entries[i] = uint32(t.slots[t.home(w.hash())])
	}
	var sum uint64
	for _, entry := range entries[:len(block)] {
		sum += t.words[max(entry, 1)-1].low
	}
	runtime.KeepAlive(sum)
}

func tryBoxed(k *Batch, w word, look func(value.Tuple) int32) (number int32, ok bool) {
	if w.class() == unhashable {
		return Absent, false
	}
	raised := value.Try(func() { number = look(k.boxed[w.place()]) })
	return number, raised == nil
}

func (t *Table) insertBoxed(key value.Tuple) int32 {
	place, added := t.boxed.Insert(key)
	if added {
		*place = int32(len(t.words))
		t.words = append(t.words, word{high: boxed << classShift})
	}
	return *place
}

func (t *Table) findBoxed(key value.Tuple) int32 {
	if place := t.boxed.Find(key); place != nil {
		return *place
	}
	return Absent
}

// Truncate forgets all but the first keys.
func (t *Table) Truncate(count int) {
	for last := len(t.words) - 1; last >= count; last-- {
		if w := t.words[last]; w.class() == boxed {
			t.boxed.Pop(true)
		} else {
			t.remove(w, last)
		}
		t.words = t.words[:last]
	}
}

func (t *Table) remove(w word, number int) {
	mask, slot := len(t.slots)-1, t.home(w.hash())
	for int(uint32(t.slots[slot])) != number+1 {
		slot = (slot + 1) & mask
	}
	t.slots[slot] = 0
	// Those after it may have been pushed past the gap.
	for slot = (slot + 1) & mask; t.slots[slot] != 0; slot = (slot + 1) & mask {
		entry := t.slots[slot]
		t.slots[slot] = 0
		t.place(entry)
	}
}
