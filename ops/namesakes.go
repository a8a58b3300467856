package ops

import (
	"os"
	"slices"
	"strings"

	"marceau/internal/pipeline/op"
)

func init() { declared.MeantForProgram = meantForProgram }

// meantForProgram has the faults that an operator would find only once it had started.
// All the arguments are plain words.
func meantForProgram(c *op.Call) bool {
	switch c.Op.Name {
	case "env": // env python3, env A=1
		_, defined := c.Scope.Cell(c.Text("NAME")).Value()
		return c.Has("NAME") && len(c.Syntax.Args) == 1 && !defined &&
			(strings.Contains(c.Text("NAME"), "=") || c.Shell.Operators().IsProgram(c.Shell, c.Text("NAME")))
	case "head", "tail": // git log | head -5
		_, negative := op.FlagText(c.Arg("N").Syntax)
		return negative && c.Before != nil && c.Before.Op.OwnFlags
	case "ls": // ls src -l
		return slices.ContainsFunc(c.All("NAME"), func(arg op.Argument) bool {
			text, isFlag := op.FlagText(arg.Syntax)
			_, err := os.Lstat(c.Thread.Path(text))
			return isFlag && err != nil
		})
	case "sudo": // sudo apt update
		args := c.Syntax.Args
		_, err := c.Resolve(args[len(args)-1], op.Pipeline)
		_, startsWithFlag := op.FlagText(args[0])
		return err != nil || len(args) > 1 && !startsWithFlag
	}
	return false
}
