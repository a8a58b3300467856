// Package complete finds what Tab can put at the cursor. It never runs a user's code.
package complete

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"marceau/builtins"
	"marceau/internal/base/textual"
	"marceau/internal/eval/engine"
	"marceau/internal/front/line"
	"marceau/internal/pipeline/op"
	"marceau/internal/stage/help"
	"marceau/internal/state/workspace"
	"marceau/internal/syntax/lex"
	"marceau/internal/sys/account"
	"marceau/internal/value"
)

// At gives the replacements for the end of the text before the cursor, from start
// on. The caller holds the lock.
func At(t *value.Thread, shell op.Shell, before string) (start int, choices []line.Choice) {
	p, ok := locate(before)
	c := completer{place: p, thread: t, shell: shell, before: before}
	if start, columns := c.columns(); len(columns) > 0 {
		return start, columns
	}
	switch {
	case !ok, !p.inExpression && p.current.computed:
		return 0, nil
	case p.inExpression:
		start, choices = c.inPython()
	default:
		start, choices = p.current.start, c.inCommand()
	}
	slices.SortStableFunc(choices, func(a, b line.Choice) int { return strings.Compare(a.Label, b.Label) })
	return start, slices.CompactFunc(choices, func(a, b line.Choice) bool { return a.Label == b.Label })
}

type completer struct {
	place
	thread *value.Thread
	shell  op.Shell
	before string
}

func (c completer) inCommand() []line.Choice {
	switch {
	case c.mark == lex.At && len(c.words) == 0, c.mark == lex.Variable:
		return c.named(c.shell.Globals().Names(), " ", nil)
	case c.arguments:
		return c.paths(anyEntry)
	case len(c.words) == 0:
		return c.commands()
	}
	if operator := c.shell.Operators().Find(c.words[0].text); operator != nil && c.mark != lex.Caret {
		return c.operands(operator)
	}
	return c.paths(anyEntry)
}

// commands offers programs only when nothing of the shell's own matches, since there are thousands.
func (c completer) commands() []line.Choice {
	if strings.Contains(c.current.text, "/") || strings.HasPrefix(c.current.text, "~") {
		return c.paths(runnable)
	}
	if c.mark != lex.Caret {
		if own := c.named(Commands(c.shell), " ", c.describeCommand); len(own) > 0 {
			return own
		}
	}
	return c.named(c.programs(), " ", nil)
}

// Commands lists the operators, and the variables that hold pipelines.
func Commands(shell op.Shell) []string {
	names := shell.Operators().Names()
	for _, name := range shell.VariableNames() {
		v, _ := shell.Variable(name)
		if _, isPipeline := v.(*engine.Pipeline); isPipeline {
			names = append(names, name)
		}
	}
	return names
}

func (c completer) describeCommand(name string) string {
	if operator := c.shell.Operators().Find(name); operator != nil {
		return operator.Summary
	}
	v, _ := c.shell.Variable(name)
	if pipeline, ok := v.(*engine.Pipeline); ok {
		return strings.Join(strings.Fields(textual.Redact(pipeline.Syntax.Text())), " ")
	}
	return ""
}

func (c completer) operands(operator *op.Op) []line.Choice {
	if c.current.first == lex.Bare && strings.HasPrefix(c.current.text, "-") && !operator.OwnFlags {
		return c.flags(operator)
	}
	switch operator.Name {
	case "help":
		return c.helpSubjects()
	case "import":
		return c.imports()
	case "ws":
		return c.workspaces()
	case "cd", "pushd":
		return c.paths(folder)
	}
	return c.paths(anyEntry)
}

func (c completer) flags(operator *op.Op) []line.Choice {
	notes := map[string]string{"--help": "Describe " + operator.Name + "."}
	for _, flag := range operator.Flags {
		for _, spelling := range flag.Spellings() {
			notes[spelling] = flag.Help
		}
	}
	describe := func(spelling string) string { return notes[spelling] }
	if declared := c.named(operator.FlagSpellings(), " ", describe); len(declared) > 0 {
		return declared
	}
	return c.named([]string{"--help"}, " ", describe)
}

// helpSubjects offers functions and variables only when no command or topic matches.
func (c completer) helpSubjects() []line.Choice {
	describe := func(name string) string { return cmp.Or(c.describeCommand(name), help.TopicSummary(name)) }
	if main := c.named(append(Commands(c.shell), help.Topics()...), "", describe); len(main) > 0 {
		return main
	}
	return c.named(help.Subjects(c.shell), "", nil)
}

// imports offers the modules, and after one of them its members.
func (c completer) imports() []line.Choice {
	modules := builtins.Modules()
	if last := c.words[len(c.words)-1].text; modules[last] != nil {
		return c.named(c.shell.Import(last).FieldNames(), " ", nil)
	}
	return c.named(slices.Collect(maps.Keys(modules)), " ", nil)
}

// workspaces offers their names, except where ws may want a path.
func (c completer) workspaces() []line.Choice {
	all, _ := workspace.CatalogOf(c.shell).List(func(error) {}) // ws itself says what is wrong with one.
	var names []string
	for _, w := range all {
		names = append(names, cmp.Or(w.Name, account.DefaultWorkspace))
	}
	if len(c.words) > 1 && slices.Contains([]string{"-h", "--home", "--export", "--import"}, c.words[1].text) {
		return c.paths(anyEntry)
	}
	return c.named(names, " ", nil)
}

// named offers the names that the current word starts. Describe may be nil.
func (c completer) named(names []string, ending string, describe func(name string) string) (choices []line.Choice) {
	for _, name := range names {
		if rest, ok := strings.CutPrefix(name, c.current.text); ok {
			choice := line.Choice{Text: c.typed() + quote(rest, c.openQuote), Ending: c.openQuote + ending, Label: name}
			if describe != nil {
				choice.Note = describe(name)
			}
			choices = append(choices, choice)
		}
	}
	return choices
}

// typed is the current word as it was written.
func (c completer) typed() string { return c.before[c.current.start:] }
