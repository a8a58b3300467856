package ops

import (
	"errors"
	"slices"

	"marceau/internal/pipeline/op"
	"marceau/internal/stream"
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
	pad := c.Has("pad")
	keep := pad || c.Has("keep")
	var matches value.Table[[]value.Tuple]
	// unmatched holds what is added to a row that is kept without a match.
	unmatched := make([]value.Tuple, value.BoolToInt(keep))
	learn := func(_ int, row stream.Row) error {
		fields := row.Fields()
		if len(fields) == 0 {
			return c.Reject(row, errNothingToJoinOn)
		}
		rests, _ := matches.Insert(fields[0])
		*rests = value.Append(*rests, fields[1:])
		if pad && len(fields)-1 > len(unmatched[0]) {
			unmatched[0] = make(value.Tuple, len(fields)-1)
		}
		return nil
	}
	return startMatching(c, learn, func(row stream.Row) error {
		fields, rests := row.Fields(), unmatched
		if len(fields) == 0 {
			return c.Reject(row, errNothingToJoinOn)
		}
		if found := matches.Find(fields[0]); found != nil {
			rests = *found
		}
		for _, rest := range rests {
			if err := c.Thread.Check(); err != nil {
				return err
			}
			if err := c.Emit(row.With(slices.Concat(fields, rest))); err != nil {
				return err
			}
		}
		return nil
	})
}
