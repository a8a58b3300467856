package ops

import "marceau/internal/pipeline/op"

func init() {
	declare(op.Op{
		Name:    "assign",
		Summary: "Set a variable, as `NAME = VALUE` does.",
		Place:   op.Source,
		Operands: []op.Operand{
			{Name: "NAME", Help: "The variable."},
			{Name: "VALUE", Kind: op.Value, Help: "A word, an expression or a pipeline."},
		},
		Examples: []op.Example{{Run: "assign size (6 * 7)\n(size)", Want: "42\n"}},
		Start:    startAssign,
	})
}

func startAssign(c *op.Call) (op.Stage, error) {
	return op.Stage{Run: func() error { return c.Shell.SetVariable(c.Text("NAME"), c.Arg("VALUE").Value) }}, nil
}
