package ops

import (
	"marceau/internal/pipeline/op"
	"marceau/internal/stream"
	"marceau/internal/stream/record"
	"marceau/internal/value"
)

func init() {
	declare(op.Op{
		Name:         "difference",
		Summary:      "Drop one equal row for each row of another stream.",
		Details:      "The earliest equal row is the one dropped. To drop them all, use `filter --discard`.",
		Operands:     []op.Operand{otherStream},
		KeepsColumns: true,
		Examples:     []op.Example{{Run: "([1, 2, 1, 3]) | expand | difference (| gen 2 1 |)", Want: "1\n3\n"}},
		Start:        startDifference,
	})
}

func startDifference(c *op.Call) (op.Stage, error) {
	var keys record.Keys
	var counts value.Table[int]
	learn := func(_ int, row stream.Row) error {
		count, _ := counts.Insert(keys.Of(row))
		*count++
		return nil
	}
	return startMatching(c, learn, func(row stream.Row) error {
		if count := counts.Find(keys.Of(row)); count != nil && *count > 0 {
			*count--
			return nil
		}
		return c.Emit(row)
	})
}
