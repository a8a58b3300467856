package ops

import (
	"marceau/internal/pipeline/op"
	"marceau/internal/stage/outfile"
	"marceau/internal/stage/program"
	"marceau/internal/syntax"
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
	args, err := programArguments(c)
	if err != nil {
		return op.Stage{}, err
	}
	if c.Syntax.Form == syntax.Named && program.IsBashFunction(c.Shell, name) {
		return program.CallBashFunction(c, name, args)
	}
	return program.Start(c, program.Invocation{Args: append([]string{name}, args...)})
}

// programArguments expands all of a stage's arguments as a program's.
func programArguments(c *op.Call) (args []string, err error) {
	for _, arg := range c.Syntax.Args {
		texts, err := program.Arguments(c, arg)
		if err != nil {
			return nil, err
		}
		args = append(args, texts...)
	}
	return args, nil
}
