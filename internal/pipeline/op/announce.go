package op

import (
	"marceau/internal/stream/record"
	"marceau/internal/value"
)

// Announce says that all the records which a source is about to emit have some columns, so that a pipeline has them
// even if no row gets through. Those of several files add up.
func (c *Call) Announce(names []string) {
	if c.announced == nil {
		c.announced = &record.Union{}
	}
	c.announced.Add(value.NewTableClass(names))
}

// InputColumns gives the columns of the piped records as far as they are known without a row, or else nil.
func (c *Call) InputColumns() []string {
	switch {
	case c.Before != nil:
		return c.Before.outputColumns()
	case c.Outer != nil && !c.First:
		return c.Outer.InputColumns()
	}
	return nil
}

// InnerColumns is InputColumns for the rows that leave the pipeline which the stage last ran or opened.
func (c *Call) InnerColumns() []string {
	if c.Inner == nil {
		return nil
	}
	return c.Inner.outputColumns()
}

func (c *Call) outputColumns() []string {
	switch {
	case c.announced != nil:
		return c.announced.Names()
	case c.OutputColumns != nil:
		return c.OutputColumns()
	case c.Op.KeepsColumns:
		return c.InputColumns()
	}
	return nil
}

// DeriveColumns sets OutputColumns for a stage whose columns follow from those piped in. Derive may give nil.
func (c *Call) DeriveColumns(derive func(input *record.Columns) *record.Columns) {
	c.OutputColumns = func() []string {
		input := c.InputColumns()
		if input == nil {
			return nil
		}
		if output := derive(record.Named(input)); output != nil {
			return output.Keys()
		}
		return nil
	}
}

// HasFixedColumns says that no piped record will have a column that InputColumns lacks.
func (c *Call) HasFixedColumns() bool {
	for ; c.Before != nil; c = c.Before {
		if c.Before.MayAddColumns {
			return false
		}
	}
	return c.First
}
