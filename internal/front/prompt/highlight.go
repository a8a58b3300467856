package prompt

import (
	"slices"
	"strings"

	"marceau/internal/front/complete"
	"marceau/internal/front/line"
	"marceau/internal/syntax"
	"marceau/internal/syntax/lex"
	"marceau/internal/sys/account"
	"marceau/internal/value"
)

// The styles use the terminal's own palette, so that they suit light and dark themes alike.
const (
	commandStyle line.Style = "1;34"
	wrongStyle   line.Style = "31"
	stringStyle  line.Style = "32"
	numberStyle  line.Style = "33"
	markStyle    line.Style = "35"
	flagStyle    line.Style = "36"
	commentStyle line.Style = "3;38;5;244"
)

// Highlight implements line.Hooks.
func (e *editor) Highlight(text string) (spans []line.Span) {
	if !e.Colorful() || strings.HasPrefix(text, "!") {
		return []line.Span{{Text: text}}
	}
	tokens, err := lex.Script(&syntax.Source{Text: text})
	done := 0
	for i, token := range tokens {
		if token.Start < done {
			continue
		}
		style := tokenStyle(token)
		if token.Head && token.Kind == lex.Bare {
			style = e.headStyle(tokens, i)
		}
		spans = append(spans, line.Span{Text: text[done:token.Start]},
			line.Span{Text: text[token.Start:token.End], Style: style})
		done = token.End
	}
	unread := line.Span{Text: text[done:]}
	if err != nil && !err.Unfinished {
		unread.Style = wrongStyle
	}
	return append(spans, unread)
}

func tokenStyle(token lex.Token) line.Style {
	switch token.Kind {
	case lex.Comment:
		return commentStyle
	case lex.SingleQuoted, lex.DoubleQuoted, lex.ShellEscaped, lex.String, lex.Bytes, lex.FStringOpen,
		lex.FStringClose, lex.FormatText:
		return stringStyle
	case lex.Number:
		return numberStyle
	case lex.Variable, lex.EnvName, lex.Param:
		return flagStyle
	case lex.Bare:
		if !token.Joined && strings.HasPrefix(token.Text, "-") {
			return flagStyle
		}
		return ""
	case lex.Escaped, lex.Name, lex.Operator, lex.Newline:
		return ""
	}
	return markStyle
}

// headStyle shows whether the first word of a stage names anything, where that can be known.
func (e *editor) headStyle(tokens []lex.Token, at int) line.Style {
	name := tokens[at].Text
	switch {
	case at+1 < len(tokens) && tokens[at+1].Joined, strings.Contains(name, "$"),
		at > 0 && (tokens[at-1].Kind == lex.InArrow || tokens[at-1].Kind == lex.At),
		at+1 < len(tokens) && tokens[at+1].Kind == lex.InArrow:
		return ""
	case at > 0 && tokens[at-1].Kind == lex.CaptureOpen && !e.isCommand(name):
		return "" // It may be a variable after a dollar sign.
	case e.isCommand(name), slices.ContainsFunc(tokens[:at], func(earlier lex.Token) bool {
		return earlier.Text == name && (earlier.Kind == lex.Variable || earlier.Kind == lex.Param)
	}):
		return commandStyle
	}
	return wrongStyle
}

func (e *editor) isCommand(name string) bool {
	if _, known := e.commands[name]; !known {
		e.look(func(*value.Thread) {
			isProgram := e.session.Operators().IsProgram
			e.commands[name] = slices.Contains(complete.Commands(e.session), name) ||
				isProgram != nil && isProgram(e.session, account.ExpandTilde(e.session.Environ(), name))
		})
	}
	return e.commands[name]
}
