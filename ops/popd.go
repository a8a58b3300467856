package ops

import "marceau/internal/pipeline/op"

func init() {
	declare(op.Op{
		Name:     "popd",
		Summary:  "Return to the folder that pushd left.",
		Details:  "It emits the stack, as `dirs` does. A stack of one folder stays as it is.",
		Place:    op.Source,
		Examples: []op.Example{{Run: "cd /\npushd dev | red count\npopd | (d: d.path)", Want: "2\n/\n"}},
		Start:    startPopd,
	})
}

func startPopd(c *op.Call) (op.Stage, error) {
	return restack(c, func(stack []string) ([]string, error) { return stack[:max(len(stack)-1, 1)], nil }), nil
}
