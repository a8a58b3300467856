package kernel

import (
	"reflect"
	"strings"

	"marceau/internal/value"
)

// A kernel's variables are Go variables that its closures point to. A function
// that calls itself has a frame, which saves them around each call.
type frame struct {
	byType map[reflect.Type]saver
	savers []saver
	// ints holds the first few int variables, which are quickest to save.
	ints []*int
}

const savedOnStack = 6

type saver interface {
	save()
	restore()
	// forget drops what a failed run left saved.
	forget()
}

type cells[T any] struct {
	live  []*T
	saved []T
}

func (s *cells[T]) save() {
	for _, at := range s.live {
		s.saved = append(s.saved, *at)
	}
}

func (s *cells[T]) restore() {
	start := len(s.saved) - len(s.live)
	for i, at := range s.live {
		*at = s.saved[start+i]
	}
	s.saved = s.saved[:start]
}

func (s *cells[T]) forget() { s.saved = s.saved[:0] }

const cacheLine = 64

// newCell makes a variable. Whatever a closure keeps across a call of another
// node must be in one, or on the Go stack.
func newCell[T any](c *compiler) *T {
	// The padding keeps two cores' variables off one cache line.
	at := &new(struct {
		v T
		_ [cacheLine]byte
	}).v
	if small, ok := any(at).(*int); ok && c.frame != nil && len(c.frame.ints) < savedOnStack {
		c.frame.ints = append(c.frame.ints, small)
	} else if f := c.frame; f != nil {
		held, ok := f.byType[reflect.TypeFor[T]()].(*cells[T])
		if !ok {
			held = &cells[T]{}
			f.byType[reflect.TypeFor[T]()] = held
			f.savers = append(f.savers, held)
			c.run.savers = append(c.run.savers, held)
		}
		held.live = append(held.live, at)
	}
	return at
}

// The sizes, in items, between which an arena's block grows.
const (
	smallestBlock = 256
	largestBlock  = 1 << 16
)

// arena holds the items of unboxed sequences. Nothing in it is overwritten
// before reset, and a full block is left to the garbage collector.
type arena[T any] struct {
	block []T
	// pending is a stack of the items of sequences that are being built.
	pending []T
}

func (a *arena[T]) take(n int) []T {
	used := len(a.block)
	if n > cap(a.block)-used {
		value.CheckSize(n, value.ItemSize)
		a.block, used = make([]T, 0, max(n, smallestBlock, min(2*cap(a.block), largestBlock))), 0
	}
	a.block = a.block[:used+n]
	return a.block[used : used+n : used+n]
}

func (a *arena[T]) push(item T) {
	if len(a.pending) == cap(a.pending) {
		value.CheckSize(len(a.pending), value.ItemSize)
	}
	a.pending = append(a.pending, item)
}

// finish makes a sequence of what was pushed since pending had this length.
func (a *arena[T]) finish(start int) []T {
	items := a.take(len(a.pending) - start)
	copy(items, a.pending[start:])
	a.pending = a.pending[:start]
	return items
}

func (a *arena[T]) reset() { a.block, a.pending = a.block[:0], a.pending[:0] }

func arenaOf[T any](c *compiler) *arena[T] {
	for _, held := range c.run.arenas {
		if a, ok := held.(*arena[T]); ok {
			return a
		}
	}
	a := &arena[T]{}
	c.run.arenas = append(c.run.arenas, a)
	return a
}

// textBlock is how much text is allocated at a time for short strings.
const textBlock = 2048

// texts makes strings many to an allocation.
type texts struct {
	block   strings.Builder
	scratch []byte
}

func (x *texts) of(text []byte) string {
	if cap(text) > cap(x.scratch) {
		x.scratch = text[:0]
	}
	if len(text) > textBlock/8 {
		value.CheckSize(len(text), 1)
		return string(text)
	}
	if x.block.Len()+len(text) > x.block.Cap() {
		x.block.Reset()
		x.block.Grow(textBlock)
	}
	start := x.block.Len()
	x.block.Write(text)
	return x.block.String()[start:]
}
