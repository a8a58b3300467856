package primitive

import (
	"unsafe"

	"marceau/internal/value"
)

// Layout says where machine code finds the parts of a Machine that it uses.
type Layout struct {
	// Fuel is an int that counts down the iterations until Poll, and Thread is a *value.Thread.
	Fuel, Thread unsafe.Pointer
	Boxes        *value.Boxes
}

// Layout gives the machine's.
func (m *Machine) Layout() Layout {
	return Layout{unsafe.Pointer(&m.fuel), unsafe.Pointer(&m.thread), &m.boxes}
}

// Pending gives the address of the slice that items of a type are gathered in.
func (m *Machine) Pending(item Type) unsafe.Pointer {
	switch item {
	case Int:
		return unsafe.Pointer(&m.ints.pending)
	case Float:
		return unsafe.Pointer(&m.floats.pending)
	case Str:
		return unsafe.Pointer(&m.strs.pending)
	default:
		return unsafe.Pointer(&m.items.pending)
	}
}

// ObjectOffset is where in a Value its Object is. The bits of a number that has no box come just before it.
const ObjectOffset = int(unsafe.Offsetof(Value{}.ref))

// Cursor is what the call remembers of the latest str that it was asked about.
func (c *Call) Cursor() *value.StrCursor { return &c.cursor }
