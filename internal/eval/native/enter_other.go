//go:build !amd64

package native

// Available says whether this processor is one that there is machine code for.
const Available = false

func enter(_, _ uintptr) { panic("there is no machine code for this processor") }
