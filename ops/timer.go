package ops

import (
	"math"
	"time"

	"marceau/internal/pipeline/op"
	"marceau/internal/stream/diag"
)

func init() {
	declare(op.Op{
		Name:     "timer",
		Summary:  "Emit the time, at once and then at intervals, without end.",
		Details:  "The time is in seconds since 1970. Ticks that a slow pipeline misses are merged into one.",
		Place:    op.Source,
		Operands: []op.Operand{{Name: "SECONDS", Kind: op.Number, Help: "The interval, which may have a fraction."}},
		Examples: []op.Example{{Run: "timer 0.01 | (t: 'tick') | head 2", Want: "tick\ntick\n"}},
		Start:    startTimer,
	})
}

// longestInterval, over a century, keeps an interval from overflowing.
const longestInterval = 1 << 62

func startTimer(c *op.Call) (op.Stage, error) {
	seconds := c.Arg("SECONDS").Value.(float64)
	if seconds <= 0 || math.IsNaN(seconds) {
		return op.Stage{}, diag.At(c.Arg("SECONDS").Syntax, "SECONDS must be more than 0")
	}
	interval := time.Duration(min(math.Ceil(seconds*float64(time.Second)), longestInterval))
	return op.Stage{Run: func() error {
		ticker := time.NewTicker(interval)
		defer ticker.Stop()
		for {
			if err := c.EmitValue(float64(time.Now().UnixNano()) / float64(time.Second)); err != nil {
				return err
			}
			c.Thread.Wait(func() {
				select {
				case <-ticker.C:
				case <-c.Thread.Context().Done():
				}
			})
			if err := c.Thread.Interrupted(); err != nil {
				return err
			}
		}
	}}, nil
}
