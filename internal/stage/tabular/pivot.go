package tabular

import (
	"fmt"
	"slices"
	"strings"

	"marceau/internal/pipeline/op"
	"marceau/internal/stream"
	"marceau/internal/stream/diag"
	"marceau/internal/stream/keys"
	"marceau/internal/stream/record"
	"marceau/internal/value"
)

type pivot struct {
	call          *op.Call
	names, values *op.Column
	plans         record.Plans[pivotPlan]
	// identity is the columns that identify a row, and made gives the position of each new column after them.
	identity record.Union
	made     map[string]int
	headings []string
	// table numbers the rows. Identities has their first columns, and rows the others.
	table      keys.Table
	identities stream.Piles
	rows       [][]any
	size       int
}

type pivotPlan struct {
	name, value int
	// The cell at each of the positions goes to the same one of the places.
	positions, places []int
}

// Pivot is the stage of pivot.
func Pivot(c *op.Call, names, values *op.Column) op.Stage {
	p := &pivot{call: c, names: names, values: values, made: map[string]int{}}
	c.DeriveColumns(func(input *record.Columns) *record.Columns {
		p.plan(input)
		return p.columns()
	})
	return op.Stage{Push: EachRecord(c, p.push), End: p.end, NewTaker: func() op.Taker { return &pivotTaker{pivot: p} }}
}

func (p *pivot) plan(columns *record.Columns) pivotPlan {
	plan := pivotPlan{name: p.names.In(columns), value: p.values.In(columns)}
	plan.positions = others(columns, []int{plan.name, plan.value})
	plan.places = p.identity.Add(value.NewTableClass(namesAt(columns, plan.positions)))
	for len(p.identities) < len(p.identity.Names()) {
		var added stream.Pile
		for range p.rows {
			added.Append(nil)
		}
		p.identities = append(p.identities, added)
	}
	return plan
}

func (p *pivot) push(r Record) error {
	plan := p.plans.For(r.Columns, p.plan)
	identity := make(value.Tuple, len(p.identity.Names()))
	for i, position := range plan.positions {
		identity[plan.places[i]] = r.Cells[position]
	}
	// A column that only later records bring is None in this one.
	key := slices.Clone(identity)
	for len(key) > 0 && key[len(key)-1] == nil {
		key = key[:len(key)-1]
	}
	heading := value.Str(record.Cell(r.Cells, plan.name))
	column := p.columnNamed(heading)
	row, added := p.table.InsertRow(asKey(key)...)
	if added {
		p.rows = value.Append(p.rows, nil)
		for j, cell := range identity {
			p.identities[j].Append(cell)
		}
	}
	if !p.set(row, column, record.Cell(r.Cells, plan.value)) {
		return &diag.Error{
			Cause: fmt.Errorf("two rows give a value for the same cell of column %s", value.Repr(heading)),
			Row:   &r.Row,
			Hint:  "combine them first with group, or add a column that tells them apart",
		}
	}
	return nil
}

// set says no if the cell has a value already.
func (p *pivot) set(row, column int, v any) bool {
	cells := p.rows[row]
	if cells == nil {
		const usualWidth = 16
		cells, p.size = make([]any, 0, min(len(p.headings), usualWidth)), p.size+len(p.identities)
	}
	for ; len(cells) <= column; p.size++ {
		cells = append(cells, value.Absent)
	}
	value.CheckSize(p.size, value.ItemSize)
	p.rows[row] = cells
	if value.Given(cells[column]) {
		return false
	}
	cells[column] = v
	return true
}

func (p *pivot) columnNamed(heading string) int {
	column, known := p.made[heading]
	if !known {
		column, heading = len(p.headings), strings.Clone(heading)
		p.made[heading], p.headings = column, append(p.headings, heading)
	}
	return column
}

func (p *pivot) columns() *record.Columns {
	return record.Distinct(slices.Concat(p.identity.Names(), p.headings))
}

func (p *pivot) end() error {
	width, columns := len(p.identity.Names()), p.columns()
	cells := make([]any, len(columns.Keys()))
	out := newEmitter(p.call, columns, len(p.rows))
	for row, made := range p.rows {
		clear(cells)
		for j := range p.identities {
			cells[j] = p.identities[j].Value(row)
		}
		for i, cell := range made {
			if value.Given(cell) {
				cells[width+i] = cell
			}
		}
		if err := out.emit(cells); err != nil {
			return err
		}
	}
	return out.flush()
}
