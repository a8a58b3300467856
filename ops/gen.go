package ops

import (
	"errors"
	"fmt"
	"math"
	"strings"

	"marceau/internal/pipeline/op"
	"marceau/internal/stream"
	"marceau/internal/syntax"
	"marceau/internal/value"
)

func init() {
	declare(op.Op{
		Name:    "gen",
		Summary: "Emit consecutive integers.",
		Place:   op.Source,
		Flags: []op.Flag{
			{Short: 'p', Long: "pad", Value: "WIDTH", Kind: op.Integer,
				Help: "Emit strings, filled with zeros to this width."},
		},
		Operands: []op.Operand{
			{Name: "COUNT", Kind: op.Integer, Optional: true,
				Help: "How many. Without it, or with 0, there is no end."},
			{Name: "START", Kind: op.Integer, Optional: true, Help: "The first integer; by default 0."},
		},
		Examples: []op.Example{
			{Run: "gen 3", Want: "0\n1\n2\n"},
			{Run: "gen --pad 3 2 99", Want: "099\n100\n"},
		},
		Start: startGen,
	})
}

func startGen(c *op.Call) (op.Stage, error) {
	count, start := c.Int("COUNT", 0), c.Arg("START").Value
	if start == nil {
		start = 0
	}
	if c.Has("pad") {
		if err := checkPadding(c.Int("pad", 0), count, start); err != nil {
			return op.Stage{}, err
		}
	}
	if count == 0 {
		count = math.MaxInt
	}
	return op.Stage{Run: func() error {
		if c.Int("COUNT", 0) > 0 {
			c.ExpectRows(count)
		}
		done := 0
		if first, small := start.(int); small && !c.Has("pad") && count > 0 {
			done = min(count, math.MaxInt-max(first, 0))
			if err := c.EmitChunks(stream.RangeChunks(value.Range{Start: first, Stop: first + done,
				Step: 1})); err != nil {
				return err
			}
		}
		return genOneByOne(c, start, done, count)
	}}, nil
}

func checkPadding(width, count int, start any) error {
	switch {
	case count == 0:
		return errors.New("--pad needs a COUNT, since endless numbers outgrow any width")
	case value.Less(start, 0):
		return errors.New("--pad cannot go with a negative START")
	}
	if last := value.Str(value.Binary(syntax.Add, start, max(count-1, 0))); len(last) > width {
		return fmt.Errorf("the last number, %s, does not fit in a width of %d", last, width)
	}
	value.CheckSize(width, 1)
	return nil
}

// genOneByOne emits what a batch of ints cannot hold: padded and huge numbers.
func genOneByOne(c *op.Call, start any, from, to int) error {
	width := c.Int("pad", 0)
	for i := from; i < to; i++ {
		number := value.Binary(syntax.Add, start, i)
		if width > 0 {
			digits := value.Str(number)
			number = strings.Repeat("0", width-len(digits)) + digits
		}
		if err := c.EmitValue(number); err != nil {
			return err
		}
	}
	return nil
}
