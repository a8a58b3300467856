package tabular

import (
	"fmt"
	"slices"

	"marceau/internal/pipeline/op"
	"marceau/internal/stream/diag"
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
	rows     value.Table[[]any]
	size     int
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
	return op.Stage{Push: EachRecord(c, p.push), End: p.end}
}

func (p *pivot) plan(columns *record.Columns) pivotPlan {
	plan := pivotPlan{name: p.names.In(columns), value: p.values.In(columns)}
	plan.positions = others(columns, []int{plan.name, plan.value})
	plan.places = p.identity.Add(value.NewTableClass(namesAt(columns, plan.positions)))
	return plan
}

func (p *pivot) push(r Record) error {
	plan := p.plans.For(r.Columns, p.plan)
	identity := make(value.Tuple, len(p.identity.Names()))
	for i, position := range plan.positions {
		identity[plan.places[i]] = r.Cells[position]
	}
	// A column that only later records bring is None in this one.
	for len(identity) > 0 && identity[len(identity)-1] == nil {
		identity = identity[:len(identity)-1]
	}
	heading := value.Str(record.Cell(r.Cells, plan.name))
	column := p.columnNamed(heading)
	cells, added := p.rows.Insert(record.ByValue(identity))
	if added {
		p.size += len(identity)
	}
	for ; len(*cells) <= column; p.size++ {
		*cells = append(*cells, value.Absent)
	}
	value.CheckSize(p.size, value.ItemSize)
	if value.Given((*cells)[column]) {
		return &diag.Error{
			Cause: fmt.Errorf("two rows give a value for the same cell of column %s", value.Repr(heading)),
			Row:   &r.Row,
			Hint:  "combine them first with group, or add a column that tells them apart",
		}
	}
	(*cells)[column] = record.Cell(r.Cells, plan.value)
	return nil
}

func (p *pivot) columnNamed(heading string) int {
	column, known := p.made[heading]
	if !known {
		column = len(p.headings)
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
	out := newEmitter(p.call, columns, p.rows.Len())
	for identity, made := range p.rows.All() {
		clear(cells)
		copy(cells, record.Original(identity).(value.Tuple))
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
