package stream

import "slices"

// Layouts is the keys of a column of Records.
type Layouts struct {
	// Union has the key of each of the column's Items, in which a record that lacks it has None.
	Union *Header
	Each  []Layout
}

// Layout is the keys that some of the records have, and the position of each in the union.
type Layout struct {
	*Header
	Positions []int
}

// NoRecord is the code of a value that is no record. Only Members gives any.
const NoRecord = -1

// ResetRecords empties the column, and makes it one of Records.
func (c *Column) ResetRecords(layouts *Layouts) {
	c.ResetTuples(len(layouts.Union.Names))
	c.Kind, c.Layouts = Records, layouts
}

// Ragged gives the column of Records that the rows are, or nil.
func (b *Batch) Ragged() *Column {
	if b.Single && b.Columns[0].Kind == Records {
		return &b.Columns[0]
	}
	return nil
}

// ShareRecords is Share for records, each of which has one of some layouts. It may move the columns of their union.
func (b *Batch) ShareRecords(layouts *Layouts, codes []int32, union []Column) {
	b.Share(Shape{Single: true}, Column{Kind: Records, Items: union, Layouts: layouts, Codes: codes})
	b.SpreadRecords()
}

// SpreadRecords gives a ragged batch a column for each key, if all its records have the same ones.
func (b *Batch) SpreadRecords() {
	records := *b.Ragged()
	first := records.Layouts.Each[0]
	differs := func(layout Layout) bool { return layout.Header != first.Header }
	if len(first.Positions) == 0 || slices.ContainsFunc(records.Layouts.Each, differs) {
		return
	}
	// The columns trade places, so that each part of their memory still has one owner.
	spare := resized(b.Columns, len(first.Positions))
	spare[0] = Column{}
	for j, position := range first.Positions {
		spare[j], records.Items[position] = records.Items[position], spare[j]
	}
	b.Shape, b.Columns = Shape{Record: first.Header}, spare
}

func (c *Column) recordAt(i int) any {
	layout := c.Layouts.Each[c.Codes[i]]
	cells := make([]any, 0, 16)
	for _, position := range layout.Positions {
		cells = append(cells, c.Items[position].Value(i))
	}
	return layout.New(cells)
}
