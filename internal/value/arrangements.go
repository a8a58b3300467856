package value

import "marceau/internal/base/odometer"

// Arrangements is the Plan of product, permutations and combinations: tuples
// whose i-th item is picked from the i-th pool.
type Arrangements struct {
	Pools    []Tuple
	Odometer *odometer.Odometer
}

// IsPlan implements Plan.
func (*Arrangements) IsPlan() {}

// Iterator gives the tuples lazily.
func (a *Arrangements) Iterator(t *Thread, typ *Type) *Iterator {
	it := NewIterator(t, typ, func(*Thread) (any, bool) {
		if !a.Odometer.Next() {
			return nil, false
		}
		picked, tuple := NewTuple(len(a.Pools))
		for i, position := range a.Odometer.Positions() {
			picked[i] = a.Pools[i][position]
		}
		return tuple, true
	})
	it.Plan = a
	return it
}
