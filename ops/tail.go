package ops

import (
	"marceau/internal/pipeline/op"
	"marceau/internal/stream"
	"marceau/internal/value"
)

func init() {
	declare(op.Op{
		Name:    "tail",
		Summary: "Keep the last rows.",
		Flags: []op.Flag{{Long: "drop", Value: "N", Kind: op.Integer,
			Help: "Drop the last N rows, and keep the rest."}},
		Operands:        []op.Operand{countOperand},
		KeepsColumns:    true,
		MeantForProgram: hasUnixCount,
		Examples: []op.Example{
			{Run: "gen 5 | tail 2", Want: "3\n4\n"},
			{Run: "gen 5 | tail --drop 3", Want: "0\n1\n"},
		},
		Start: startTail,
	})
}

func startTail(c *op.Call) (op.Stage, error) {
	n, drops, err := rowCount(c)
	if err != nil {
		return op.Stage{}, err
	}
	last := &lastRows{size: n}
	if drops {
		return op.Stage{
			Push: func(row stream.Row) error {
				if older, full := last.add(row); full {
					return c.Emit(older)
				}
				return nil
			},
			PushBatch: func(b *stream.Batch, from, to int) (int, error) { return last.delay(c, b, from, to) },
		}, nil
	}
	return op.Stage{
		Push: func(row stream.Row) error {
			last.add(row)
			return nil
		},
		PushBatch: func(b *stream.Batch, from, to int) (int, error) {
			for i := max(from, to-n); i < to; i++ {
				last.add(b.Row(i))
			}
			return to - from, nil
		},
		Keeper: op.Keeper{
			Count: func() int { return n },
			Push: func(row stream.Row, _ any) error {
				last.add(row)
				return nil
			},
		},
		End: func() error {
			if err := c.EmitAll(last.ring[last.oldest:]); err != nil {
				return err
			}
			return c.EmitAll(last.ring[:last.oldest])
		},
	}, nil
}

// lastRows holds the latest rows, up to some number.
type lastRows struct {
	ring         []stream.Row
	size, oldest int
}

// add gives the row that makes way, if any does.
func (l *lastRows) add(row stream.Row) (older stream.Row, full bool) {
	switch {
	case l.size == 0:
		return row, true
	case len(l.ring) < l.size:
		l.ring = value.Append(l.ring, row)
		return stream.Row{}, false
	}
	older, l.ring[l.oldest] = l.ring[l.oldest], row
	l.oldest++
	if l.oldest == l.size {
		l.oldest = 0
	}
	return older, true
}

// delay is the PushBatch of tail --drop. Once the ring has only rows of the batch, those go on from the batch itself.
func (l *lastRows) delay(c *op.Call, b *stream.Batch, from, to int) (taken int, err error) {
	changed := false
	defer c.Thread.InterpreterLock().BeforeChange(func() { changed = true })()
	for ; taken < min(l.size, to-from) && err == nil && !changed; taken++ {
		if older, full := l.add(b.Row(from + taken)); full {
			err = c.Emit(older)
		}
	}
	if err != nil || changed || taken == to-from {
		return taken, err
	}
	emitted, err := c.EmitBatch(b, from, to-l.size)
	for i := max(emitted, l.size); i < emitted+l.size; i++ {
		l.add(b.Row(from + i))
	}
	return l.size + emitted, err
}
