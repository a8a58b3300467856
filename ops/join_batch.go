package ops

import (
	"slices"

	"marceau/internal/stream"
	"marceau/internal/stream/keys"
	"marceau/internal/value"
)

// joinBatch learns batches as an op.Taker, or matches them as an op.Transform.
type joinBatch struct {
	*joining
	fields  []*stream.Column
	keys    keys.Batch
	numbers []int32
	// others has, for each pair, the row of the other stream, or keys.Absent.
	others            []int
	boxed             []any
	spare, picks, out stream.Batch
}

func (j *joinBatch) Prepare(_ *value.Thread, b *stream.Batch) bool {
	j.fields = b.Fields(stream.AllFields, &j.spare)
	if j.fields == nil {
		return false
	}
	j.keys.Set(j.fields[0])
	return true
}

func (j *joinBatch) Take(_ *stream.Batch, from, to int) (int, error) {
	rests := j.fields[1:]
	if len(rests) != len(j.rests) {
		return 0, nil
	}
	j.numbers = j.index.Insert(&j.keys, from, to, j.numbers[:0])
	for i, column := range rests {
		j.rests[i].AppendRange(column, from, from+len(j.numbers))
	}
	for _, key := range j.numbers {
		j.link(int(key), len(rests))
	}
	return len(j.numbers), nil
}

func (j *joinBatch) Run(t *value.Thread, in *stream.Batch, made *stream.Made) bool {
	if j.ragged || slices.ContainsFunc(j.rests, isUnread) || !j.Prepare(t, in) {
		return false
	}
	j.numbers = j.index.Find(&j.keys, 0, in.Len(), j.numbers[:0])
	if len(j.numbers) < in.Len() {
		return false
	}
	j.pair(made)
	j.picks.Reset(stream.Shape{}, len(j.fields)+len(j.rests), stream.Values)
	for i := range j.rests {
		j.rests[i].PickInto(&j.picks.Columns[len(j.fields)+i], j.others)
	}
	j.out.Share(stream.Shape{}, j.picks.Columns...)
	oneEach := slices.Equal(made.From, stream.Positions(in.Len()))
	for i, column := range j.fields {
		if !oneEach {
			j.picks.Columns[i].Pick(column, made.From)
			column = &j.picks.Columns[i]
		}
		j.out.Columns[i] = *column
	}
	if !j.pad && len(j.rests) > 0 && slices.Contains(j.others, keys.Absent) {
		j.cutUnmatched()
	}
	made.Out = &j.out
	return true
}

func isUnread(rest stream.Pile) bool { return !rest.IsFlat() }

func (j *joinBatch) pair(made *stream.Made) {
	j.others = j.others[:0]
	for i, key := range j.numbers {
		before := len(j.others)
		for other := j.index.First(int(key)); other != keys.Absent && len(j.others) <= mostMade; {
			made.From, j.others = append(made.From, i), append(j.others, other)
			other = j.index.Next(other)
		}
		switch {
		case len(j.others) > mostMade:
			made.From, j.others = made.From[:before], j.others[:before]
			made.Failed = append(made.Failed, stream.Positions(len(j.numbers))[i:]...)
			return
		case key == keys.Absent && j.keep:
			made.From, j.others = append(made.From, i), append(j.others, keys.Absent)
		}
	}
}

// cutUnmatched boxes the rows, since those without a match are narrower than the pairs.
func (j *joinBatch) cutUnmatched() {
	j.boxed = j.boxed[:0]
	for i, other := range j.others {
		width := len(j.out.Columns)
		if other == keys.Absent {
			width = len(j.fields)
		}
		fields, row := value.NewTuple(width)
		for k := range fields {
			fields[k] = j.out.Columns[k].Value(i)
		}
		j.boxed = append(j.boxed, row)
	}
	j.out.Share(stream.Shape{Single: true}, stream.Column{Values: j.boxed})
}
