package stream

import (
	"slices"
	"strings"
)

// KeyTree is the keys that are read of a row, if it is a record.
type KeyTree struct {
	// Whole is set if the row is used in some other way too.
	Whole bool
	// Boxed adds that every row will be made one value anyway.
	Boxed bool
	names []string
}

// AddColumn adds a key.
func (t *KeyTree) AddColumn(name string) {
	if !slices.Contains(t.names, name) {
		t.names = append(t.names, name)
	}
}

// Add adds all that another has.
func (t *KeyTree) Add(other *KeyTree) {
	t.Whole, t.Boxed = t.Whole || other.Whole, t.Boxed || other.Boxed
	for _, name := range other.names {
		t.AddColumn(name)
	}
}

// Clone makes a copy that can be added to.
func (t *KeyTree) Clone() *KeyTree {
	return &KeyTree{Whole: t.Whole, Boxed: t.Boxed, names: slices.Clone(t.names)}
}

// WithOriginals makes a copy that has x for each x_2 too, since a join may have renamed it.
func (t *KeyTree) WithOriginals() *KeyTree {
	clone := t.Clone()
	for _, name := range t.names {
		clone.AddColumn(strings.TrimSuffix(name, "_2"))
	}
	return clone
}

// Columns says of each column of a shape with names whether it is read.
func (t *KeyTree) Columns(shape Shape) []bool {
	read := slices.Repeat([]bool{t == nil || t.Whole}, len(shape.Names()))
	if t == nil {
		return read
	}
	for _, name := range t.names {
		j := shape.Index(name)
		if j < 0 && shape.Names() != nil {
			j = shape.columns().Column(name)
		}
		if j >= 0 {
			read[j] = true
		}
	}
	return read
}
