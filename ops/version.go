package ops

import (
	"marceau/internal/base/version"
	"marceau/internal/pipeline/op"
)

func init() {
	declare(op.Op{
		Name:     "version",
		Summary:  "Emit the version of the language, as a string.",
		Details:  "It is the release of marcel whose scripts this shell runs. `marceau --version` gives the shell's own.",
		Place:    op.Source,
		Examples: []op.Example{{Run: "version | (v: v == MARCEL_VERSION)", Want: "True\n"}},
		Start:    startVersion,
	})
}

func startVersion(c *op.Call) (op.Stage, error) {
	return op.Stage{Run: func() error { return c.EmitValue(version.Marcel) }}, nil
}
