package record

import (
	"slices"

	"marceau/internal/stream"
	"marceau/internal/value"
)

// Keys gives the keys by which the rows of one stage are compared: Row.Key, with records compared by value.
// Its zero value is ready.
type Keys struct {
	// A dict and a named tuple never equal each other, so every record takes the form of the first.
	firstIsDict bool
	firstClass  *value.TupleClass
	reader      Reader
	// mixed is set after a row that is no record. Among such rows a plain dict is unhashable, as it is in marcel.
	mixed bool
}

// Of gives a row's key.
func (k *Keys) Of(row stream.Row) any {
	lone, isLone := row.Lone()
	if !isLone {
		k.mixed = true
		return freezeRecords(row.Fields())
	}
	if named, ok := lone.(*value.NamedTuple); ok {
		return k.ofNamed(named)
	}
	d, ok := value.AsDict(lone)
	if !ok || k.mixed && !d.Record {
		k.mixed = true
		return row.Key()
	}
	if k.firstClass == nil {
		k.firstIsDict = true
	} else if cells, ok := inOrderOf(k.firstClass, d); ok {
		return value.Tuple{ByValue(cells)}
	}
	return &frozen{d}
}

func (k *Keys) ofNamed(named *value.NamedTuple) any {
	if k.firstIsDict {
		columns, cells, _ := k.reader.ReadValue(named)
		return &frozen{columns.NewRecord(cells)}
	}
	if k.firstClass == nil {
		k.firstClass = named.Class
	}
	return value.Tuple{ByValue(named.Tuple)}
}

func inOrderOf(class *value.TupleClass, d *value.Dict) (cells value.Tuple, ok bool) {
	for _, key := range class.Keys() {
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
	if isMutable(v, value.Nesting{}) {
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
