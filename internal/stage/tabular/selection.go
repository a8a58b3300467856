package tabular

import (
	"slices"
	"strings"

	"marceau/internal/pipeline/op"
	"marceau/internal/stream"
	"marceau/internal/stream/diag"
	"marceau/internal/stream/record"
	"marceau/internal/syntax"
	"marceau/internal/types/wildcard"
	"marceau/internal/value"
)

// Selection is the columns that some words name, with wildcards or new names.
type Selection []choice

type choice struct {
	column  *op.Column
	written syntax.Arg
	newName string
	renames bool
}

// NewSelection reads the arguments of an operand, whose columns the piped records must have.
func NewSelection(c *op.Call, operand string) (Selection, error) {
	if err := refuseFlags(c, c.All(operand)); err != nil {
		return nil, err
	}
	var s Selection
	for _, argument := range c.All(operand) {
		newName, old, err := cutName(c, argument.Syntax)
		if err != nil {
			return nil, err
		}
		renames := old != nil
		if !renames {
			old = argument.Syntax
		}
		name, err := text(c, old)
		if err != nil {
			return nil, columnHint(err, old)
		}
		column := op.NewColumn(name, argument.Syntax, func(columns *record.Columns) int {
			return append(matching(name, columns), op.Lacking)[0]
		})
		c.Require(column)
		s = append(s, choice{column, argument.Syntax, newName, renames})
	}
	return s, nil
}

// columnHint explains the failure of an expression that stands where a column's name should.
func columnHint(err error, arg syntax.Arg) error {
	located := diag.Locate(err, arg.Where(), "")
	if _, isExpression := arg.(*syntax.Lambda); isExpression && located.Hint == "" {
		located.Hint = "a column is named without parentheses; to compute one, use put NAME=(EXPRESSION) first"
	}
	return located
}

func isPattern(name string) bool { return strings.ContainsAny(name, "*?") }

// matching gives the positions of the columns that a word fits. A heading that is just the word is no pattern.
func matching(name string, columns *record.Columns) (positions []int) {
	if i := slices.Index(columns.Keys(), name); i >= 0 {
		return []int{i}
	}
	if _, literal := wildcard.Literal(name); !literal {
		pattern := strings.ToLower(name)
		for i, heading := range columns.Keys() {
			if wildcard.Match(pattern, strings.ToLower(heading)) ||
				wildcard.Match(pattern, strings.ToLower(columns.Fields[i])) {
				positions = append(positions, i)
			}
		}
	}
	if i := columns.Column(name); positions == nil && !isPattern(name) && i >= 0 {
		return []int{i}
	}
	return positions
}

// Renaming gives the first argument that has a new name, or nil.
func (s Selection) Renaming() syntax.Arg {
	if i := slices.IndexFunc(s, func(chosen choice) bool { return chosen.renames }); i >= 0 {
		return s[i].written
	}
	return nil
}

// Projection makes records of some of the cells of others. Err says why it cannot.
type Projection struct {
	Columns   *record.Columns
	Positions []int
	Err       error
	shape     stream.Shape
}

// Keep is the projection to the selected columns, in their order.
func (s Selection) Keep(columns *record.Columns) Projection {
	var names []string
	var positions []int
	for _, chosen := range s {
		found := matching(chosen.column.Name, columns)
		switch {
		case chosen.renames && len(found) > 1:
			return Projection{Err: chosen.errSeveral()}
		case chosen.renames:
			names, positions = append(names, chosen.newName), append(positions, chosen.column.In(columns))
		case found == nil && !isPattern(chosen.column.Name) && !slices.Contains(names, chosen.column.Heading()):
			names, positions = append(names, chosen.column.Heading()), append(positions, op.Lacking)
		default:
			for _, position := range found {
				name := columns.Keys()[position]
				i := slices.Index(positions, position)
				if i < 0 || names[i] != name && !isPattern(chosen.column.Name) {
					names, positions = append(names, name), append(positions, position)
				}
			}
		}
	}
	return s.projection(names, positions)
}

// Drop is the projection to all the other columns.
func (s Selection) Drop(columns *record.Columns) Projection {
	var dropped []int
	for _, chosen := range s {
		dropped = append(dropped, matching(chosen.column.Name, columns)...)
	}
	positions := others(columns, dropped)
	return s.projection(namesAt(columns, positions), positions)
}

// Rename is the projection to all the columns, with the new names.
func (s Selection) Rename(columns *record.Columns) Projection {
	names := slices.Clone(columns.Keys())
	for _, chosen := range s {
		found := matching(chosen.column.Name, columns)
		switch {
		case !chosen.renames || found == nil:
		case len(found) > 1:
			return Projection{Err: chosen.errSeveral()}
		case names[found[0]] != columns.Keys()[found[0]]:
			return Projection{Err: diag.At(chosen.written, "%s is renamed twice", value.Repr(chosen.column.Name))}
		default:
			names[found[0]] = chosen.newName
		}
	}
	return s.projection(names, others(columns, nil))
}

func (c choice) errSeveral() error {
	return diag.At(c.written, "%s fits several columns, which cannot have one name", value.Repr(c.column.Name))
}

func (s Selection) projection(names []string, positions []int) Projection {
	for _, chosen := range s {
		first := slices.Index(names, chosen.newName)
		if chosen.renames && first >= 0 && slices.Contains(names[first+1:], chosen.newName) {
			return Projection{Err: errRepeated(chosen.written, chosen.newName)}
		}
	}
	return Projection{Columns: record.Named(names), Positions: positions, shape: stream.RecordShape(names)}
}
