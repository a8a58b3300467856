package native

// Available says whether this processor is one that there is machine code for.
const Available = true

func enter(code, anchor uintptr)
