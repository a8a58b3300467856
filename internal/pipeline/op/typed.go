package op

import (
	"slices"
	"sync"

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
	stored := Service[storedSpans](&c.Root().Services)
	stored.once.Do(func() { stored.find(c.Entry) })
	return !slices.ContainsFunc(stored.spans, func(s syntax.Span) bool {
		return s.Start <= at.Start && at.End <= s.End
	})
}

// storedSpans has the pipelines and functions that an entry stores, which must mean now what they will mean tomorrow.
type storedSpans struct {
	once  sync.Once
	spans []syntax.Span
}

func (s *storedSpans) find(entry *syntax.Source) {
	script, err := parser.Parse(entry)
	if err != nil {
		return
	}
	for _, chain := range script.Chains {
		syntax.Inspect(chain, func(node syntax.Node) bool {
			var values []syntax.Arg
			if assignment, ok := node.(*syntax.Assignment); ok {
				values = []syntax.Arg{assignment.Value}
			} else if stage, ok := node.(*syntax.Stage); ok && stage.Name.Text() == "assign" {
				values = stage.Args
			}
			for _, v := range values {
				if _, isWord := v.(*syntax.Word); !isWord {
					s.spans = append(s.spans, v.Where())
				}
			}
			return true
		})
	}
}

// strangers are the operators whose namesakes do another job, such as ImageMagick's
// import, or none, such as the /usr/bin/cd of macOS.
var strangers = []string{"bg", "cd", "edit", "fg", "from", "import", "jobs", "read", "sql", "type", "umask", "write"}

// HasNamesake says whether a program can stand in for the operator of some name.
func HasNamesake(shell Shell, name string) bool {
	return !slices.Contains(strangers, name) && shell.Operators().IsProgram(shell, name)
}
