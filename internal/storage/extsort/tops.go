package extsort

import (
	"cmp"
	"slices"
	"sort"

	"marceau/internal/stream"
	"marceau/internal/value"
)

// Tops keeps the first few rows of each of many groups, in one place. Groups are numbered from 0.
type Tops struct {
	limit   int
	encoder keyEncoder
	packed  packed
	groups  []top
	// held counts the rows in all groups.
	held int
}

type top struct {
	// places has those of its rows, in order.
	places []int
	// worst is the rank of the last row, once the group is full.
	worst Rank
}

// NewTops makes one that keeps so many rows of each group, which is at least one.
func NewTops(limit int, descending bool) *Tops {
	return &Tops{limit: limit, encoder: keyEncoder{descending: descending}}
}

func (t *Tops) of(group int) []int {
	for len(t.groups) <= group {
		t.groups = value.Append(t.groups, top{})
	}
	return t.groups[group].places
}

// Excludes says whether a row whose key has some rank is sure not to be kept.
func (t *Tops) Excludes(group int, key Rank) bool {
	return group < len(t.groups) && key.isBeyond(t.groups[group].worst, t.encoder.descending)
}

// Add offers a row of a batch to a group. It says no if the key cannot be compared with those so far as bytes.
func (t *Tops) Add(group int, b *stream.Batch, keys *stream.Column, ranks []Rank, i int) bool {
	e := &t.encoder
	e.data, e.types = e.data[:0], e.types[:0]
	if !e.row(b, keys, i) || !t.packed.types.agree(e.types) {
		return false
	}
	t.packed.types = t.packed.types.merged(e.types)
	places := t.of(group)
	at := sort.Search(len(places), func(n int) bool { return t.precedes(e.data, t.packed.key(places[n])) })
	if at == t.limit {
		return true
	}
	if len(places) == t.limit {
		places = places[:t.limit-1]
	}
	places = slices.Insert(places, at, t.pack(b, i, e.data))
	t.set(group, places)
	if at == t.limit-1 {
		t.groups[group].worst = ranks[i]
	} else if len(places) == t.limit {
		worst, _ := cutValue(t.packed.key(places[t.limit-1]), nil)
		t.groups[group].worst = rankOf(worst)
	}
	return true
}

// AddLatest adds a row to a group, whose earliest makes way if it is full.
func (t *Tops) AddLatest(group int, b *stream.Batch, i int) {
	places := t.of(group)
	if len(places) == t.limit {
		places = dropFirst(places)
	}
	t.set(group, append(places, t.pack(b, i, nil)))
}

// dropFirst moves a few places, to keep their memory, and otherwise cuts.
func dropFirst(places []int) []int {
	const few = 16
	if len(places) > few {
		return places[1:]
	}
	return slices.Delete(places, 0, 1)
}

func (t *Tops) precedes(key []byte, other string) bool {
	if t.encoder.descending {
		return string(key) > other
	}
	return string(key) < other
}

func (t *Tops) pack(b *stream.Batch, i int, key []byte) (place int) {
	k := t.packed.begin(key)
	if k.takes(b.Shape, len(b.Columns)) {
		k.addCells(b, i, false)
	} else {
		k.addBoxed(b.Row(i), false)
	}
	return t.packed.latest()
}

func (p *packed) latest() (place int) { return p.entries[len(p.entries)-1].Index }

// set also frees the rows that have made way, once they are most.
func (t *Tops) set(group int, places []int) {
	const slack = 1 << 14
	t.held += len(places) - len(t.groups[group].places)
	t.groups[group].places = places
	if len(t.packed.entries) < 4*t.held+slack {
		return
	}
	kept := packed{types: t.packed.types}
	for group := range t.groups {
		places := t.of(group)
		for i, place := range places {
			kept.begin([]byte(t.packed.key(place))).addCopy(t.packed.at(place))
			places[i] = kept.latest()
		}
	}
	t.packed = kept
}

// addCopy follows addKey, and adds the row at an offset of another block.
func (k *block) addCopy(from *block, offset int) {
	cells, boxed, origin := from.open(offset)
	if boxed || len(from.aside) > 0 || !k.takes(from.shape, from.width) {
		k.addBoxed(from.row(offset), false)
		return
	}
	rest := cells
	for range from.width {
		rest = skipCell(rest)
	}
	k.addForm(cellsForm, origin)
	k.data = append(k.data, cells[:len(cells)-len(rest)]...)
}

func skipCell(data string) (rest string) {
	switch tag := data[0]; {
	case tag == countedTextTag:
		_, rest = cutCountedText(data)
	case tag > asideTag && tag != noneLastTag:
		_, rest = cutInt(data)
	default:
		_, rest = cutValue(data, nil)
	}
	return rest
}

// Len is the number of rows that a group has.
func (t *Tops) Len(group int) int {
	if group >= len(t.groups) {
		return 0
	}
	return len(t.groups[group].places)
}

// Take empties a group, and visits its rows with their keys, in order.
func (t *Tops) Take(group int, visit func(row stream.Row, key any) error) (err error) {
	if t.Len(group) == 0 {
		return nil
	}
	for _, place := range t.of(group) {
		var key any
		if encoded := t.packed.key(place); encoded != "" {
			key, _ = cutValue(encoded, nil)
		}
		err = cmp.Or(err, visit(t.packed.row(place), key))
	}
	t.held -= len(t.groups[group].places)
	t.groups[group] = top{}
	return err
}

// Chunks cuts up the rows of the groups from one up to another.
func (t *Tops) Chunks(from, to int) stream.Chunks {
	var order []value.SortEntry
	for group := from; group < to; group++ {
		for _, place := range t.of(group) {
			order = append(order, value.SortEntry{Index: place})
		}
	}
	return stream.Spans(0, len(order), func(from, to int) stream.Chunk {
		return packedChunk{&t.packed, order[from:to]}
	})
}
