package program

import (
	"marceau/internal/pipeline/op"
	"marceau/internal/syntax"
)

// Settings gives NAME=value for each of the shell's variables that a word names
// and the environment lacks. It is for a word that another shell will expand.
func Settings(c *op.Call, word *syntax.Word) ([]string, error) {
	var settings []string
	for _, name := range word.DollarNames() {
		if _, inherited := c.Shell.Environ().Lookup(name); inherited {
			continue
		}
		text, ok, err := c.VariableText(word, name)
		if err != nil {
			return nil, err
		}
		if ok {
			settings = append(settings, name+"="+text)
		}
	}
	return settings, nil
}
