package op

import (
	"errors"
	"slices"

	"marceau/internal/eval/engine"
	"marceau/internal/stream"
	"marceau/internal/stream/record"
	"marceau/internal/value"
)

// byNameStep is the Transform of a map or a select whose function is a ByName. Its kernels get a batch of just the
// arguments. Rows with a None among those go to a kernel of their own, so that the others stay unboxed.
type byNameStep struct {
	function *ByName
	selects  bool
	view     record.View
	bindings record.Plans[Binding]
	kernels  map[*engine.Function]*stepKernel

	arguments, spare, out stream.Batch
	loaded                []stream.Column
	hasNone               []bool
	// parts has the rows without a None, and then the others.
	parts [2]batchPart
}

// batchPart is some rows of a batch, and what has been made of them.
type batchPart struct {
	rows      []int
	arguments stream.Batch
	made      stream.Made
	// next counts the rows of made.Out that have been merged.
	next int
}

func (s *byNameStep) report() (total engine.KernelReport) {
	for _, k := range s.kernels {
		total = total.Plus(k.report())
	}
	return total
}

func (s *byNameStep) Run(t *value.Thread, in *stream.Batch, made *stream.Made) bool {
	if s.function.takesRecord() {
		return s.runKernel(t, s.function.function, in, made)
	}
	if !s.view.SetRagged(in) || s.view.Ragged != nil && s.hasNews() {
		return false
	}
	notice(s.function.named(), s.view.Columns)
	b := s.bindings.For(s.view.Columns, s.function.Bind)
	s.view.Require(func(layout *record.Columns) bool {
		own := s.bindings.For(layout, s.function.Bind)
		return own.Function == b.Function && s.view.Agree(b.Arguments, layout, own.Arguments)
	})
	s.load(in, b.Arguments)
	ok := true
	switch {
	case b.IsCell && !s.selects:
		s.out.Share(stream.Shape{Single: true}, *s.arguments.Columns[0].Built())
		made.Out = &s.out
		made.OneEach(in.Len())
	case s.findNone():
		ok = s.runInParts(t, b, made)
	default:
		ok = s.runKernel(t, b.Function, &s.arguments, made)
	}
	if !ok {
		return false
	}
	s.dropMisfits(made)
	if s.selects {
		s.out.Pick(in, made.From)
		made.Out = &s.out
	}
	return true
}

// hasNews says whether a name first means a column in this batch, which changes what it means in the rows after that.
func (s *byNameStep) hasNews() bool {
	return slices.ContainsFunc(s.function.named(), func(variable *Column) bool {
		return !variable.found() && variable.In(s.view.Columns) >= 0
	})
}

// load sets the batch of arguments.
func (s *byNameStep) load(in *stream.Batch, arguments []int) {
	s.arguments.Share(stream.Shape{})
	s.loaded = slices.Grow(s.loaded[:0], len(arguments))[:len(arguments)]
	for j, position := range arguments {
		column := &s.loaded[j]
		column.Reset(stream.Values)
		switch {
		case position == unused:
			column = &stream.Column{Kind: stream.Ints, Ints: stream.Positions(in.Len())}
		case position == WholeRecord:
			for i := range in.Len() {
				column.Values = append(column.Values, in.Value(i))
			}
		default:
			column = s.view.Column(position)
		}
		s.arguments.Columns = append(s.arguments.Columns, *column)
	}
}

// findNone marks the rows that have a None among their arguments, and says whether there is any.
func (s *byNameStep) findNone() (found bool) {
	s.hasNone = slices.Grow(s.hasNone[:0], s.view.Len())[:s.view.Len()]
	clear(s.hasNone)
	for j := range s.arguments.Columns {
		column := &s.arguments.Columns[j]
		for i, isNull := range column.Nulls {
			s.hasNone[i], found = s.hasNone[i] || isNull, true
		}
		for i, v := range column.Values {
			if v == nil {
				s.hasNone[i], found = true, true
			}
		}
		for i := 0; column.IsDocuments() && i < len(s.hasNone); i++ {
			if text := column.Text(i); text == "" || text == "null" {
				s.hasNone[i], found = true, true
			}
		}
	}
	return found
}

func (s *byNameStep) runKernel(t *value.Thread, f *engine.Function, arguments *stream.Batch, made *stream.Made) bool {
	k := s.kernels[f]
	if k == nil {
		k = s.function.call.newStepKernel(f, s.selects)
		s.kernels[f] = k
	}
	return k.Run(t, arguments, made)
}

