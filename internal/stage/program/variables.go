package program

import (
	"fmt"
	"math/big"

	"marceau/internal/pipeline/op"
	"marceau/internal/stream/diag"
	"marceau/internal/syntax"
	"marceau/internal/value"
)

// variableText gives what $NAME stands for: the environment's variable, else the shell's.
func variableText(c *op.Call, at syntax.Node, name string) (string, error) {
	if text, ok := c.Shell.Environ().Lookup(name); ok {
		return text, nil
	}
	text, _, err := shellVariableText(c, at, name)
	return text, err
}

func shellVariableText(c *op.Call, at syntax.Node, name string) (text string, ok bool, err error) {
	cell := c.Scope.Cell(name)
	v, defined := cell.Value()
	switch v.(type) {
	case string, int, *big.Int, float64, bool, value.Real, value.PathLike:
		return op.WordText(v), true, nil
	case value.Callable, *value.Module:
		return "", false, nil
	}
	if !defined || cell.IsGlobal() && !c.Shell.Globals().Assigned(name) {
		return "", false, nil
	}
	// To go on with nothing would turn $NAME/* into /*.
	return "", false, diag.At(at, "$%s holds a value of type %s, not text, a number or a File", name,
		value.TypeName(v)).
		WithHint(fmt.Sprintf("for its value write (%s), and for a dollar sign \\$", name))
}

// Settings gives NAME=value for each of the shell's variables that a word names
// and the environment lacks. It is for a word that another shell will expand.
func Settings(c *op.Call, word *syntax.Word) ([]string, error) {
	var settings []string
	for _, name := range word.DollarNames() {
		if _, inherited := c.Shell.Environ().Lookup(name); inherited {
			continue
		}
		text, ok, err := shellVariableText(c, word, name)
		if err != nil {
			return nil, err
		}
		if ok {
			settings = append(settings, name+"="+text)
		}
	}
	return settings, nil
}
