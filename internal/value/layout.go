package value

import (
	"unicode/utf8"
	"unsafe"
)

// Machine code does for itself the commonest cases of what this package does, so it is told here where
// some private fields are. Whoever changes what they mean must change package native too.

// EffectLayout has the offsets of what Thread.Affect looks at, and counts in.
type EffectLayout struct {
	// In a Thread.
	Speculation, Effects, Lock uintptr
	// In an InterpreterLock.
	Readers, Epoch, Mutations uintptr
	// EpochSeen is the bit of the epoch that means that it has to end.
	EpochSeen byte
}

// LayoutOfEffects gives the EffectLayout.
func LayoutOfEffects() EffectLayout {
	var t *Thread
	var lock *InterpreterLock
	return EffectLayout{
		Speculation: unsafe.Offsetof(t.speculation), Effects: unsafe.Offsetof(t.effects), Lock: unsafe.Offsetof(t.lock),
		Readers: unsafe.Offsetof(lock.readers), Epoch: unsafe.Offsetof(lock.epoch),
		Mutations: unsafe.Offsetof(lock.mutations), EpochSeen: epochSeen,
	}
}

// BlockLayout is the address of a block of boxes, and the number of them, from its start, that are free.
type BlockLayout struct{ Boxes, Left unsafe.Pointer }

func (b *boxBlock[T]) layout() BlockLayout {
	return BlockLayout{unsafe.Pointer(&b.boxes), unsafe.Pointer(&b.left)}
}

// Layout gives the blocks that numbers are boxed in.
func (b *Boxes) Layout() (ints, floats BlockLayout) { return b.ints.layout(), b.floats.layout() }

// SharedIntLayout describes the boxes that small ints share.
type SharedIntLayout struct {
	// Boxes has room for Most ints from Least up, of which Count says how many are there yet.
	Boxes, Count unsafe.Pointer
	Least, Most  int
}

// LayoutOfSharedInts gives the SharedIntLayout.
func LayoutOfSharedInts() SharedIntLayout {
	return SharedIntLayout{unsafe.Pointer(&sharedInts), unsafe.Pointer(&sharedCount), leastShared, mostShared}
}

// BoxedASCII has each ASCII character as a value.
func BoxedASCII() *[utf8.RuneSelf]any { return boxedASCII() }

// Layout gives the str that the cursor last had, and whether each of its characters is known to be one byte.
func (c *StrCursor) Layout() (text *string, plain *bool) { return &c.text, &c.plain }
