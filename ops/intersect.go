package ops

import (
	"math"

	"marceau/internal/pipeline/op"
	"marceau/internal/stream"
	"marceau/internal/stream/record"
	"marceau/internal/value"
)

func init() {
	others := otherStream
	others.Many = true
	declare(op.Op{
		Name:         "intersect",
		Summary:      "Keep the rows that other streams have too.",
		Details:      "A row is passed on as many times as it occurs in the stream that has it least.",
		Operands:     []op.Operand{others},
		KeepsColumns: true,
		Examples:     []op.Example{{Run: "gen 5 | intersect (| gen 5 3 |)", Want: "3\n4\n"}},
		Start:        startIntersect,
	})
}

// overlap is how often a row occurs in the pipelines read so far.
type overlap struct {
	// pipelines counts those that have it, from the first without a gap.
	pipelines int
	// count is for the last of those, and never passes limit, the count before it.
	count, limit int
}

func startIntersect(c *op.Call) (op.Stage, error) {
	var keys record.Keys
	var overlaps value.Table[overlap]
	learn := func(pipeline int, row stream.Row) error {
		o := overlaps.Find(keys.Of(row))
		if o == nil && pipeline == 0 {
			o, _ = overlaps.Insert(keys.Of(row))
			o.count = math.MaxInt
		}
		if o != nil && o.pipelines == pipeline {
			*o = overlap{pipelines: pipeline + 1, count: 1, limit: o.count}
		} else if o != nil && o.pipelines > pipeline {
			o.count = min(o.count+1, o.limit)
		}
		return nil
	}
	pipelines := len(c.All("PIPELINE"))
	return startMatching(c, learn, func(row stream.Row) error {
		o := overlaps.Find(keys.Of(row))
		if o == nil || o.pipelines < pipelines || o.count == 0 {
			return nil
		}
		o.count--
		return c.Emit(row)
	})
}
