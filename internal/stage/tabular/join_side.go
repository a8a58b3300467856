package tabular

import (
	"iter"
	"slices"

	"marceau/internal/eval/engine"
	"marceau/internal/pipeline/op"
	"marceau/internal/stream"
	"marceau/internal/stream/diag"
	"marceau/internal/stream/record"
	"marceau/internal/value"
)

// joinSide is the records of the other pipeline, by their keys.
type joinSide struct {
	keys []*op.Column
	// all is every column, and rest those that are not in the key.
	all, rest record.Union
	plans     record.Plans[sidePlan]
	samples   []keySample
	// rows has each record's key, and then the rest.
	rows    [][]any
	matched []bool
	index   value.Table[[]int]
	size    int
}

type sidePlan struct {
	key []int
	// The cell at each of the positions goes to the same one of the places in the rest.
	positions, places []int
}

// noRow stands for a row that is all None.
const noRow = -1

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

func newJoinSide(keys []*op.Column) *joinSide {
	return &joinSide{keys: keys, samples: make([]keySample, len(keys))}
}

func (s *joinSide) load(c *op.Call, p *engine.Pipeline) error {
	add := EachRecord(c, s.add)
	err := c.Run(p, nil, func(row stream.Row) (err error) {
		if raised := value.Try(func() { err = add(row) }); raised != nil {
			// The pipeline's last stage would get the blame.
			return diag.Locate(raised, c.Syntax.Span, c.Name())
		}
		return err
	})
	if names := c.InnerColumns(); names != nil && !s.all.HasAny() {
		s.plan(value.NewTableClass(names))
	}
	if err != nil || !s.all.HasAny() {
		return err
	}
	columns := s.all.Columns()
	for _, key := range s.keys {
		if key.In(columns) < 0 {
			return key.Missing(columns)
		}
	}
	return nil
}

func (s *joinSide) plan(columns *record.Columns) sidePlan {
	s.all.Add(columns)
	plan := sidePlan{key: positionsIn(columns, s.keys)}
	plan.positions = others(columns, plan.key)
	plan.places = s.rest.Add(value.NewTableClass(namesAt(columns, plan.positions)))
	return plan
}

func (s *joinSide) add(r Record) error {
	plan, width := s.plans.For(r.Columns, s.plan), len(s.keys)
	row := make([]any, width+len(s.rest.Names()))
	key := pick(row[:0], r.Cells, plan.key)
	for i, position := range plan.positions {
		row[width+plan.places[i]] = r.Cells[position]
	}
	for i, cell := range key {
		s.samples[i].add(cell)
	}
	s.size += len(row)
	value.CheckSize(s.size, value.ItemSize)
	if !slices.Contains(key, nil) {
		rows, _ := s.index.Insert(record.ByValue(value.Tuple(key)))
		*rows = append(*rows, len(s.rows))
	}
	s.rows, s.matched = value.Append(s.rows, row), append(s.matched, false)
	return nil
}

// find gives the rows with a key, which now count as matched.
func (s *joinSide) find(key []any) []int {
	rows := s.index.Find(record.ByValue(value.Tuple(key)))
	if rows == nil {
		return nil
	}
	for _, row := range *rows {
		s.matched[row] = true
	}
	return *rows
}

func (s *joinSide) key(row int) []any { return s.rows[row][:len(s.keys)] }

func (s *joinSide) appendRest(cells []any, row int) []any {
	end := len(cells) + len(s.rest.Names())
	if row != noRow {
		cells = append(cells, s.rows[row][len(s.keys):]...)
	}
	return append(cells, make([]any, end-len(cells))...)
}

func (s *joinSide) unmatched() iter.Seq[int] {
	return func(yield func(int) bool) {
		for row, matched := range s.matched {
			if !matched && !yield(row) {
				return
			}
		}
	}
}
