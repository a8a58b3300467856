package complete

import (
	"slices"
	"strings"

	"marceau/internal/eval/engine"
	"marceau/internal/front/complete/external"
	"marceau/internal/front/line"
	"marceau/internal/pipeline/op"
	"marceau/internal/syntax"
	"marceau/internal/syntax/lex"
	"marceau/internal/sys/account"
	"marceau/internal/value"
)

// programArguments offers what the machine's completions know of the program, or else paths.
func (c completer) programArguments() []line.Choice {
	paths, text := c.paths(anyEntry), c.current.text
	// Other shells' completions quote in their own ways, and cut names at line ends.
	if strings.HasPrefix(text, "~") || strings.ContainsAny(text, " '\"\\*?[") ||
		slices.ContainsFunc(paths, func(path line.Choice) bool { return strings.Contains(path.Label, "\n") }) {
		return paths
	}
	if choices := c.external(); len(choices) > 0 {
		return choices
	}
	return paths
}

func (c completer) external() (choices []line.Choice) {
	request := external.Request{Dir: c.shell.Dir(), Environ: c.shell.Environ()}
	for _, w := range c.words {
		text := account.ExpandTilde(request.Environ, w.text)
		if w.computed {
			text = "_"
		}
		request.Words = append(request.Words, text)
	}
	request.Words = append(request.Words, c.current.text)
	var candidates []external.Candidate
	c.thread.Wait(func() { candidates = external.Complete(c.thread.Context(), request) })
	folder := c.current.text[:strings.LastIndexByte(c.current.text, '/')+1]
	for _, candidate := range candidates {
		choice := line.Choice{
			Text:  c.typed() + c.quoteRest(candidate.Word[len(c.current.text):]),
			Label: candidate.Word[len(folder):], Note: candidate.Note,
		}
		if !candidate.Open {
			choice.Ending = c.openQuote + " "
		}
		choices = append(choices, choice)
	}
	return choices
}

// quoteRest is quote for an argument, in which the colon of host:path and the @ of user@host mean nothing.
func (c completer) quoteRest(text string) string {
	if c.openQuote != "" {
		return quote(text, c.openQuote)
	}
	quoted := strings.NewReplacer(`\\`, `\\`, `\:`, ":", `\@`, "@").Replace(quote(text, ""))
	if c.typed() == "" && strings.IndexAny(quoted, "#~") == 0 {
		return `\` + quoted
	}
	return quoted
}

// parameters offers the flags of a stored pipeline.
func (c completer) parameters(stored *engine.Pipeline) []line.Choice {
	var flags []string
	for _, param := range stored.Syntax.Params {
		switch {
		case param.Rest:
		case stored.Syntax.HasDefaults():
			flags = append(flags, op.ParameterFlag(param))
		default:
			flags = append(flags, "--"+param.ID)
		}
	}
	if choices := c.named(flags, " ", nil); len(choices) > 0 {
		return choices
	}
	return c.named([]string{"--help"}, " ", nil)
}

// dollar offers variables, if the current word ends in $ and the start of a name.
func (c completer) dollar() (choices []line.Choice, found bool) {
	typed := c.typed()
	at := strings.LastIndexByte(typed, '$')
	if at < 0 {
		return nil, false
	}
	if last := c.tokens[len(c.tokens)-1]; last.Kind != lex.Bare && last.Kind != lex.DoubleQuoted ||
		last.Start > c.current.start+at {
		return nil, false
	}
	prefix, braced := strings.CutPrefix(typed[at+1:], "{")
	if name, _ := syntax.CutVariable(prefix); name != prefix {
		return nil, false
	}
	for _, name := range c.dollarNames() {
		rest, ok := strings.CutPrefix(name, prefix)
		if !ok {
			continue
		}
		choice := line.Choice{Text: typed + rest, Label: name, Ending: c.openQuote + " "}
		if isFolderAt(c.shell.Environ().Get(name)) {
			choice.Ending = "/"
		}
		if braced {
			choice.Ending = "}" + choice.Ending
		}
		choices = append(choices, choice)
	}
	return choices, len(choices) > 0
}

// dollarNames lists the environment's variables and the shell's own, without fetching any from the workspace.
func (c completer) dollarNames() []string {
	globals := c.shell.Globals()
	names := slices.DeleteFunc(globals.Names(), func(name string) bool {
		if globals.Deferred(name) {
			return false
		}
		v, _ := globals.Get(name)
		switch v.(type) {
		case value.Callable, *value.Module:
			return true
		}
		return false
	})
	return append(names, c.environmentNames()...)
}

func (c completer) environmentNames() (names []string) {
	for _, entry := range c.shell.Environ().Entries() {
		name, _, _ := strings.Cut(entry, "=")
		names = append(names, name)
	}
	return names
}
