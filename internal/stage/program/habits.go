package program

import (
	"strings"

	"marceau/internal/pipeline/op"
	"marceau/internal/stream/diag"
	"marceau/internal/syntax"
)

// braces expands those of a typed word. Elsewhere they have always been text.
func braces(c *op.Call, word *syntax.Word) ([]*syntax.Word, error) {
	if !word.HasBraces() {
		return []*syntax.Word{word}, nil
	}
	if !c.Command.Typed(word) {
		c.Warn("braces expand only at the prompt, so "+word.Text()+" stays as it is",
			"write each word out, or give a list, as in (['a', 'b']); to mean the braces, quote them")
		return []*syntax.Word{word}, nil
	}
	words, ok := word.ExpandBraces()
	if !ok {
		return nil, diag.At(word, "the braces make over %d words", syntax.MaxBraceWords)
	}
	return words, nil
}

// specialParameters has what to write in the place of sh's.
var specialParameters = map[string]string{
	"$?": "write (status())",
	"$$": "import os, and write (os.getpid())",
	"$!": "jobs shows the process id of each job",
	"$@": "write (ARGV[1:])",
	"$#": "write (len(ARGV) - 1)",
	"$0": "write (ARGV[0])",
	"$1": "write (ARGV[1]), or name a pipeline's parameters, as in (| name: echo (name) |)",
	"$2": "write (ARGV[2])",
}

func warnOfSpecialParameter(c *op.Call, word *syntax.Word) {
	if len(word.Parts) != 1 {
		return
	}
	part := word.Parts[0]
	hint, special := specialParameters[part.Text]
	if special && (part.Quoting == syntax.Bare || part.Quoting == syntax.DoubleQuoted) {
		c.Warn(part.Text+" is sh syntax, and stays as it is", hint+"; for the text, use single quotes")
	}
}

// warnOfQuotedCommand questions "$(date)". In a script, it is probably for another shell.
func warnOfQuotedCommand(c *op.Call, word *syntax.Word) {
	for _, part := range word.Parts {
		if part.Quoting == syntax.DoubleQuoted && strings.Contains(part.Text, "$(") && c.Command.Typed(word) {
			c.Warn("$( ) inside quotes is sh syntax, and stays as it is",
				`close the quotes first, as in "today is "$(date): the output is never split`)
		}
	}
}
