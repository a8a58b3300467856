// Package odometer steps through products, permutations and combinations as
// vectors of positions, in the order of Python's itertools, without allocating.
package odometer

import "slices"

// Kind is a way of picking positions.
type Kind int

// The kinds.
const (
	Product Kind = iota
	Permutations
	Combinations
	CombinationsWithReplacement
)

// Odometer stands before its first vector until Next is called.
type Odometer struct {
	kind  Kind
	sizes []int // The size of the pool of each place.
	// positions has one entry a place. For permutations the unused positions
	// follow, in ascending order.
	positions     []int
	started, done bool
}

// New makes an odometer with one place for each size. Except for a Product,
// all the sizes are the same.
func New(kind Kind, sizes []int) *Odometer {
	o := &Odometer{}
	o.Reset(kind, sizes)
	return o
}

// Reset is New, reusing o's memory.
func (o *Odometer) Reset(kind Kind, sizes []int) {
	*o = Odometer{kind: kind, sizes: sizes, positions: o.positions[:0], done: slices.Contains(sizes, 0)}
	length, distinct := len(sizes), kind == Permutations || kind == Combinations
	if distinct && length > 0 {
		o.done = length > sizes[0]
		if kind == Permutations {
			length = max(length, sizes[0])
		}
	}
	for i := range length {
		if !distinct {
			i = 0
		}
		o.positions = append(o.positions, i)
	}
}

// Clone makes an odometer that goes on from the same place.
func (o *Odometer) Clone() *Odometer {
	clone := *o
	clone.positions = slices.Clone(o.positions)
	return &clone
}

// Kind is the way in which the odometer picks.
func (o *Odometer) Kind() Kind { return o.kind }

// Positions is the current vector. Next changes it in place.
func (o *Odometer) Positions() []int { return o.positions[:len(o.sizes)] }

// Next moves to the next vector, if there is one.
func (o *Odometer) Next() bool {
	switch {
	case o.done:
	case !o.started:
		o.started = true
	case o.kind == Product:
		o.done = !o.nextProduct()
	case o.kind == Permutations:
		o.done = !o.nextPermutation()
	default:
		o.done = !o.nextCombination()
	}
	return !o.done
}

// Skip calls Next n times, and says whether the last call found a vector.
func (o *Odometer) Skip(n int) bool {
	if o.kind == Product && n > 0 && o.Next() {
		carry := n - 1
		for i := len(o.sizes) - 1; i >= 0 && carry > 0; i-- {
			carry += o.positions[i]
			o.positions[i], carry = carry%o.sizes[i], carry/o.sizes[i]
		}
		o.done = carry > 0
		return !o.done
	}
	for ; n > 0 && o.Next(); n-- {
		// The last place of a combination counts up by itself.
		if last := len(o.sizes) - 1; o.kind >= Combinations && last >= 0 {
			leap := min(n-1, o.sizes[last]-1-o.positions[last])
			o.positions[last], n = o.positions[last]+leap, n-leap
		}
	}
	return !o.done
}

// Fill writes the current vector and those after it, a column for each place,
// until the columns are full. It gives how many it wrote, and leaves o spent.
func (o *Odometer) Fill(columns [][]int) int {
	room := len(columns[0])
	if o.kind == Product {
		return o.fillProduct(columns, room)
	}
	count := 0
	for more := true; more && count < room; more = o.Next() {
		for j, position := range o.Positions() {
			columns[j][count] = position
		}
		count++
	}
	return count
}

// fillProduct writes each column as runs of one position.
func (o *Odometer) fillProduct(columns [][]int, room int) int {
	// A full run of a place lasts for period rows, and its current one for left more.
	period, left := 1, 1
	for j, column := range slices.Backward(columns) {
		position, size, run := o.positions[j], o.sizes[j], left
		for i := range column {
			column[i] = position
			run--
			if run == 0 {
				run, position = period, position+1
				if position == size {
					position = 0
				}
			}
		}
		left = min(left+(size-1-o.positions[j])*period, room)
		period = min(period*size, room)
	}
	return left
}

func (o *Odometer) nextProduct() bool {
	for i := len(o.positions) - 1; i >= 0; i-- {
		o.positions[i]++
		if o.positions[i] < o.sizes[i] {
			return true
		}
		o.positions[i] = 0
	}
	return false
}

func (o *Odometer) nextPermutation() bool {
	p := o.positions
	// With the unused positions descending, the next whole permutation is the
	// first that differs in the used ones.
	slices.Reverse(p[len(o.sizes):])
	i := len(p) - 2
	for i >= 0 && p[i] > p[i+1] {
		i--
	}
	if i < 0 {
		return false
	}
	j := len(p) - 1
	for p[j] < p[i] {
		j--
	}
	p[i], p[j] = p[j], p[i]
	slices.Reverse(p[i+1:])
	return true
}

func (o *Odometer) nextCombination() bool {
	p, gap := o.positions, 0
	if o.kind == Combinations {
		gap = 1
	}
	for i := len(p) - 1; i >= 0; i-- {
		if p[i] < o.sizes[i]-1-gap*(len(p)-1-i) {
			p[i]++
			for j := i + 1; j < len(p); j++ {
				p[j] = p[j-1] + gap
			}
			return true
		}
	}
	return false
}
