package ops

import (
	"os"
	"slices"
	"strings"

	"marceau/internal/pipeline/op"
)

// These are the operators' MeantForProgram.

// runsInEnvironment tells env python3, and env A=1.
func runsInEnvironment(c *op.Call) bool {
	_, defined := c.Scope.Cell(c.Text("NAME")).Value()
	return c.Has("NAME") && len(c.Syntax.Args) == 1 && !defined &&
		(strings.Contains(c.Text("NAME"), "=") || c.Shell.Operators().IsProgram(c.Shell, c.Text("NAME")))
}

// hasUnixCount tells git log | head -5.
func hasUnixCount(c *op.Call) bool {
	_, negative := op.FlagText(c.Arg("N").Syntax)
	return negative && c.Before != nil && c.Before.Op.OwnFlags
}

// hasLateFlag tells ls src -l.
func hasLateFlag(c *op.Call) bool {
	return slices.ContainsFunc(c.All("NAME"), func(arg op.Argument) bool {
		text, isFlag := op.FlagText(arg.Syntax)
		_, err := os.Lstat(c.Thread.Path(text))
		return isFlag && err != nil
	})
}

// namesNoPipeline tells sudo apt update.
func namesNoPipeline(c *op.Call) bool {
	args := c.Syntax.Args
	_, err := c.Resolve(args[len(args)-1], op.Pipeline)
	_, startsWithFlag := op.FlagText(args[0])
	return err != nil || len(args) > 1 && !startsWithFlag
}
