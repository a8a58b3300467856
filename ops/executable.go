package ops

import (
	"marceau/internal/pipeline/op"
	"marceau/internal/stage/outfile"
	"marceau/internal/stage/program"
)

func init() {
	declared.IsProgram = program.Exists
	declared.NoteRead = outfile.NotePath
	declared.Executable = &op.Op{
		Name:       "executable",
		Place:      op.Anywhere,
		OwnFlags:   true,
		Concurrent: true,
		Launches:   true,
		Operands:   []op.Operand{{Name: "WORD", Kind: op.Written, Optional: true, Many: true}},
		Start:      startExecutable,
	}
}

func startExecutable(c *op.Call) (op.Stage, error) {
	name, err := program.Name(c)
	if err != nil {
		return op.Stage{}, err
	}
	args := []string{name}
	for _, arg := range c.Syntax.Args {
		texts, err := program.Arguments(c, arg)
		if err != nil {
			return op.Stage{}, err
		}
		args = append(args, texts...)
	}
	return program.Start(c, program.Invocation{Args: args})
}
