package help

import (
	"fmt"
	"strings"

	"marceau/internal/pipeline/op"
)

// Reference is the text of docs/operators.md.
func Reference(table *op.Table) string {
	var text strings.Builder
	text.WriteString("# Operators\n\n<!-- Made from the declarations in ops/ by `make docs`. Do not edit. -->\n\n" +
		"`help NAME` shows each of these pages in the shell. Flags come before operands.\n\n" +
		"| Operator | What it does |\n|---|---|\n")
	for _, o := range table.Operators {
		fmt.Fprintf(&text, "| [%s](#%[1]s) | %s |\n", o.Name, strings.ReplaceAll(o.Summary, "|", `\|`))
	}
	for _, o := range table.Operators {
		text.WriteString("\n## " + o.Name + "\n")
		for _, b := range Operator(o).blocks {
			text.WriteString("\n" + b.markdown() + "\n")
		}
	}
	return text.String()
}

func (h heading) markdown() string   { return "### " + string(h) }
func (p paragraph) markdown() string { return string(p) }
func (v verbatim) markdown() string  { return "```text\n" + string(v) + "\n```" }

func (list definitions) markdown() string {
	lines := make([]string, len(list))
	for i, d := range list {
		lines[i] = "- `" + d.term + "`: " + d.meaning
	}
	return strings.Join(lines, "\n")
}
