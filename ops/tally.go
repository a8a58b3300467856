package ops

import (
	"marceau/internal/pipeline/op"
	"marceau/internal/stream"
	"marceau/internal/stream/keys"
	"marceau/internal/stream/record"
	"marceau/internal/value"
)

// tally is one run of intersect or difference. Each piped row uses up one equal row of the other streams.
type tally struct {
	call *op.Call
	// keepsMatches is set to emit the rows that find one, rather than the others.
	keepsMatches bool
	rows         record.Keys
	known        keys.Table
	// counts has what is left of each known row. While a later pipeline is read, limits has what the earlier ones had.
	counts, limits []int
}

func startTally(c *op.Call, keepsMatches bool) (op.Stage, error) {
	t := &tally{call: c, keepsMatches: keepsMatches}
	t.known.Thread = c.Thread
	return startProbing(c, t.learner,
		op.Stage{Push: t.match, NewTaker: func() op.Taker { return &tallyProbe{tally: t} }})
}

func (t *tally) learner(pipeline int) op.Stage {
	if pipeline > 0 {
		t.limits, t.counts = t.counts, make([]int, len(t.counts))
	}
	return op.Stage{
		Push: func(row stream.Row) error {
			key := keys.Spread(t.rows.Of(row))
			if pipeline > 0 {
				t.count(t.known.FindRow(key...), pipeline)
			} else {
				number, _ := t.known.InsertRow(key...)
				t.count(number, pipeline)
			}
			return nil
		},
		NewTaker: func() op.Taker { return &tallyLearner{tally: t, pipeline: pipeline} },
	}
}

func (t *tally) count(number, pipeline int) {
	switch {
	case number == len(t.counts):
		t.counts = value.Append(t.counts, 1)
	case number != keys.Absent && (pipeline == 0 || t.counts[number] < t.limits[number]):
		t.counts[number]++
	}
}

// useUp says whether there was any left.
func (t *tally) useUp(number int) bool {
	if number == keys.Absent || t.counts[number] == 0 {
		return false
	}
	t.counts[number]--
	return true
}

func (t *tally) match(row stream.Row) error {
	if t.useUp(t.known.FindRow(keys.Spread(t.rows.Of(row))...)) != t.keepsMatches {
		return nil
	}
	return t.call.Emit(row)
}

// tallyLearner is the op.Taker of another stream's rows.
type tallyLearner struct {
	*tally
	pipeline int
	keys     keys.Batch
	numbers  []int32
}

func (l *tallyLearner) Prepare(_ *value.Thread, b *stream.Batch) bool { return l.rows.Set(&l.keys, b) }

func (l *tallyLearner) Take(_ *stream.Batch, from, to int) (int, error) {
	lookUp := l.known.Find
	if l.pipeline == 0 {
		lookUp = l.known.Insert
	}
	l.numbers = lookUp(&l.keys, from, to, l.numbers[:0])
	for _, number := range l.numbers {
		l.count(int(number), l.pipeline)
	}
	return len(l.numbers), nil
}

// tallyProbe is the op.Taker of the piped rows.
type tallyProbe struct {
	*tally
	keys       keys.Batch
	numbers    []int32
	kept, used []int
}

func (p *tallyProbe) Prepare(_ *value.Thread, b *stream.Batch) bool {
	if !p.rows.Set(&p.keys, b) {
		return false
	}
	p.numbers = p.known.Find(&p.keys, 0, b.Len(), p.numbers[:0])
	return len(p.numbers) == b.Len()
}

func (p *tallyProbe) Take(b *stream.Batch, from, to int) (int, error) {
	p.kept, p.used = p.kept[:0], p.used[:0]
	for i := from; i < to; i++ {
		found := p.useUp(int(p.numbers[i]))
		if found {
			p.used = append(p.used, i)
		}
		if found == p.keepsMatches {
			p.kept = append(p.kept, i)
		}
	}
	taken, err := p.call.EmitKept(b, p.kept, from, to)
	for _, i := range p.used {
		if i >= from+taken {
			p.counts[p.numbers[i]]++
		}
	}
	return taken, err
}
