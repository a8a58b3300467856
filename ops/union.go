package ops

import (
	"marceau/internal/eval/engine"
	"marceau/internal/pipeline/op"
)

func init() {
	declare(op.Op{
		Name:    "union",
		Summary: "Pass the rows on, and then those of other streams.",
		Details: "Repeated rows stay; `unique` drops them.",
		Operands: []op.Operand{{Name: "PIPELINE", Kind: op.Pipeline, Optional: true, Many: true,
			Help: "Each runs in turn, once the piped rows have ended."}},
		KeepsColumns: true,
		Examples:     []op.Example{{Run: "gen 2 | union (| gen 2 1 |)", Want: "0\n1\n1\n2\n"}},
		Start:        startUnion,
	})
}

func startUnion(c *op.Call) (op.Stage, error) {
	c.MayAddColumns = true
	passing := op.Stage{Push: c.Emit, PushBatch: c.EmitBatch, Needs: op.PassesOn}
	stage := passing
	stage.End = func() error {
		for _, argument := range c.All("PIPELINE") {
			if err := c.RunInto(argument.Value.(*engine.Pipeline), passing); err != nil {
				return err
			}
		}
		return nil
	}
	return stage, refuseParameters(c)
}
