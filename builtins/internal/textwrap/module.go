// Package textwrap is Python's textwrap module.
package textwrap

import (
	"strings"

	"marceau/internal/value"
)

// options are the keyword parameters that newWrapper reads, in its order.
const options = "*, initial_indent='', subsequent_indent='', expand_tabs=True, replace_whitespace=True, " +
	"fix_sentence_endings=False, break_long_words=True, drop_whitespace=True, break_on_hyphens=True, " +
	"tabsize=8, max_lines=None, placeholder=' [...]')"

// New makes the module.
func New() *value.Module {
	m := value.NewModule("textwrap",
		value.Pure("wrap(text, width=70, "+options, wrapHelp, func(t *value.Thread, args []any) any {
			return value.ListOf(newWrapper(args[1:]).wrap(t, toText(args[0])))
		}),
		value.Pure("fill(text, width=70, "+options, fillHelp, func(t *value.Thread, args []any) any {
			return newWrapper(args[1:]).fill(t, toText(args[0]))
		}),
		value.Pure("shorten(text, width, "+options, "Text cut to a width, at the end of a word.",
			func(t *value.Thread, args []any) any {
				w := newWrapper(args[1:])
				w.maxLines = 1
				return w.fill(t, strings.Join(value.SplitFields(nil, toText(args[0]), -1), " "))
			}),
		value.Pure("dedent(text)", "Without the indentation that all lines share.",
			func(_ *value.Thread, args []any) any {
				return dedent(toText(args[0]))
			}),
		value.Pure("indent(text, prefix, predicate=None)",
			"With a prefix on each line that is not blank, or that predicate picks.", indent),
	)
	m.Types(wrapperType)
	return m
}

const (
	wrapHelp = "A paragraph as a list of lines that fit the width."
	fillHelp = "A paragraph with line ends put in, so that it fits the width."
)

func toText(v any) string { return value.ToStr(v, "the text") }

var wrapperType = value.NewType("textwrap.TextWrapper", nil)

// Type implements value.Object.
func (*wrapper) Type() *value.Type { return wrapperType }

func init() {
	wrapperType.Define(func(m *value.Members) {
		m.Constructor(value.Pure("TextWrapper(width=70, "+options, "Settings for wrap and fill.",
			func(_ *value.Thread, args []any) any {
				return newWrapper(args)
			}))
		m.Property("width", func(_ *value.Thread, self any) any { return self.(*wrapper).width })
		m.Methods(
			value.Pure("wrap(self, text)", wrapHelp, func(t *value.Thread, args []any) any {
				return value.ListOf(args[0].(*wrapper).wrap(t, toText(args[1])))
			}),
			value.Pure("fill(self, text)", fillHelp, func(t *value.Thread, args []any) any {
				return args[0].(*wrapper).fill(t, toText(args[1]))
			}),
		)
	})
}

func dedent(text string) string {
	lines := strings.Split(text, "\n")
	margin, seen := "", false
	for i, line := range lines {
		indentation := line[:len(line)-len(strings.TrimLeft(line, " \t"))]
		if indentation == line {
			lines[i] = ""
			continue
		}
		if !seen {
			margin, seen = indentation, true
		}
		for !strings.HasPrefix(indentation, margin) {
			margin = margin[:len(margin)-1]
		}
	}
	for i, line := range lines {
		lines[i] = strings.TrimPrefix(line, margin)
	}
	return strings.Join(lines, "\n")
}

func indent(t *value.Thread, args []any) any {
	prefix := value.ToStr(args[1], "the prefix")
	var parts []string
	for _, line := range value.SplitLines(toText(args[0]), true) {
		if args[2] == nil && !isBlank(line) || args[2] != nil && value.Truth(value.Call(t, args[2], line)) {
			parts = append(parts, prefix)
		}
		parts = append(parts, line)
	}
	return value.Join(parts, "")
}
