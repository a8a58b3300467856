package walk

import (
	"slices"
	"strings"

	"marceau/internal/pipeline/op"
	"marceau/internal/syntax"
	"marceau/internal/sys/account"
)

// This file has what sh would expand in a name. A file that has the name as it is
// written always comes first.

// evaluateParts gives the parts of a word, each with its text.
func evaluateParts(c *op.Call, word *syntax.Word) []syntax.Part {
	parts := slices.Clone(word.Parts)
	for i, part := range parts {
		text, err := op.PartText(c.Thread, c.Scope, part)
		if err != nil {
			panic(err)
		}
		parts[i].Text = text
	}
	return parts
}

// expandVariables replaces $NAME and ${NAME}. One that has no text stays, so that $UNSET/x is never /x.
func expandVariables(c *op.Call, parts []syntax.Part) (expanded []syntax.Part) {
	if len((&syntax.Word{Parts: parts}).DollarNames()) == 0 || existsWithDollar(c, parts) {
		return parts
	}
	for _, part := range parts {
		if part.Quoting != syntax.Bare && part.Quoting != syntax.DoubleQuoted {
			expanded = append(expanded, part)
			continue
		}
		pieces := strings.Split(part.Text, "$")
		expanded = append(expanded, syntax.Part{Quoting: part.Quoting, Text: pieces[0]})
		for _, piece := range pieces[1:] {
			name, rest := syntax.CutVariable(piece)
			text, ok, _ := c.Dollar(part, name)
			if !ok || text == "" && len(expanded) == 1 && pieces[0] == "" {
				text, rest = "$", piece
			}
			expanded = append(expanded, syntax.Part{Quoting: syntax.Computed, Text: text},
				syntax.Part{Quoting: part.Quoting, Text: rest})
		}
	}
	return expanded
}

// existsWithDollar says whether there is a file or a folder whose name holds the last dollar sign.
func existsWithDollar(c *op.Call, parts []syntax.Part) bool {
	var name string
	for _, part := range parts {
		name += part.Text
	}
	dollar := strings.LastIndexByte(name, '$')
	rest, _, _ := strings.Cut(name[dollar:], "/")
	_, err := find(c, account.ExpandTilde(c.Shell.Environ(), name[:dollar]+rest))
	return err == nil
}

// warnOfUnset questions a new file whose name would keep a $NAME.
func warnOfUnset(c *op.Call, word *syntax.Word, name string) {
	for _, variable := range word.DollarNames() {
		if text, _, _ := c.Dollar(word, variable); text != "" || !strings.Contains(name, "$") {
			continue
		}
		if !existsWithDollar(c, []syntax.Part{{Text: name}}) {
			c.Warn("$"+variable+" has no text, so it stays in the name", "for a dollar sign, use single quotes")
		}
	}
}

// alternatives expands the braces of a word that was typed at the prompt.
func alternatives(c *op.Call, word *syntax.Word) []*syntax.Word {
	text, literal := word.Literal()
	if !literal || !word.HasBraces() || !c.Command.Typed(word) {
		return []*syntax.Word{word}
	}
	words, ok := word.ExpandBraces()
	if _, err := find(c, text); err == nil || !ok {
		return []*syntax.Word{word}
	}
	return words
}
