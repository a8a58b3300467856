package collections

import (
	"slices"

	"marceau/internal/syntax"
	"marceau/internal/value"
)

// Deque is a sequence that grows and shrinks quickly at both ends.
type Deque struct {
	// Limit is the most items that it keeps: an int, or None.
	Limit any

	ring        []any
	first, size int
	changes     int // Lets an iterator notice a change.
}

// DequeType is collections.deque.
var DequeType = value.NewType("collections.deque", nil)

var dequeIteratorType = value.NewType("_collections._deque_iterator", nil)

// NewDeque makes a deque of the last items that the limit allows. It keeps items.
func NewDeque(items []any, limit any) *Deque {
	d := &Deque{Limit: limit}
	d.Reset(items)
	return d
}

// Reset replaces all the items. It keeps items.
func (d *Deque) Reset(items []any) {
	if limit, ok := d.Limit.(int); ok {
		items = items[max(len(items)-limit, 0):]
	}
	d.ring, d.first, d.size = items, 0, len(items)
	d.changes++
}

// Items gives the items in a new slice.
func (d *Deque) Items() []any {
	toEnd := min(d.size, len(d.ring)-d.first)
	return slices.Concat(d.ring[d.first:d.first+toEnd], d.ring[:d.size-toEnd])
}

func (d *Deque) at(i int) *any {
	i += d.first
	if i >= len(d.ring) {
		i -= len(d.ring)
	}
	return &d.ring[i]
}

// end is one of the two ends of a deque.
type end bool

const left, right end = false, true

// push adds an item, and drops one at the other end if there are too many.
func (d *Deque) push(where end, item any) {
	if d.size == len(d.ring) {
		value.CheckSize(d.size+1, value.ItemSize)
		d.ring, d.first = append(d.Items(), make([]any, d.size+1)...), 0
	}
	d.size++
	d.changes++
	if where == left {
		d.first = value.ModInts(d.first-1, len(d.ring))
		*d.at(0) = item
	} else {
		*d.at(d.size - 1) = item
	}
	if limit, ok := d.Limit.(int); ok && d.size > limit {
		d.pop(!where)
	}
}

func (d *Deque) pop(where end) any {
	if d.size == 0 {
		panic(value.IndexError.New("pop from an empty deque"))
	}
	d.size--
	d.changes++
	place := d.at(d.size)
	if where == left {
		place = d.at(0)
		d.first++
		if d.first == len(d.ring) {
			d.first = 0
		}
	}
	item := *place
	*place = nil
	return item
}

func (d *Deque) rotate(n int) {
	if d.size == 0 {
		return
	}
	n, towards := value.ModInts(n, d.size), right
	if n > d.size/2 {
		n, towards = d.size-n, left
	}
	for range n {
		d.push(!towards, d.pop(towards))
	}
}

func (d *Deque) place(index any) *any {
	if _, ok := index.(*value.Slice); ok {
		panic(value.TypeError.New("sequence index must be integer, not 'slice'").WithHint("use itertools.islice"))
	}
	return d.at(value.Position(index, d.size, "deque"))
}

// Type implements value.Object.
func (d *Deque) Type() *value.Type { return DequeType }

// Len implements value.Sized.
func (d *Deque) Len() int { return d.size }

// Item implements value.Indexable.
func (d *Deque) Item(_ *value.Thread, index any) any { return *d.place(index) }

// Iter implements value.Iterable.
func (d *Deque) Iter(t *value.Thread) *value.Iterator { return d.iterator(t, 0, 1) }

// Reversed implements value.Reversible.
func (d *Deque) Reversed(t *value.Thread) *value.Iterator { return d.iterator(t, d.size-1, -1) }

func (d *Deque) iterator(t *value.Thread, i, step int) *value.Iterator {
	changes := d.changes
	return value.NewIterator(t, dequeIteratorType, func(*value.Thread) (any, bool) {
		if d.changes != changes {
			panic(value.RuntimeError.New("deque mutated during iteration"))
		}
		if i < 0 || i >= d.size {
			return nil, false
		}
		i += step
		return *d.at(i - step), true
	})
}

// Equal implements value.Comparable.
func (d *Deque) Equal(other any, depth value.Nesting) bool {
	that, ok := other.(*Deque)
	return ok && depth.EqualItems(d.Items(), that.Items())
}

// Compare implements value.Ordered.
func (d *Deque) Compare(op syntax.CompareOp, other any, depth value.Nesting) (result, ok bool) {
	that, ok := other.(*Deque)
	return ok && depth.OrderItems(op, d.Items(), that.Items()), ok
}

// Binary implements value.Operand.
func (d *Deque) Binary(op syntax.BinaryOp, other any, reflected bool) (any, bool) {
	if that, ok := other.(*Deque); ok {
		other = value.Tuple(that.Items())
	} else if op != syntax.Mul {
		return nil, false
	}
	items, ok := value.Tuple(d.Items()).Binary(op, other, reflected)
	return NewDeque(items.(value.Tuple), d.Limit), ok
}

// Repr implements value.Representable.
func (d *Deque) Repr(p *value.Printer) {
	p.Inside(d, "[...]", func() {
		p.Items("deque([", d.Items(), "]")
		if d.Limit != nil {
			p.Text(", maxlen=" + value.Repr(d.Limit))
		}
		p.Text(")")
	})
}

// Append adds an item at the end, or else at the start.
func (d *Deque) Append(item any, atEnd bool) { d.push(end(atEnd), item) }

// Pop takes the last item, or else the first.
func (d *Deque) Pop(atEnd bool) any { return d.pop(end(atEnd)) }
