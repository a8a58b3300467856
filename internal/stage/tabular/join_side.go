package tabular

import (
	"cmp"
	"slices"

	"marceau/internal/eval/engine"
	"marceau/internal/pipeline/op"
	"marceau/internal/stream"
	"marceau/internal/stream/diag"
	"marceau/internal/stream/keys"
	"marceau/internal/stream/record"
	"marceau/internal/value"
)

// joinSide is the records of the other pipeline, by their keys.
type joinSide struct {
	key []*op.Column
	// all is every column, and rest those that are not in the key.
	all, rest record.Union
	plans     record.Plans[sidePlan]
	samples   []keySample
	// cells has the key's columns, which are empty unless keepsKey is set, and then the rest.
	cells    stream.Piles
	keepsKey bool
	matched  []bool
	index    keys.Index
	// hasNoneKey is set if any row has None in its key.
	hasNoneKey bool
	fields     []any
}

// sidePlan says that the cell at each of the positions goes to the same one of the places. The key's come first.
type sidePlan struct{ positions, places []int }

// keySample is what one of a key's columns holds.
type keySample struct {
	first             any
	hasText, hasOther bool
}

func (s *keySample) add(cell any) {
	if cell == nil {
		return
	}
	if s.first == nil {
		s.first = cell
	}
	_, isText := cell.(string)
	s.hasText, s.hasOther = s.hasText || isText, s.hasOther || !isText
}

// excludes says whether the column has values, but none of the kind that could equal a cell.
func (s keySample) excludes(cell any) bool {
	_, isText := cell.(string)
	return s.first != nil && (isText && !s.hasText || !isText && !s.hasOther)
}

func newJoinSide(key []*op.Column, keepsKey bool) *joinSide {
	return &joinSide{key: key, keepsKey: keepsKey, samples: make([]keySample, len(key)),
		cells: make(stream.Piles, len(key))}
}

func (s *joinSide) keeps(place int) bool { return s.keepsKey || place >= len(s.key) }

// load takes what later stages expect to read of the joined records, or nil.
func (s *joinSide) load(c *op.Call, p *engine.Pipeline, later *stream.KeyTree) error {
	needed := cmp.Or(later, &stream.KeyTree{Whole: true}).WithOriginals()
	for _, column := range s.key {
		needed.AddColumn(column.Name)
	}
	add := EachRecord(c, s.add)
	err := c.RunInto(p, op.Stage{
		Push: func(row stream.Row) (err error) {
			if raised := value.Try(func() { err = add(row) }); raised != nil {
				// The pipeline's last stage would get the blame.
				return diag.Locate(raised, c.Syntax.Span, c.Name())
			}
			return err
		},
		NewTaker: func() op.Taker { return &sideTaker{joinSide: s} },
		Needs:    func(*stream.KeyTree) *stream.KeyTree { return needed },
	})
	if names := c.InnerColumns(); names != nil && !s.all.HasAny() {
		s.plan(value.NewTableClass(names))
	}
	if err != nil || !s.all.HasAny() {
		return err
	}
	columns := s.all.Columns()
	for _, column := range s.key {
		if column.In(columns) < 0 {
			return column.Missing(columns)
		}
	}
	return nil
}

func (s *joinSide) plan(columns *record.Columns) sidePlan {
	s.all.Add(columns)
	key := positionsIn(columns, s.key)
	rest := others(columns, key)
	plan := sidePlan{slices.Concat(key, rest), slices.Clone(stream.Positions(len(key)))}
	for _, place := range s.rest.Add(value.NewTableClass(namesAt(columns, rest))) {
		plan.places = append(plan.places, len(key)+place)
	}
	s.cells = append(s.cells, make(stream.Piles, len(key)+len(s.rest.Names())-len(s.cells))...)
	s.grow(0)
	return plan
}

func (s *joinSide) add(r Record) error {
	plan := s.plans.For(r.Columns, s.plan)
	s.fields = pick(s.fields[:0], r.Cells, plan.positions)
	for i, cell := range s.fields {
		if s.keeps(plan.places[i]) {
			s.cells[plan.places[i]].Append(cell)
		}
	}
	s.hasNoneKey = s.hasNoneKey || slices.Contains(s.fields[:len(s.key)], nil)
	for i := range s.key {
		s.samples[i].add(s.fields[i])
	}
	number, _ := s.index.InsertRow(asKey(s.fields[:len(s.key)])...)
	s.index.Link(number)
	s.grow(1)
	return nil
}

// grow counts some more rows, which are None in the columns that they have not been added to.
func (s *joinSide) grow(rows int) {
	s.matched = append(s.matched, make([]bool, rows)...)
	value.CheckSize(len(s.matched)*len(s.cells), value.ItemSize)
	for j := range s.cells {
		for s.keeps(j) && s.cells[j].Len() < len(s.matched) {
			s.cells[j].Append(nil)
		}
	}
}

// firstMatch gives the first row with a key, which it may change, or keys.Absent.
func (s *joinSide) firstMatch(key []any) int {
	if slices.Contains(key, nil) {
		return keys.Absent
	}
	return s.index.First(s.index.FindRow(asKey(key)...))
}

func (s *joinSide) noteMatch(row int) {
	if row != keys.Absent {
		s.matched[row] = true
	}
}

// appendRest appends the cells that are not in a row's key, which are all None for keys.Absent.
func (s *joinSide) appendRest(cells []any, row int) []any {
	for j := len(s.key); j < len(s.cells); j++ {
		cells = append(cells, s.cells.Cell(j, row))
	}
	return cells
}