func (s *byNameStep) runInParts(t *value.Thread, b Binding, made *stream.Made) bool {
	full, lacking := &s.parts[0], &s.parts[1]
	full.rows, lacking.rows = full.rows[:0], lacking.rows[:0]
	for i, hasNone := range s.hasNone {
		part := &s.parts[value.BoolToInt(hasNone)]
		part.rows = append(part.rows, i)
	}
	for i, f := range [...]*engine.Function{b.Function, b.guarded()} {
		part := &s.parts[i]
		part.made.From = part.made.From[:0]
		part.made.Failed = part.made.Failed[:0]
		part.next = 0
		if len(part.rows) == 0 {
			continue
		}
		part.arguments.Pick(&s.arguments, part.rows)
		for j := 0; part == full && j < len(part.arguments.Columns); j++ {
			column := &part.arguments.Columns[j]
			column.Nulls = column.Nulls[:0]
		}
		if s.runKernel(t, f, &part.arguments, &part.made) {
			continue
		} else if part == full {
			return false
		}
		part.made.Failed = append(part.made.Failed, stream.Positions(len(part.rows))...)
	}
	s.merge(t, b, made)
	return true
}

// merge puts the results of the parts in order. A row with a None that its kernel failed on is run here: as a
// failure is then its usual outcome, it is not worth breaking up the batch for.
func (s *byNameStep) merge(t *value.Thread, b Binding, made *stream.Made) {
	results := merger{out: &s.spare}
	results.out.Reset(stream.Shape{Single: true}, 1, stream.Values)
	var reached [2]int
	for i, hasNone := range s.hasNone {
		number := value.BoolToInt(hasNone)
		part, row := &s.parts[number], reached[number]
		reached[number]++
		if part.next < len(part.made.From) && part.made.From[part.next] == row {
			if !s.selects {
				results.addFrom(part.made.Out, part.next)
			}
			made.From = append(made.From, i)
			part.next++
			continue
		}
		if _, failed := slices.BinarySearch(part.made.Failed, row); !failed {
			continue
		}
		var result any
		ok := hasNone
		if ok {
			result, ok = callWithNone(t, b.guarded(), s.arguments.Value(i).(value.Tuple))
		}
		if !ok {
			made.Failed = append(made.Failed, i)
		} else if !s.selects || value.Truth(result) {
			results.add(result)
			made.From = append(made.From, i)
		}
	}
	made.Out = results.out
}

// merger adds results to a batch, which keeps their shape for as long as they all have the same.
type merger struct{ out *stream.Batch }

func (m merger) addFrom(b *stream.Batch, i int) {
	if m.out.Len() == 0 {
		m.out.Reset(b.Shape, len(b.Columns), stream.Values)
	}
	if b.Shape != m.out.Shape || len(b.Columns) != len(m.out.Columns) {
		m.add(b.Value(i))
		return
	}
	for j := range b.Columns {
		m.out.Columns[j].AppendFrom(&b.Columns[j], i)
	}
}

func (m merger) add(v any) {
	if !m.out.Single {
		values := make([]any, m.out.Len())
		for i := range values {
			values[i] = m.out.Value(i)
		}
		m.out.Reset(stream.Shape{Single: true}, 1, stream.Values)
		m.out.Columns[0].Values = values
	}
	m.out.Columns[0].Append(v)
}

// dropMisfits leaves the rows with other columns than the first to Push.
func (s *byNameStep) dropMisfits(made *stream.Made) {
	misfits := s.view.Misfits
	if len(misfits) == 0 {
		return
	}
	var kept []int
	for i, row := range made.From {
		if _, found := slices.BinarySearch(misfits, row); !found {
			made.From[len(kept)], kept = row, append(kept, i)
		}
	}
	made.From, made.Failed = made.From[:len(kept)], record.Merged(made.Failed, misfits)
	if !s.selects {
		out := &stream.Batch{}
		out.Pick(made.Out, kept)
		made.Out = out
	}
}

// callWithNone calls a derived function with arguments of which one is None.
func callWithNone(t *value.Thread, f *engine.Function, args []any) (result any, ok bool) {
	err := t.Try(func() { result = f.Call(t, args, nil) })
	raised, isException := errors.AsType[*value.Exception](err)
	return result, err == nil || isException && isForNone(raised)
}
