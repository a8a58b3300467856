package tabular

import (
	"slices"

	"marceau/internal/pipeline/op"
	"marceau/internal/stream/record"
	"marceau/internal/syntax"
)

// term is a value that each record gives: the cell in a column, or else a function's result.
type term struct {
	name     string
	written  syntax.Arg
	column   *op.Column
	function *op.ByName
}

// heading is the name of a column that holds the term.
func (t term) heading() string {
	if t.column != nil {
		return t.column.Heading()
	}
	return t.name
}

// keyTerm reads a KEY, given what definition has made of it.
func keyTerm(c *op.Call, arg syntax.Arg, name string, expression syntax.Arg) (term, error) {
	if expression != nil {
		f, err := byName(c, expression)
		return term{name: name, written: arg, function: f}, err
	}
	if computesKey(c, arg) {
		return term{}, errNotDefinition(arg)
	}
	name, err := text(c, arg)
	return term{name: name, written: arg, column: RequireColumn(c, name, arg)}, err
}

// computesKey tells an expression that is about each record from one that gives a column's name.
func computesKey(c *op.Call, arg syntax.Arg) bool {
	lambda, ok := arg.(*syntax.Lambda)
	if !ok {
		return false
	}
	v, err := op.Evaluate(c.Thread, c.Scope, lambda)
	_, isName := v.(string)
	return err != nil || !isName
}

// terms reads several terms of each record.
type terms struct {
	all   []term
	plans record.Plans[[]int]
}

func (ts *terms) positions(columns *record.Columns) []int {
	positions := slices.Repeat([]int{op.Lacking}, len(ts.all))
	for i, t := range ts.all {
		if t.column != nil {
			positions[i] = t.column.In(columns)
		}
	}
	return positions
}

// read puts each term's value in its place. If a function fails, the row is rejected.
func (ts *terms) read(c *op.Call, r Record, values []any) (ok bool, err error) {
	return c.Attempt(r.Row, func() {
		for i, position := range ts.plans.For(r.Columns, ts.positions) {
			if f := ts.all[i].function; f != nil {
				values[i] = f.CallOn(c.Thread, r.Columns, r.Cells, r.Row.Whole())
			} else {
				values[i] = record.Cell(r.Cells, position)
			}
		}
	})
}
