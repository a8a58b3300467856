package tabular

import (
	"slices"

	"marceau/internal/stream"
	"marceau/internal/stream/keys"
	"marceau/internal/stream/record"
	"marceau/internal/value"
)

// mostPairs bounds what is made of one batch. The rest of its rows go one at a time.
const mostPairs = 1 << 16

// keyBatch is the keys of a batch of records.
type keyBatch struct {
	view    record.View
	columns []*stream.Column
	keys    keys.Batch
	numbers []int32
}

// set takes the keys from the columns at some positions of the view.
func (k *keyBatch) set(positions []int) {
	k.columns = k.columns[:0]
	for _, position := range positions {
		k.columns = append(k.columns, asKeys(k.view.Column(position).Built()))
	}
	k.keys.Set(k.columns...)
}

func (k *keyBatch) hasNone(row int) bool {
	return slices.ContainsFunc(k.columns, func(column *stream.Column) bool {
		return column.IsNull(row) || column.Kind == stream.Values && column.Values[row] == nil
	})
}

// sideTaker is the op.Taker of the other pipeline's records.
type sideTaker struct {
	*joinSide
	keyBatch
}

func (s *sideTaker) Prepare(_ *value.Thread, b *stream.Batch) bool {
	if !s.view.Set(b) {
		return false
	}
	s.set(positionsIn(s.view.Columns, s.key))
	return true
}

func (s *sideTaker) Take(_ *stream.Batch, from, to int) (int, error) {
	plan := s.plans.For(s.view.Columns, s.plan)
	s.numbers = s.index.Insert(&s.keys, from, record.Until(s.view.Misfits, from, to), s.numbers[:0])
	to = from + len(s.numbers)
	for i, position := range plan.positions {
		if i < len(s.key) {
			column := s.columns[i]
			s.samples[i].addColumn(s.view.Column(position), from, to)
			s.hasNoneKey = s.hasNoneKey || column.HasNulls() || slices.Contains(column.Values, nil)
		}
		if s.keeps(plan.places[i]) {
			s.cells[plan.places[i]].AppendRange(s.view.Column(position), from, to)
		}
	}
	for _, number := range s.numbers {
		s.index.Link(int(number))
	}
	s.grow(len(s.numbers))
	return len(s.numbers), nil
}

func (s *keySample) addColumn(column *stream.Column, from, to int) {
	for i := from; i < to; i++ {
		s.add(column.Value(i))
		if column.Kind.IsScalar() && !column.IsNull(i) {
			return // The others are of the same type.
		}
	}
}

// probe is the op.Transform of join --on, or else its op.Taker, which notes the rows of theirs that have a match.
type probe struct {
	*join
	keyBatch
	plans record.Plans[joinPlan]
	// pairs has the row of theirs in each record that is made.
	pairs            []int
	codes            []int32
	picks, rest, out stream.Batch
	made             stream.Made
	origins          stream.Origins
}

func (p *probe) Run(_ *value.Thread, in *stream.Batch, made *stream.Made) bool {
	if !p.setView(in) {
		return false
	}
	plan := p.plans.For(p.view.Columns, p.plan)
	p.set(plan.key)
	p.numbers = p.theirs.index.Find(&p.keys, 0, in.Len(), p.numbers[:0])
	if len(p.numbers) < in.Len() {
		return false
	}
	p.pair(made)
	p.out.Share(plan.shape)
	p.out.Columns = p.view.All(p.out.Columns)
	if !slices.Equal(made.From, stream.Positions(in.Len())) {
		p.picks.Pick(&p.out, made.From)
		p.out.Share(plan.shape, p.picks.Columns...)
	}
	p.pickTheirs(plan)
	p.out.Columns = append(p.out.Columns, p.rest.Columns...)
	if records := p.view.Ragged; records != nil {
		p.codes = p.codes[:0]
		for _, row := range made.From {
			p.codes = append(p.codes, records.Codes[row])
		}
		makeRagged(&p.out, records.Layouts, p.codes, func(layout *record.Columns) stream.Shape {
			return p.plans.For(layout, p.plan).shape
		})
	}
	made.Out = &p.out
	return true
}

// setView takes ragged records as they are, unless the join renames a column, or must learn their order.
func (p *probe) setView(in *stream.Batch) bool {
	if ok := p.view.SetRagged(in); !ok || p.view.Ragged == nil {
		return ok
	}
	union := p.plans.For(p.view.Columns, p.plan)
	if p.KeepTheirs || !slices.Equal(union.columns.Keys()[len(p.view.Columns.Keys()):], p.theirs.rest.Names()) {
		return p.view.Set(in)
	}
	p.view.Require(func(layout *record.Columns) bool {
		return p.view.Agree(union.key, layout, p.plans.For(layout, p.plan).key)
	})
	return true
}

// pickTheirs sets the columns that the pairs have from their rows.
func (p *probe) pickTheirs(plan joinPlan) {
	theirs := p.theirs.cells[len(plan.key):]
	p.rest.Reset(stream.Shape{}, len(theirs), stream.Values)
	isRead := p.later.Load().Columns(plan.shape)[len(p.out.Columns):]
	var pairs []int
	for j := range theirs {
		if isRead[j] && theirs[j].IsFlat() {
			theirs[j].PickInto(&p.rest.Columns[j], p.pairs)
			continue
		}
		if pairs == nil {
			pairs = slices.Clone(p.pairs)
		}
		p.rest.Columns[j].PickLater(theirs, j, pairs)
	}
}

func (p *probe) pair(made *stream.Made) {
	p.pairs = p.pairs[:0]
	index, misfits := &p.theirs.index, p.view.Misfits
	for i, number := range p.numbers {
		if len(misfits) > 0 && misfits[0] == i {
			made.Failed, misfits = append(made.Failed, i), misfits[1:]
			continue
		}
		before, match := len(p.pairs), index.First(int(number))
		if p.theirs.hasNoneKey && p.hasNone(i) {
			match = keys.Absent
		}
		if match == keys.Absent && p.KeepOurs {
			made.From, p.pairs = append(made.From, i), append(p.pairs, keys.Absent)
		}
		for ; match != keys.Absent && len(p.pairs) <= mostPairs; match = index.Next(match) {
			made.From, p.pairs = append(made.From, i), append(p.pairs, match)
		}
		if len(p.pairs) > mostPairs {
			made.From, p.pairs = made.From[:before], p.pairs[:before]
			made.Failed = append(made.Failed, stream.Positions(len(p.numbers))[i:]...)
			return
		}
	}
}

func (p *probe) Prepare(t *value.Thread, b *stream.Batch) bool {
	p.made.From, p.made.Failed = p.made.From[:0], p.made.Failed[:0]
	if !p.Run(t, b, &p.made) {
		return false
	}
	p.origins.Pick(&p.out, b, p.made.From)
	return true
}

func (p *probe) Take(_ *stream.Batch, from, to int) (int, error) {
	p.ours.Add(p.view.Columns)
	to = record.Until(p.made.Failed, from, to)
	first, _ := slices.BinarySearch(p.made.From, from)
	end, _ := slices.BinarySearch(p.made.From, to)
	emitted, err := p.call.EmitBatch(&p.out, first, end)
	next := first + emitted
	// If that stopped short, the piped row that it was at still gets all its pairs.
	for ; err == nil && next > first && next < end && p.made.From[next] == p.made.From[next-1]; next++ {
		err = p.call.Emit(p.out.Row(next))
	}
	for _, match := range p.pairs[first:next] {
		p.theirs.noteMatch(match)
	}
	if next < end {
		to = p.made.From[next]
	}
	return to - from, err
}
