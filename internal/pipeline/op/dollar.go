package op

import (
	"fmt"
	"math/big"

	"marceau/internal/eval/engine"
	"marceau/internal/stream/diag"
	"marceau/internal/syntax"
	"marceau/internal/value"
)

// Dollar gives what $NAME stands for: the environment's variable, else the shell's.
func (c *Call) Dollar(at syntax.Node, name string) (text string, ok bool, err error) {
	if text, ok := c.Shell.Environ().Lookup(name); ok {
		return text, true, nil
	}
	return c.VariableText(at, name)
}

// VariableText gives the text of one of the shell's variables. A function or a module counts as none.
func (c *Call) VariableText(at syntax.Node, name string) (text string, ok bool, err error) {
	cell := c.Scope.Cell(name)
	v, defined := cell.Value()
	switch v.(type) {
	case string, int, *big.Int, float64, bool, value.Real, value.PathLike:
		return WordText(v), true, nil
	case *engine.Pipeline:
	case value.Callable, *value.Module:
		return "", false, nil
	}
	if !defined || cell.IsGlobal() && !c.Shell.Globals().Assigned(name) {
		return "", false, nil
	}
	// To go on with nothing would turn $NAME/* into /*.
	failure := diag.At(at, "$%s holds a value of type %s, not text, a number or a File", name, value.TypeName(v))
	return "", false, failure.WithHint(fmt.Sprintf("for its value write (%s), and for a dollar sign \\$", name))
}
