package op

// NoteError records that the command, and so each one around it, has had an error row.
func (c *Command) NoteError() {
	if !c.erred.Swap(true) && c.Outer != nil {
		c.Outer.NoteError()
	}
}

// HasErred says whether it has. A program's status is no such error.
func (c *Command) HasErred() bool { return c.erred.Load() }
