package ops

import (
	"marceau/internal/pipeline/op"
	"marceau/internal/stream"
	"marceau/internal/stream/record"
	"marceau/internal/value"
)

func init() {
	declare(op.Op{
		Name:    "filter",
		Summary: "Keep, or drop, the rows that are among those of another stream.",
		Details: "How often a row occurs in either stream makes no difference.",
		Flags: []op.Flag{
			{Short: 'k', Long: "keep", Help: "Keep the rows that are found. This is the default."},
			{Short: 'd', Long: "discard", Help: "Keep the rows that are not found."},
			{Short: 'c', Long: "compare", Value: "FUNCTION", Kind: op.Function,
				Help: "Look for this function's result, not the whole row."},
		},
		Exclusive:    [][]string{{"keep", "discard"}},
		Operands:     []op.Operand{otherStream},
		KeepsColumns: true,
		Examples: []op.Example{
			{Run: "gen 4 | filter --discard (| gen 2 1 |)", Want: "0\n3\n"},
			{Run: "(['fig', 'pear', 'yam']) | expand | filter -c (s: len(s)) (| (3) |)", Want: "fig\nyam\n"},
		},
		Start: startFilter,
	})
}

func startFilter(c *op.Call) (op.Stage, error) {
	keyOf, discard := c.Function("compare"), c.Has("discard")
	var keys record.Keys
	var known value.Set
	learn := func(_ int, row stream.Row) error {
		known.Add(keys.Of(row))
		return nil
	}
	return startMatching(c, learn, func(row stream.Row) error {
		sought := row
		if keyOf != nil {
			result, ok, err := c.Apply(keyOf, row)
			if !ok {
				return err
			}
			sought.Value = result
		}
		if found := known.Find(keys.Of(sought)) != nil; found == discard {
			return nil
		}
		return c.Emit(row)
	})
}
