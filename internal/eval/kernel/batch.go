package kernel

import (
	"slices"

	"marceau/internal/eval/engine"
	"marceau/internal/stream"
	"marceau/internal/value"
)

// Step is the kernel that does a map or a select to whole batches. One goroutine
// uses it at a time.
type Step struct {
	program[func()]
	function *engine.Function
	selects  bool
	// The kernel is compiled for batches of this shape, with these kinds of column.
	shape stream.Shape
	kinds []stream.Kind

	vector vectorForm

	in *stream.Batch
	// rows lists the positions to do, next counts those done, and row is the current one.
	rows      []int
	next, row int
	// intFields are the variables that take columns of ints, which need no call to load.
	intFields []intField
	// Out holds the rows that the latest Run made or kept.
	Out stream.Batch
	// From has, for each of those, its position in the input.
	From []int
	// Failed has the positions of the rows that are left to tier 1.
	Failed []int

	prepareOut func()
}

type intField struct {
	at     *int
	column int
}

// NewStep makes the kernel of a select, or else of a map.
func NewStep(f *engine.Function, selects bool) *Step {
	s := &Step{function: f, selects: selects}
	s.build = s.compileStep
	return s
}

// Run does the step to a batch. It says no if there is no kernel for it, or if
// the thread is interrupted.
func (s *Step) Run(t *value.Thread, in *stream.Batch) bool {
	s.adapt(in)
	s.in, s.Failed = in, s.Failed[:0]
	if !s.ready() {
		return false
	}
	s.calls += in.Len()
	if s.mapWhole(t) {
		return true
	}
	if s.prefilter(t) {
		s.From = append(s.From[:0], s.rows...)
		s.Out.Pick(in, s.From)
		return true
	}
	for s.restart(); s.next < len(s.rows); {
		ok, retry := s.attempt(t, s.entry)
		switch {
		case ok:
		case s.refusal != "" || t.Interrupted() != nil:
			return false
		case retry:
			// The output may have another type now.
			s.restart()
		default:
			s.Failed = append(s.Failed, s.rows[s.next])
			s.next++
		}
	}
	if s.selects {
		s.Out.Pick(in, s.From)
	}
	return true
}

func (s *Step) restart() {
	s.failures -= len(s.Failed)
	s.next, s.From, s.Failed = 0, s.From[:0], s.Failed[:0]
	s.run.resetArenas()
	if !s.selects {
		s.prepareOut()
	}
}

// adapt asks for another compilation if the batch is not like the last.
func (s *Step) adapt(in *stream.Batch) {
	same := s.shape == in.Shape && slices.EqualFunc(s.kinds, in.Columns, func(kind stream.Kind, column stream.Column) bool {
		return kind == kindOf(&column)
	})
	if same {
		return
	}
	// Each file of many brings a class of its own, which is no sign of trouble.
	s.shape, s.kinds, s.run, s.compilations = in.Shape, nil, nil, 0
	for _, column := range in.Columns {
		s.kinds = append(s.kinds, kindOf(&column))
	}
}

// kindOf gives Unread for any column that must be read by Value.
func kindOf(column *stream.Column) stream.Kind {
	if column.HasNulls() || column.Kind == stream.Tuples {
		return stream.Unread
	}
	return column.Kind
}

func (s *Step) compileStep(c *compiler) func() {
	s.compileVector(c)
	s.intFields = nil
	row, load := s.input(c)
	result := c.enter(s.function, row)
	var keeps func() bool
	var store func()
	if s.selects {
		keeps = truth(result).eval
	} else {
		store = s.output(c, result)
	}
	return func() {
		for columns := s.in.Columns; s.next < len(s.rows); s.next++ {
			s.row = s.rows[s.next]
			for _, field := range s.intFields {
				*field.at = columns[field.column].Ints[s.row]
			}
			if load != nil {
				load()
			}
			if store != nil {
				store()
			} else if c.run.resetArenas(); !keeps() {
				continue
			}
			s.From = append(s.From, s.row)
		}
	}
}

// input gives the fields of the current row, and the code that loads them.
func (s *Step) input(c *compiler) (row node, load func()) {
	_, rest := positionalCount(s.function.Syntax())
	if rest && s.shape == (stream.Shape{}) && slices.Min(s.kinds) == slices.Max(s.kinds) {
		return s.wholeRow(c)
	}
	if s.shape.Record != nil || s.shape.Single && s.kinds[0] == stream.Unread {
		at := newCell[any](c)
		return spreadRow(c, at, func() { *at = s.in.Value(s.row) })
	}
	fields, loads := make([]node, len(s.kinds)), make([]func(), len(s.kinds))
	for j := range s.kinds {
		fields[j], loads[j] = s.field(c, j)
	}
	for j, kind := range s.kinds {
		if kind == stream.Unread && s.shape.Class == nil {
			fields[j], loads[j] = c.settle(fields[j])
		}
	}
	load = inOrder(loads...)
	switch {
	case s.shape.Class != nil:
		return &group{items: []node{&group{class: s.shape.Class, items: fields}}}, load
	case s.shape.Single && s.kinds[0] == stream.Values:
		return spreadRow(c, fields[0].(*of[any]).at, load)
	case s.shape.Single && !isScalar(fields[0]):
		return fields[0], load
	}
	return &group{items: fields}, load
}

