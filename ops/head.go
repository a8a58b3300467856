package ops

import (
	"fmt"
	"math"

	"marceau/internal/pipeline/op"
	"marceau/internal/stream"
	"marceau/internal/stream/diag"
)

func init() {
	declare(op.Op{
		Name:    "head",
		Summary: "Keep the first rows.",
		Details: "Once it has its rows, the stages before it stop, as far back as one that writes.",
		Flags: []op.Flag{{Long: "drop", Value: "N", Kind: op.Integer,
			Help: "Drop the first N rows, and keep the rest."}},
		Operands:        []op.Operand{countOperand},
		KeepsColumns:    true,
		MeantForProgram: hasUnixCount,
		Examples: []op.Example{
			{Run: "gen | head 2", Want: "0\n1\n"},
			{Run: "gen 4 | head --drop 3", Want: "3\n"},
		},
		Start: startHead,
	})
}

// countOperand is that of head and tail.
var countOperand = op.Operand{Name: "N", Kind: op.Integer, Optional: true, Signed: true,
	Help: "How many rows to keep: 10 by default. Unlike in Unix, `-N` means `--drop N`."}

func startHead(c *op.Call) (op.Stage, error) {
	n, drops, err := rowCount(c)
	if err != nil {
		return op.Stage{}, err
	}
	if drops {
		return dropFirst(c, n), nil
	}
	return keepFirst(c, n), nil
}

func keepFirst(c *op.Call, left int) op.Stage {
	return op.Stage{
		Wants: left,
		Needs: op.PassesOn,
		Push: func(row stream.Row) error {
			if left == 0 {
				return c.Stop()
			}
			left--
			if err := c.Emit(row); err != nil || left > 0 {
				return err
			}
			return c.Stop()
		},
		PushBatch: func(b *stream.Batch, from, to int) (int, error) {
			taken, err := c.EmitBatch(b, from, from+min(left, to-from))
			left -= taken
			if err != nil || left > 0 {
				return taken, err
			}
			return taken, c.Stop()
		},
	}
}

func dropFirst(c *op.Call, left int) op.Stage {
	return op.Stage{
		Needs: op.PassesOn,
		Push: func(row stream.Row) error {
			if left > 0 {
				left--
				return nil
			}
			return c.Emit(row)
		},
		PushBatch: func(b *stream.Batch, from, to int) (int, error) {
			dropped := min(left, to-from)
			left -= dropped
			emitted, err := c.EmitBatch(b, from+dropped, to)
			return dropped + emitted, err
		},
	}
}

// rowCount gives how many rows head or tail is to keep, or else to drop.
func rowCount(c *op.Call) (n int, drops bool, err error) {
	switch {
	case c.Has("drop") && c.Has("N"):
		return 0, false, c.UsageError("give either N or --drop N")
	case c.Int("drop", 0) < 0:
		return 0, false, diag.At(c.Arg("drop").Syntax, "--drop cannot be negative")
	case c.Has("drop"):
		return c.Int("drop", 0), true, nil
	}
	n = max(c.Int("N", 10), -math.MaxInt)
	if n >= 0 {
		return n, false, nil
	}
	return -n, true, doubtUnixCount(c, -n)
}

// doubtUnixCount questions "program | head -5", whose author most likely wants five lines.
func doubtUnixCount(c *op.Call, n int) error {
	written := c.Arg("N").Syntax
	if _, literal := op.FlagText(written); !literal || c.Before == nil || !c.Before.Op.OwnFlags {
		return nil
	}
	message := fmt.Sprintf("-%d drops rows, where Unix's %s would keep them", n, c.Name())
	hint := fmt.Sprintf("to keep them write %s %d, and to drop them %[1]s --drop %[2]d", c.Name(), n)
	if c.Command.Typed(written) {
		return diag.At(written, "%s", message).WithHint(hint)
	}
	c.Warn(message, hint)
	return nil
}
