package stream

import "marceau/internal/value"

// Openable is a container that expand opens, besides those that Open knows.
type Openable interface {
	value.Iterable
	Openable()
}

// Open gives what expand loops over for a field, if it can be opened.
func Open(field any) (iterable any, ok bool) {
	if d, ok := value.AsDict(field); ok {
		return d.View(value.ItemsView), true
	}
	switch field.(type) {
	case value.Tuple, *value.List, *value.Set, *value.Iterator, value.Range, *value.DictView, Openable:
		return field, true
	}
	return nil, false
}
