package program

import (
	"strings"

	"marceau/internal/pipeline/op"
	"marceau/internal/stream/diag"
	"marceau/internal/syntax"
	"marceau/internal/sys/account"
	"marceau/internal/types/wildcard"
	"marceau/internal/value"
)

const useBash = "give the command to bash in quotes, as in bash 'echo ${EDITOR:-vi}', or use a Python (expression)"

// Name gives the name of a stage's program, with ~ and $NAME expanded.
func Name(c *op.Call) (string, error) {
	w, err := expandWord(c, c.Syntax.Name)
	return w.text, err
}

// Arguments gives what an argument as written stands for, by the rules of sh.
func Arguments(c *op.Call, arg syntax.Arg) ([]string, error) {
	written, ok := arg.(*syntax.Word)
	if !ok {
		return Values(c, arg)
	}
	warnOfSpecialParameter(c, written)
	warnOfQuotedCommand(c, written)
	words, err := braces(c, written)
	if err != nil {
		return nil, err
	}
	var all []string
	for _, word := range words {
		texts, err := wordArguments(c, word)
		if err != nil {
			return nil, err
		}
		all = append(all, texts...)
	}
	return all, nil
}

// wordArguments expands all but a word's braces.
func wordArguments(c *op.Call, written *syntax.Word) ([]string, error) {
	w, err := expandWord(c, written)
	if err != nil || w.text == "" && !w.quoted {
		return nil, err
	}
	if w.wild {
		var matches []string
		dir := c.Shell.Dir()
		c.Thread.Wait(func() { matches = glob(c.Thread.Context(), dir, w.pattern) })
		if len(matches) > 0 {
			return matches, c.Thread.Interrupted()
		}
	}
	return []string{w.text}, c.Thread.Interrupted()
}

// Values gives the text of an expression that stands alone, or of each element of
// its list or tuple.
func Values(c *op.Call, arg syntax.Arg) (texts []string, err error) {
	if _, isPipeline := arg.(*syntax.Pipeline); isPipeline {
		return nil, diag.At(arg, "a pipeline cannot be a program's argument")
	} else if lambda, ok := arg.(*syntax.Lambda); ok && len(lambda.Params) > 0 {
		return nil, diag.At(arg, "a function with parameters cannot be a program's argument").
			WithHint("to run a program for each row, use args (| x: PROGRAM (x) |)")
	}
	v, err := op.Evaluate(c.Thread, c.Scope, arg)
	if err != nil {
		return nil, err
	}
	items, isSequence := value.AsItems(v)
	if _, isItem := arg.(*syntax.Item); isItem || !isSequence {
		items = []any{v}
	}
	err = c.Thread.Try(func() {
		size := 0
		for _, item := range items {
			text := op.WordText(item)
			size += len(text)
			value.CheckSize(size, 1)
			texts = append(texts, text)
		}
	})
	return texts, err
}

// PartText gives the text of a part of a word, without sh's quoting.
func PartText(c *op.Call, word *syntax.Word, i int) (string, error) {
	part := word.Parts[i]
	switch {
	case part.Quoting == syntax.ShellEscaped:
		return part.Text[1:], nil
	case part.Quoting != syntax.Bare:
	case strings.Contains(part.Text, "`"):
		return "", diag.At(part, "backquotes do not run a command here: that is sh syntax").WithHint("write $(COMMAND)")
	case strings.HasSuffix(part.Text, "$") && i+1 < len(word.Parts) && word.Parts[i+1].Quoting == syntax.Computed:
		return "", diag.At(word, "what stands in $( ) is not a command").WithHint(`for a dollar sign, write \$`)
	}
	part.Dollar = nil
	return op.PartText(c.Thread, c.Scope, part)
}

// expansion is a word with all but its wildcards expanded.
type expansion struct {
	text string
	// pattern is the text with all escaped that was not typed bare.
	pattern      string
	wild, quoted bool
}

func (e *expansion) addLiteral(text string) {
	e.text += text
	e.pattern += wildcard.Escape(text)
}

func (e *expansion) addTyped(text string, quoting syntax.Quoting) {
	if quoting != syntax.Bare {
		e.addLiteral(text)
		return
	}
	e.text += text
	e.pattern += text
	e.wild = e.wild || hasWildcards(text)
}

func expandWord(c *op.Call, word *syntax.Word) (e expansion, err error) {
	environ := c.Shell.Environ()
	for i, part := range word.Parts {
		text, err := PartText(c, word, i)
		if err != nil {
			return e, err
		}
		e.quoted = e.quoted || part.Quoting != syntax.Bare
		if i == 0 && part.Quoting == syntax.Bare && (len(word.Parts) == 1 || strings.Contains(text, "/")) {
			tilde, _, _ := strings.Cut(text, "/")
			if home := account.ExpandTilde(environ, tilde); home != tilde {
				e.addLiteral(home)
				text = text[len(tilde):]
			}
		}
		if part.Quoting != syntax.Bare && part.Quoting != syntax.DoubleQuoted {
			e.addLiteral(text)
		} else if err := e.addExpanding(c, part, text); err != nil {
			return e, err
		}
	}
	return e, nil
}

// addExpanding adds text in which $NAME and ${NAME} stand for variables.
func (e *expansion) addExpanding(c *op.Call, part syntax.Part, text string) error {
	for {
		before, after, found := strings.Cut(text, "$")
		e.addTyped(before, part.Quoting)
		if !found {
			return nil
		}
		name, rest := syntax.CutVariable(after)
		switch {
		case name != "":
			expanded, _, err := c.Dollar(part, name)
			if err != nil {
				return err
			}
			e.addLiteral(expanded)
		case strings.HasPrefix(after, "{") && part.Quoting == syntax.Bare:
			return diag.At(part, "only a name can stand in ${ }: more is sh syntax").WithHint(useBash)
		default:
			e.addLiteral("$")
		}
		text = rest
	}
}

// SettingText gives the text of the value in NAME=value. As in sh, each of its
// colon-separated folders may start with ~.
func SettingText(c *op.Call, word *syntax.Word) (string, error) {
	var texts []string
	for rest, more := word, true; more; {
		var folder *syntax.Word
		folder, rest, more = rest.Cut(":")
		expanded, err := expandWord(c, folder)
		if err != nil {
			return "", err
		}
		texts = append(texts, expanded.text)
	}
	return strings.Join(texts, ":"), nil
}
