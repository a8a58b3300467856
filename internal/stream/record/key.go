package record

import (
	"slices"
	"sync/atomic"

	"marceau/internal/stream"
	"marceau/internal/stream/keys"
	"marceau/internal/value"
)

// Keys gives the keys by which the rows of one stage are compared: Row.Key, with records compared by value.
// Its zero value is ready. What it learns from rows never changes, so workers may call Set meanwhile.
type Keys struct {
	// first is the first record. One that has its columns is compared by its cells, in their order.
	first  atomic.Pointer[firstRecord]
	reader Reader
	// mixed is set after a row that is no record. Among such rows a plain dict is unhashable, as it is in marcel.
	mixed atomic.Bool
}

type firstRecord struct {
	keys []string
	// After a dict, named tuples are compared by their names too.
	isDict bool
}

// Of gives a row's key.
func (k *Keys) Of(row stream.Row) any {
	lone, isLone := row.Lone()
	if named, ok := lone.(*value.NamedTuple); ok {
		return k.ofNamed(named)
	}
	if d, ok := value.AsDict(lone); ok && (d.Record || !k.mixed.Load()) {
		return k.ofDict(d)
	}
	if !k.mixed.Load() {
		k.mixed.Store(true)
	}
	if !isLone {
		return freezeRecords(row.Fields())
	}
	return row.Key()
}

func (k *Keys) ofDict(d *value.Dict) any {
	if k.first.Load() == nil {
		first := &firstRecord{isDict: true}
		if columns, _, ok := k.reader.ReadValue(d); ok {
			first.keys = columns.Keys()
		}
		k.first.Store(first)
	}
	if cells, ok := inOrderOf(k.first.Load().keys, d); ok {
		return value.Tuple{ByValue(cells)}
	}
	return &frozen{d}
}

func (k *Keys) ofNamed(named *value.NamedTuple) any {
	if first := k.first.Load(); first == nil {
		k.first.Store(&firstRecord{keys: named.Class.Keys()})
	} else if first.isDict {
		columns, cells, _ := k.reader.ReadValue(named)
		return k.ofDict(columns.NewRecord(cells))
	}
	return value.Tuple{ByValue(named.Tuple)}
}

// Set is Of for all the rows of a batch. It says no if Of has yet to learn from them, or would change them.
func (k *Keys) Set(into *keys.Batch, b *stream.Batch) bool {
	if names := b.Names(); names != nil {
		first := k.first.Load()
		if first == nil || (first.isDict || b.Class == nil) && !slices.Equal(names, first.keys) {
			return false
		}
		into.Set(&stream.Column{Kind: stream.Tuples, Items: b.Columns})
		return true
	}
	if !k.mixed.Load() || len(b.Columns) == 1 && slices.ContainsFunc(b.Columns[0].Values, holdsRecord) {
		return false
	}
	into.SetRows(b)
	return true
}

// holdsRecord says whether a value, as a row, is one record.
func holdsRecord(v any) bool {
	lone, _ := stream.Of(v).Lone()
	_, isNamed := lone.(*value.NamedTuple)
	_, isDict := value.AsDict(lone)
	return isNamed || isDict
}

func inOrderOf(keys []string, d *value.Dict) (cells value.Tuple, ok bool) {
	for _, key := range keys {
		cell := d.FindString(key)
		if cell == nil {
			return nil, false
		}
		cells = append(cells, *cell)
	}
	return cells, len(cells) == d.Len()
}

func isRecord(v any) bool {
	d, ok := v.(*value.Dict)
	return ok && d.Record
}

func freezeRecords(fields value.Tuple) value.Tuple {
	if !slices.ContainsFunc(fields, isRecord) {
		return fields
	}
	fields = slices.Clone(fields)
	for i, field := range fields {
		if isRecord(field) {
			fields[i] = &frozen{field}
		}
	}
	return fields
}

// ByValue gives a key for any cell, even a list or a record. One that can be hashed is its own key.
func ByValue(v any) any {
	if IsMutable(v) {
		return &frozen{v}
	}
	return v
}

// Original undoes ByValue.
func Original(key any) any {
	if f, ok := key.(*frozen); ok {
		return f.container
	}
	return key
}

// IsMutable tells the values for which ByValue has to give something else.
func IsMutable(v any) bool { return isMutable(v, value.Nesting{}) }

func isMutable(v any, depth value.Nesting) bool {
	switch v.(type) {
	case nil, int, string, float64, bool:
		return false
	case *value.List, *value.Set:
		return true
	}
	if items, ok := value.AsTuple(v); ok {
		return slices.ContainsFunc(items, func(item any) bool { return isMutable(item, depth.Deeper()) })
	}
	_, isDict := value.AsDict(v)
	return isDict
}

// frozen stands for a container in a hash table. It never reaches a user.
type frozen struct{ container any }

// Type implements value.Object.
func (f *frozen) Type() *value.Type { return value.TypeOf(f.container) }

// Equal implements value.Comparable.
func (f *frozen) Equal(other any, depth value.Nesting) bool {
	that, ok := other.(*frozen)
	return ok && depth.Same(f.container, that.container)
}

// Hash implements value.Hashable.
func (f *frozen) Hash(depth value.Nesting) int { return hashDeeply(f.container, depth) }

func hashDeeply(v any, depth value.Nesting) (hash int) {
	if d, ok := value.AsDict(v); ok {
		for key, cell := range d.All() {
			hash += value.MixHash(depth.Hash(key), hashDeeply(cell, depth.Deeper()))
		}
		return hash
	}
	if set, ok := v.(*value.Set); ok {
		for item := range set.All() {
			hash += value.MixHash(1, depth.Hash(item))
		}
		return hash
	}
	items, ok := value.AsItems(v)
	if !ok {
		return depth.Hash(v)
	}
	for _, item := range items {
		hash = value.MixHash(hash+1, hashDeeply(item, depth.Deeper()))
	}
	return hash
}
