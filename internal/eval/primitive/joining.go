package primitive

import "marceau/internal/value"

// Joining gathers strs into one, with a separator between them. It keeps only their bytes meanwhile.
type Joining string

// Begin implements Gathering.
func (Joining) Begin() *Primitive { return slice[byte]{}.Begin().Means(Opaque) }

// Push implements Gathering.
func (separator Joining) Push(bool) *Primitive {
	return Custom(func(c *Call) func() bool {
		x, memory := Arg[string](c, 0), arenaOf[byte](c.M)
		return func() bool {
			part := x.Get()
			if size := len(memory.pending) + len(separator) + len(part); size > cap(memory.pending) {
				c.M.Site = c.Site
				value.CheckSize(size, 1)
			}
			memory.pending = value.AppendShort(value.AppendShort(memory.pending, string(separator)), part)
			return true
		}
	}, Str)
}

// Finish implements Gathering.
func (separator Joining) Finish() *Primitive {
	return Custom(func(c *Call) func() string {
		x, memory := Arg[int](c, 0), arenaOf[byte](c.M)
		return func() string {
			start := x.Get()
			joined := memory.pending[start:]
			memory.pending = memory.pending[:start]
			return c.enter().texts.copy(joined[min(len(separator), len(joined)):])
		}
	}, Int)
}
