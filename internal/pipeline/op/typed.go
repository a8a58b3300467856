package op

import (
	"slices"

	"marceau/internal/syntax"
	"marceau/parser"
)

// Typed says whether a piece of the command was typed at the prompt, to be run at
// once. Only there may sh's habits change what a stage means.
func (c *Command) Typed(node syntax.Node) bool {
	at := node.Where()
	if c.Entry == nil || at.Source != c.Entry {
		return false
	}
	// A pipeline that the same entry stores must mean now what it will mean tomorrow.
	script, err := parser.Parse(c.Entry)
	if err != nil {
		return false
	}
	for _, chain := range script.Chains {
		for _, link := range chain.Links {
			if _, stores := link.Command.(*syntax.Assignment); stores && link.Command.Where().Start <= at.Start &&
				at.End <= link.Command.Where().End {
				return false
			}
		}
	}
	return true
}

// strangers are the operators whose namesakes do another job, such as ImageMagick's
// import, or none, such as the /usr/bin/cd of macOS.
var strangers = []string{"bg", "cd", "edit", "fg", "from", "import", "jobs", "read", "sql", "type", "umask", "write"}

// HasNamesake says whether a program can stand in for the operator of some name.
func HasNamesake(shell Shell, name string) bool {
	return !slices.Contains(strangers, name) && shell.Operators().IsProgram(shell, name)
}