func (s *Step) field(c *compiler, j int) (node, func()) {
	switch s.kinds[j] {
	case stream.Ints:
		at := newCell[int](c)
		s.intFields = append(s.intFields, intField{at, j})
		return reading(at), nil
	case stream.Bools:
		at := newCell[bool](c)
		return reading(at), func() { *at = s.in.Columns[j].Ints[s.row] != 0 }
	case stream.Floats:
		at := newCell[float64](c)
		return reading(at), func() { *at = s.in.Columns[j].Floats[s.row] }
	case stream.Strs:
		at := newCell[string](c)
		return reading(at), func() { *at = s.in.Columns[j].Strs[s.row] }
	case stream.StrLists:
		at := newCell[[]string](c)
		return reading(at).asList(true), func() { *at = s.in.Columns[j].StrLists[s.row] }
	case stream.Unread:
		return computed(func() any { return s.in.Columns[j].Value(s.row) }), nil
	default:
		at := newCell[any](c)
		return reading(at), func() { *at = s.in.Columns[j].Values[s.row] }
	}
}

// wholeRow loads columns of one kind into a slice, which *rest can index quickly.
func (s *Step) wholeRow(c *compiler) (node, func()) {
	switch s.kinds[0] {
	case stream.Ints:
		row := rowSlice[int](len(s.kinds))
		for j := range row {
			s.intFields = append(s.intFields, intField{&row[j], j})
		}
		return reading(&row), nil
	case stream.Strs:
		row := rowSlice[string](len(s.kinds))
		return reading(&row), func() {
			for j, i := 0, s.row; j < len(row); j++ {
				row[j] = s.in.Columns[j].Strs[i]
			}
		}
	default:
		at := newCell[[]any](c)
		return reading(at), func() { *at = s.in.Value(s.row).(value.Tuple) }
	}
}

// rowSlice leaves room after the slice, to keep other cores off its cache lines.
func rowSlice[T any](n int) []T { return make([]T, n, n+cacheLine)[:n:n] }

// spreadRow applies the rule by which a value is the fields of a row.
func spreadRow(c *compiler, v *any, load func()) (node, func()) {
	at, lone := newCell[[]any](c), rowSlice[any](1)
	return reading(at), func() {
		load()
		fields, spread := stream.Of(*v).Spread()
		if !spread {
			lone[0], fields = *v, lone
		}
		*at = fields
	}
}

// output gives the code that computes a result and adds it to Out.
func (s *Step) output(c *compiler, result node) func() {
	shape, fields := stream.Shape{Single: true}, &group{items: []node{result}}
	if g, ok := result.(*group); ok && g.form == tupleForm && len(g.items) > 0 {
		// Boxing cannot fail, so once setup has run every column gets its value.
		shape, fields = stream.Shape{Class: g.class}, g
	}
	kinds, steps := make([]stream.Kind, len(fields.items)), []func(){fields.setup}
	for j, field := range fields.items {
		var store func()
		kinds[j], store = s.column(c, j, field, shape.Single)
		steps = append(steps, store)
	}
	s.prepareOut = func() {
		s.Out.Reset(shape, len(kinds), stream.Values)
		for j, kind := range kinds {
			s.Out.Columns[j].Kind = kind
		}
	}
	return inOrder(steps...)
}

func (s *Step) column(c *compiler, j int, field node, single bool) (stream.Kind, func()) {
	switch field := field.(type) {
	case *of[int]:
		x := field.operand
		return stream.Ints, func() { v := x.get(); s.Out.Columns[j].Ints = append(s.Out.Columns[j].Ints, v) }
	case *of[float64]:
		x := field.operand
		return stream.Floats, func() { v := x.get(); s.Out.Columns[j].Floats = append(s.Out.Columns[j].Floats, v) }
	case *of[string]:
		x := field.operand
		return stream.Strs, func() { v := x.get(); s.Out.Columns[j].Strs = append(s.Out.Columns[j].Strs, v) }
	case *of[[]string]:
		if single && field.list {
			// The list may be a view of the input row, which the next row overwrites.
			x, memory := field.operand, arenaOf[string](c)
			return stream.StrLists, func() {
				v := x.get()
				kept := memory.take(len(v))
				copy(kept, v)
				s.Out.Columns[j].StrLists = append(s.Out.Columns[j].StrLists, kept)
			}
		}
	}
	eval := field.box()
	return stream.Values, func() { v := eval(); s.Out.Columns[j].Values = append(s.Out.Columns[j].Values, v) }
}
