package value

import (
	"marceau/internal/syntax"
)

// Dict is a dict. A subclass embeds a *Dict and overrides what differs.
type Dict struct {
	Table[any]
	// Record makes its string keys attributes too.
	Record bool
}

// DictWithRoom makes a dict with room for some keys. A small one takes one allocation.
func DictWithRoom(room int) *Dict {
	type entry = tableEntry[any]
	switch {
	case room <= 2:
		return dictBefore(func(entries *[2]entry) []entry { return entries[:0] })
	case room <= 4:
		return dictBefore(func(entries *[4]entry) []entry { return entries[:0] })
	case room <= 6:
		return dictBefore(func(entries *[6]entry) []entry { return entries[:0] })
	case room <= 8:
		return dictBefore(func(entries *[8]entry) []entry { return entries[:0] })
	}
	d := &Dict{}
	d.Reserve(room)
	return d
}

func dictBefore[Array any](slice func(*Array) []tableEntry[any]) *Dict {
	both := new(struct {
		Dict
		room Array
	})
	both.entries = slice(&both.room)
	return &both.Dict
}

// DictEntry is a key, with its hash, and a value.
type DictEntry = tableEntry[any]

// NewDictEntry makes an entry for DictOf.
func NewDictEntry(key any, hash int, v any) DictEntry { return DictEntry{v, hash, key} }

// DictOf makes a dict of entries whose keys are strs. Of two with the same key, the later value wins.
func DictOf(entries []DictEntry) *Dict {
	d := DictWithRoom(len(entries))
	if len(entries) <= smallTable && hashesDiffer(entries) {
		d.entries = d.entries[:len(entries)]
		copy(d.entries, entries)
		return d
	}
	for i := range entries {
		place, _ := d.InsertHashed(entries[i].key, entries[i].hash)
		*place = entries[i].value
	}
	return d
}

func hashesDiffer(entries []DictEntry) bool {
	for i := range entries {
		for j := range i {
			if entries[i].hash == entries[j].hash {
				return false
			}
		}
	}
	return true
}

// Pair gives the entry's key and value as a tuple.
func (e *tableEntry[V]) Pair() any { return Pair(e.key, e.value) }

// AsDict gives the dict that v is, or that it embeds.
func AsDict(v any) (*Dict, bool) {
	if d, ok := v.(interface{ dict() *Dict }); ok {
		return d.dict(), true
	}
	return nil, false
}

func (d *Dict) dict() *Dict { return d }

// Get finds a key's value.
func (d *Dict) Get(key any) (any, bool) { return found(d.Find(key)) }

func found(place *any) (any, bool) {
	if place == nil {
		return nil, false
	}
	return *place, true
}

// Set is d[key] = v.
func (d *Dict) Set(key, v any) {
	place, _ := d.Insert(key)
	*place = v
}

// Merge sets every key of other.
func (d *Dict) Merge(other *Dict) {
	for key, v := range other.All() {
		d.Set(key, v)
	}
}

// Copy makes a shallow copy.
func (d *Dict) Copy() *Dict { return &Dict{d.Clone(), d.Record} }

// Type implements Object.
func (d *Dict) Type() *Type {
	if d.Record {
		return RecordType
	}
	return DictType
}

// Contains implements Container.
func (d *Dict) Contains(key any) bool { return d.Find(key) != nil }

// Item implements Indexable.
func (d *Dict) Item(_ *Thread, key any) any {
	v, ok := d.Get(key)
	if !ok {
		panic(NewKeyError(key))
	}
	return v
}

// Field implements HasFields.
func (d *Dict) Field(name string) (any, bool) {
	if !d.Record {
		return nil, false
	}
	return found(d.FindString(name))
}

// FieldNames implements HasFields.
func (d *Dict) FieldNames() []string {
	var names []string
	for key := range d.All() {
		if name, ok := key.(string); ok && d.Record {
			names = append(names, name)
		}
	}
	return names
}

// Iter implements Iterable.
func (d *Dict) Iter(t *Thread) *Iterator { return d.View(KeysView).Iter(t) }

// Reversed implements Reversible.
func (d *Dict) Reversed(t *Thread) *Iterator { return d.View(KeysView).Reversed(t) }

// Equal implements Comparable.
func (d *Dict) Equal(other any, depth Nesting) bool {
	that, ok := AsDict(other)
	if !ok || d.Len() != that.Len() {
		return false
	}
	for key, v := range d.All() {
		if theirs, ok := that.Get(key); !ok || !depth.Same(v, theirs) {
			return false
		}
	}
	return true
}

// Binary implements Operand.
func (d *Dict) Binary(op syntax.BinaryOp, other any, reflected bool) (any, bool) {
	that, ok := AsDict(other)
	if !ok || op != syntax.BitOr {
		return nil, false
	}
	if reflected {
		d, that = that, d
	}
	union := d.Copy()
	union.Merge(that)
	return union, true
}

// Repr implements Representable.
func (d *Dict) Repr(p *Printer) {
	p.Inside(d, "{...}", func() {
		p.Text("{")
		separator := ""
		for key, v := range d.All() {
			p.Text(separator)
			p.Repr(key)
			p.Text(": ")
			p.Repr(v)
			separator = ", "
		}
		p.Text("}")
	})
}
