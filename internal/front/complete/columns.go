package complete

import (
	"slices"
	"strings"

	"marceau/internal/front/line"
	"marceau/internal/syntax/lex"
	"marceau/internal/value"
)

// takesColumns lists the operators whose words name columns.
var takesColumns = []string{"cols", "put", "group", "by", "pivot", "unpivot", "chart"}

// columns offers the columns of the file that the pipeline starts from, where one could stand.
func (c completer) columns() (start int, choices []line.Choice) {
	source := sourceOf(c.tokens)
	if source.words == nil || !c.inExpression && !c.wantsColumn() {
		return 0, nil
	}
	names := append(c.columnsOf(source.words), source.added...)
	if c.inExpression {
		return c.columnsInPython(value.NewTableClass(names))
	}
	// In new=old, only the old name is a column.
	prefix := c.current.text[strings.IndexByte(c.current.text, '=')+1:]
	for _, name := range names {
		if !startsLoosely(name, prefix) {
			continue
		}
		text := strings.TrimSuffix(c.typed(), quote(prefix, "")) + quote(name, "")
		if c.current.quoted {
			text = c.typed() + quote(name[len(prefix):], c.openQuote)
		}
		choices = append(choices, line.Choice{Text: text, Ending: c.openQuote + " ", Label: name})
	}
	return c.current.start, choices
}

// startsLoosely ignores case, as the matching of columns does.
func startsLoosely(name, prefix string) bool {
	return len(name) >= len(prefix) && strings.EqualFold(name[:len(prefix)], prefix)
}

func (c completer) wantsColumn() bool {
	if len(c.words) == 0 || c.current.computed || strings.HasPrefix(c.current.text, "-") {
		return false
	}
	return slices.Contains(takesColumns, c.words[0].text) || c.words[len(c.words)-1].text == "--on"
}

// columnsInPython offers headings in brackets, and elsewhere the names that they go by.
func (c completer) columnsInPython(class *value.TupleClass) (start int, choices []line.Choice) {
	if open := strings.LastIndexAny(c.before, `'"`); open > 0 && c.before[open-1] == '[' {
		mark := c.before[open : open+1]
		for _, key := range class.Keys() {
			if strings.HasPrefix(key, c.before[open+1:]) && !strings.ContainsAny(key, mark+"\\\r\n") {
				choices = append(choices, line.Choice{Text: key, Ending: mark + "]", Label: key})
			}
		}
		return open + 1, choices
	}
	tokens, prefix := c.tokens, ""
	if last := tokens[len(tokens)-1]; last.End == len(c.before) && (last.Kind == lex.Name || last.Kind == lex.Keyword) {
		tokens, prefix = tokens[:len(tokens)-1], last.Text
	} else if last.End == len(c.before) && last.Kind != lex.Operator && last.Kind != lex.ExprOpen || c.openQuote != "" {
		return 0, nil
	}
	if before, dotted := cutDot(tokens); dotted && !c.isRecord(before, class) {
		return 0, nil
	}
	for _, name := range class.Fields {
		if startsLoosely(name, prefix) {
			choices = append(choices, line.Choice{Text: name, Label: name, Note: "column"})
		}
	}
	return len(c.before) - len(prefix), choices
}

// isRecord says whether some tokens end in a name that is neither a variable nor a column, and so may be the row.
func (c completer) isRecord(tokens []lex.Token, class *value.TupleClass) bool {
	last := tokens[len(tokens)-1]
	_, isMember := cutDot(tokens[:len(tokens)-1])
	_, isVariable := c.shell.Variable(last.Text)
	return last.Kind == lex.Name && !isMember && !isVariable && class.Index(last.Text) < 0
}
