package complete

import (
	"os"
	"slices"
	"strings"

	"marceau/internal/front/line"
	"marceau/internal/syntax/lex"
	"marceau/internal/types/file"
	"marceau/internal/types/ps"
	"marceau/internal/value"
)

// inPython completes a name, or a member after a dot.
func (c completer) inPython() (start int, choices []line.Choice) {
	tokens, prefix := c.tokens, ""
	start = len(c.before)
	if last := tokens[len(tokens)-1]; last.End == start {
		switch last.Kind {
		case lex.Name, lex.Keyword:
			tokens = tokens[:len(tokens)-1]
			prefix = last.Text
			start = last.Start
		case lex.Operator, lex.ExprOpen, lex.FieldOpen:
		default:
			return start, nil
		}
	}
	names, find := c.namesAfter(tokens)
	for _, name := range names {
		if strings.HasPrefix(name, prefix) && (prefix != "" || !strings.HasPrefix(name, "_")) {
			choices = append(choices, line.Choice{Text: name, Label: name, Note: describe(find(name))})
		}
	}
	return start, choices
}

// namesAfter gives the names that can follow some tokens, and a way to look at their values.
func (c completer) namesAfter(tokens []lex.Token) (names []string, find func(name string) any) {
	if before, dotted := cutDot(tokens); dotted {
		receiver, known := c.evaluate(before)
		if !known && before[len(before)-1].Kind == lex.Name {
			receiver, known = c.likelyRow()
		}
		if !known {
			return nil, nil
		}
		return value.AttrNames(receiver), func(name string) any { v, _ := c.attribute(receiver, name); return v }
	}
	names = append(c.shell.VariableNames(), c.shell.Import(value.BuiltinsModule).FieldNames()...)
	names = append(names, "True", "False", "None", "lambda")
	for i, token := range tokens {
		if _, member := cutDot(tokens[:i]); token.Kind == lex.Param || token.Kind == lex.Variable ||
			token.Kind == lex.Name && !member {
			names = append(names, token.Text)
		}
	}
	return names, func(name string) any { v, _ := c.shell.Variable(name); return v }
}

func cutDot(tokens []lex.Token) (before []lex.Token, found bool) {
	last := len(tokens) - 1
	if last < 1 || tokens[last].Kind != lex.Operator || tokens[last].Text != "." {
		return nil, false
	}
	return tokens[:last], true
}

// evaluate finds the value of the string or the dotted name that some tokens end in.
func (c completer) evaluate(tokens []lex.Token) (v any, known bool) {
	switch last := tokens[len(tokens)-1]; last.Kind {
	case lex.String, lex.FStringClose:
		return "", true
	case lex.Name:
		before, dotted := cutDot(tokens[:len(tokens)-1])
		if !dotted {
			return c.shell.Variable(last.Text)
		}
		if receiver, known := c.evaluate(before); known {
			return c.attribute(receiver, last.Text)
		}
	}
	return nil, false
}

// attribute looks at a member, unless doing so would have an effect.
func (c completer) attribute(receiver any, name string) (v any, ok bool) {
	err := c.thread.Speculate(func() { v, ok = value.FindAttr(c.thread, receiver, name) })
	return v, ok && err == nil
}

// likelyRow guesses from how the command starts what a parameter holds, and gives its type or an example.
func (c completer) likelyRow() (row any, known bool) {
	switch first := c.tokens[0]; {
	case first.Text == "ls":
		return file.Type, true
	case first.Text == "ps":
		err := new(ps.Table).Each(ps.WithPid(os.Getpid()), func(p *ps.Process) error {
			row = p
			return nil
		})
		return row, err == nil && row != nil
	case first.Text == "read", first.Kind == lex.Bare && !slices.Contains(Commands(c.shell), first.Text):
		return value.StrType, true
	}
	return nil, false
}

func describe(v any) string {
	switch v := v.(type) {
	case nil:
		return ""
	case *value.Builtin:
		return v.Help
	case *value.BoundMethod:
		return v.Method.Help
	}
	return value.TypeName(v)
}
