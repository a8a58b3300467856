package stream

import "slices"

// Documents is a Source whose cells are JSON that is known to be valid, so they can be read in part, or written out,
// without being built. A cell that can change is built at most once.
type Documents interface {
	Source
	// Text is empty for a key that the record lacks.
	Text(column, row int) string
	// Parse appends some cells, unless it meets an array or an object.
	Parse(into *Column, column int, rows []int) bool
	// Build is Cell for many.
	Build(column int, rows []int) []any
	// Members makes some cells a column of Records, unless their keys vary too much. All its Items are Unread.
	Members(into *Column, column int, rows []int) bool
}

func (c *Column) documents() Documents {
	if c.unread == nil {
		return nil
	}
	documents, _ := c.unread.source.(Documents)
	return documents
}

// IsDocuments says whether the column is an unread one of Documents. The methods below are for those.
func (c *Column) IsDocuments() bool { return c.documents() != nil }

// Text gives a value as it was written.
func (c *Column) Text(i int) string { return c.documents().Text(c.position, c.unread.at[i]) }

// Parse unboxes the values, unless any holds others.
func (c *Column) Parse() bool {
	unread := *c
	c.Reset(Values)
	if unread.documents().Parse(c, unread.position, unread.unread.at) {
		return true
	}
	c.setUnread(unread.unread, unread.position)
	return false
}

// Members gives the values as a column of Records, or nil.
func (c *Column) Members() *Column {
	members := &Column{}
	if !c.documents().Members(members, c.position, c.unread.at) {
		return nil
	}
	return members
}

// Built gives a column with the same values, and none left as text.
func (c *Column) Built() *Column {
	built := &Column{}
	switch documents := c.documents(); {
	case !c.IsUnbuilt():
		return c
	case documents != nil && documents.Parse(built, c.position, c.unread.at):
		return built
	case documents != nil:
		return &Column{Values: documents.Build(c.position, c.unread.at)}
	}
	values := make([]any, c.Len())
	for i := range values {
		values[i] = c.Value(i)
	}
	return &Column{Values: values}
}

// IsUnbuilt tells the columns of Documents and of Records, whose values take long to box.
func (c *Column) IsUnbuilt() bool { return c.Kind == Records || c.IsDocuments() }

// IsUnbuilt says whether any column is.
func (b *Batch) IsUnbuilt() bool {
	return slices.ContainsFunc(Positions(len(b.Columns)), func(j int) bool { return b.Columns[j].IsUnbuilt() })
}

// Box makes each row one boxed value.
func (b *Batch) Box() {
	values := make([]any, b.Len())
	for i := range values {
		values[i] = b.Value(i)
	}
	b.Shape, b.Columns = Shape{Single: true}, []Column{{Values: values}}
}
