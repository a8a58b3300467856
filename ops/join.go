package ops

import (
	"errors"
	"slices"

	"marceau/internal/pipeline/op"
	"marceau/internal/stream"
	"marceau/internal/stream/keys"
	"marceau/internal/value"
)

func init() {
	declare(op.Op{
		Name:    "join",
		Summary: "Pair each row with the rows of another stream that have the same first field.",
		Details: "Each pair gives one row: the piped row's fields, then the other's after its first. The order of both streams is kept.\n\n" +
			"With `--on` it merges the records that agree in some columns: ours, then theirs without their key. A name " +
			"that both have gets `_2`. None matches nothing. Text on one side against numbers on the other fails the command.",
		Flags: []op.Flag{
			{Short: 'k', Long: "keep", Help: "Also emit the piped rows that have no match."},
			{Long: "pad", Help: "Like `--keep`, with None for each field that the widest match would have added."},
			{Long: "on", Value: "COLUMNS", Help: "Join records by these columns, with commas between."},
			{Long: "to", Value: "COLUMNS", Help: "What the other stream calls them, if that differs."},
			{Long: "full", Help: "With `--on`: like `--keep`, and at the end emit their records that had no match too."},
		},
		Operands: []op.Operand{otherStream},
		Examples: []op.Example{
			{Run: "gen 3 | join (| ([(1, 'one'), (2, 'two')]) | expand |)", Want: "(1, 'one')\n(2, 'two')\n"},
			{Run: "gen 2 | join --pad (| (1, 'one') |)", Want: "(0, None)\n(1, 'one')\n"},
			{Run: "(o(id=1, n=3)) | join --on id (| (o(id=1, item='tea')) |)",
				Want: "{'id': 1, 'n': 3, 'item': 'tea'}\n"},
		},
		Start: startJoin,
	})
}

var errNothingToJoinOn = errors.New("ValueError: the row has no field to join on")

func startJoin(c *op.Call) (op.Stage, error) {
	if c.Has("on") || c.Has("to") || c.Has("full") {
		return startJoinOn(c)
	}
	j := &joining{call: c, pad: c.Has("pad"), keep: c.Has("pad") || c.Has("keep")}
	j.index.Thread = c.Thread
	learner := op.Stage{Push: j.learn, NewTaker: func() op.Taker { return &joinBatch{joining: j} }}
	return startProbing(c,
		func(int) op.Stage { return learner },
		op.Stage{Push: j.match, NewTransform: func() op.Transform { return &joinBatch{joining: j} }})
}

// joining is one run of join.
type joining struct {
	call      *op.Call
	keep, pad bool
	index     keys.Index
	// rests has the fields after the first of the other stream's rows, and widths how many each
	// has. A row that is narrower than others has None in the last columns.
	rests  []stream.Pile
	widths []int32
	ragged bool
}

func (j *joining) learn(row stream.Row) error {
	fields := row.Fields()
	if len(fields) == 0 {
		return j.call.Reject(row, errNothingToJoinOn)
	}
	key, _ := j.index.InsertRow(fields[0])
	j.widen(len(fields) - 1)
	for i := range j.rests {
		if i+1 < len(fields) {
			j.rests[i].Append(fields[i+1])
		} else {
			j.rests[i].Append(nil)
		}
	}
	j.link(key, len(fields)-1)
	return nil
}

func (j *joining) widen(width int) {
	j.ragged = j.ragged || len(j.widths) > 0 && width != len(j.rests)
	for len(j.rests) < width {
		var column stream.Pile
		for range j.widths {
			column.Append(nil)
		}
		j.rests = append(j.rests, column)
	}
}

func (j *joining) link(key, width int) {
	j.index.Link(key)
	j.widths = value.Append(j.widths, int32(width))
}

func (j *joining) match(row stream.Row) error {
	fields := row.Fields()
	if len(fields) == 0 {
		return j.call.Reject(row, errNothingToJoinOn)
	}
	other := j.index.First(j.index.FindRow(fields[0]))
	if other == keys.Absent && j.keep {
		padding := make(value.Tuple, len(j.rests)*value.BoolToInt(j.pad))
		return j.call.Emit(row.With(slices.Concat(fields, padding)))
	}
	for ; other != keys.Absent; other = j.index.Next(other) {
		if err := j.call.Thread.Check(); err != nil {
			return err
		}
		pair := append(make(value.Tuple, 0, len(fields)+int(j.widths[other])), fields...)
		for i := range j.widths[other] {
			pair = append(pair, j.rests[i].Value(other))
		}
		if err := j.call.Emit(row.With(pair)); err != nil {
			return err
		}
	}
	return nil
}
