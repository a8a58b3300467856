package primitive

import (
	"slices"
	"strings"

	"marceau/internal/value"
)

// The sizes, in items, between which an arena's block grows.
const (
	smallestBlock = 256
	largestBlock  = 1 << 16
)

// Arena holds the items of sequences that are not built. Nothing in it is overwritten
// before Reset, and a full block is left to the garbage collector.
type Arena[T any] struct {
	block []T
	// pending is a stack of the items of sequences that are being gathered.
	pending []T
}

// Take gives room for n items.
func (a *Arena[T]) Take(n int) []T {
	used := len(a.block)
	if n > cap(a.block)-used {
		value.CheckSize(n, value.ItemSize)
		a.block, used = make([]T, 0, max(n, smallestBlock, min(2*cap(a.block), largestBlock))), 0
	}
	a.block = a.block[:used+n]
	return a.block[used : used+n : used+n]
}

// finish makes a sequence of what was pushed since pending had this length.
func (a *Arena[T]) finish(start int) []T {
	if start == 0 && len(a.pending) > largestBlock {
		items := slices.Clip(a.pending)
		a.pending = nil
		return items
	}
	items := a.Take(len(a.pending) - start)
	copy(items, a.pending[start:])
	a.pending = a.pending[:start]
	return items
}

// RoomForStrs is an empty slice for a primitive to append its result to, and give to KeepStrs.
func (m *Machine) RoomForStrs() []string {
	const usualParts = 32
	if !m.makesStrs {
		m.makesStrs = true
		arenaOf[string](m)
	}
	a := &m.strs
	if cap(a.block)-len(a.block) < usualParts {
		a.block = make([]string, 0, max(smallestBlock, min(2*cap(a.block), largestBlock)))
	}
	return a.block[len(a.block):]
}

// KeepStrs makes a sequence of what was appended to RoomForStrs.
func (m *Machine) KeepStrs(items []string) []string {
	a := &m.strs
	if used := len(a.block) + len(items); used <= cap(a.block) {
		a.block = a.block[:used]
	} else {
		a.block = items
	}
	return items[:len(items):len(items)]
}

// Reset frees everything for reuse.
func (a *Arena[T]) Reset() { a.block, a.pending = a.block[:0], a.pending[:0] }

type arenas struct {
	ints   Arena[int]
	floats Arena[float64]
	strs   Arena[string]
	items  Arena[any]
	bytes  Arena[byte]
	used   []interface{ Reset() }
	// makesStrs is set once RoomForStrs has put strs among those.
	makesStrs bool
}

// ResetArenas ends the life of every sequence that is not built.
func (a *arenas) ResetArenas() {
	for _, arena := range a.used {
		arena.Reset()
	}
}

// arenaOf is for use while binding, not while running.
func arenaOf[T any](m *Machine) *Arena[T] {
	var arena *Arena[T]
	for _, candidate := range []any{&m.ints, &m.floats, &m.strs, &m.items, &m.bytes} {
		if typed, ok := candidate.(*Arena[T]); ok {
			arena = typed
		}
	}
	for _, used := range m.used {
		if used == any(arena) {
			return arena
		}
	}
	m.used = append(m.used, arena)
	return arena
}

// textBlock is how much text is allocated at a time for short strings.
const textBlock = 2048

// texts makes strings many to an allocation.
type texts struct {
	block   strings.Builder
	scratch []byte
}

// of copies text, which may have been appended to scratch.
func (x *texts) of(text []byte) string {
	if cap(text) > cap(x.scratch) {
		x.scratch = text[:0]
	}
	return x.copy(text)
}

func (x *texts) copy(text []byte) string {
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

func (x *texts) join(parts []string, separator string) string {
	size := len(parts) * len(separator)
	for _, part := range parts {
		size += len(part)
	}
	if len(parts) == 2 && (size == len(parts[0]) || size == len(parts[1])) {
		return parts[0] + parts[1] // Go gives the one that is not empty.
	}
	if size > textBlock {
		return value.Join(parts, separator)
	}
	return x.of(value.AppendJoined(x.scratch, parts, separator))
}
