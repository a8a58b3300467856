// Package complete finds what Tab can put at the cursor. It never runs what has been typed.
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
	"marceau/internal/stage/program"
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
	if choices, found := c.dollar(); found {
		return choices
	}
	switch {
	case c.mark == lex.At && len(c.words) == 0, c.mark == lex.Variable:
		return c.named(c.shell.Globals().Names(), " ", nil)
	case c.arguments:
		return c.paths(anyEntry)
	case len(c.words) == 0:
		return c.commands()
	}
	name := c.words[0].text
	v, _ := c.shell.Variable(name)
	stored, isStored := v.(*engine.Pipeline)
	operator := c.shell.Operators().Find(name)
	switch {
	case c.mark == lex.Caret, !isStored && operator == nil:
		return c.programArguments()
	case !isStored:
		return c.operands(operator)
	case c.atFlag():
		return c.parameters(stored)
	}
	return c.paths(anyEntry)
}

func (c completer) atFlag() bool {
	return c.current.first == lex.Bare && strings.HasPrefix(c.current.text, "-")
}

func (c completer) commands() []line.Choice {
	if strings.Contains(c.current.text, "/") || strings.HasPrefix(c.current.text, "~") {
		return c.paths(runnable)
	}
	if c.mark == lex.Caret {
		return c.named(c.programs(), " ", nil)
	}
	own := c.named(append(Commands(c.shell), program.BashFunctions(c.shell)...), " ", c.describeCommand)
	if c.current.text == "" { // There are thousands of programs.
		return own
	}
	programs := c.programs()
	if len(own) == 1 && own[0].Label != c.current.text {
		// select-editor can wait until all of select has been typed.
		programs = slices.DeleteFunc(programs, func(name string) bool { return strings.HasPrefix(name, own[0].Label) })
	}
	return append(own, c.named(programs, " ", nil)...)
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
	if c.atFlag() && !operator.OwnFlags {
		if own := c.flags(operator); len(own) > 0 || !op.HasNamesake(c.shell, operator.Name) {
			return own
		}
		return c.external()
	}
	switch operator.Name {
	case "help":
		return c.helpSubjects()
	case "import":
		return c.imports()
	case "ws":
		return c.workspaces()
	case "sudo", "exec":
		return c.wrapped()
	case "type":
		return c.commands()
	case "export":
		return append(c.named(c.environmentNames(), "=", nil), c.named(c.shell.Globals().Names(), " ", nil)...)
	case "unset":
		return c.named(append(c.environmentNames(), c.shell.Globals().Names()...), " ", nil)
	case "cd", "pushd":
		return c.paths(folder)
	}
	return c.paths(anyEntry)
}

// wrapped completes the program that follows sudo or exec, and its arguments.
func (c completer) wrapped() []line.Choice {
	if len(c.words) > 1 && strings.HasPrefix(c.words[1].text, "-") {
		return c.programArguments() // Only its own completion knows where its flags end.
	}
	c.words, c.mark = c.words[1:], lex.Caret
	return c.inCommand()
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
