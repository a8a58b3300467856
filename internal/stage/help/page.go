// Package help makes the pages that describe operators, topics and values, and
// sets them for a terminal or as Markdown.
package help

import (
	"strings"

	"marceau/internal/pipeline/op"
)

// Page is a title and what follows it. Prose marks `code` with backquotes.
type Page struct {
	Title  string
	blocks []block
}

// A block is a heading, a paragraph, verbatim or definitions.
type block interface {
	text(style Style) string
	markdown() string
}

type (
	heading     string
	paragraph   string
	verbatim    string
	definitions []definition
	definition  struct{ term, meaning string }
)

func (p *Page) add(blocks ...block) { p.blocks = append(p.blocks, blocks...) }

// addProse adds paragraphs, which empty lines separate.
func (p *Page) addProse(prose string) {
	for text := range strings.SplitSeq(prose, "\n\n") {
		if text != "" {
			p.add(paragraph(text))
		}
	}
}

// addList adds a section, unless it would be empty.
func (p *Page) addList(title heading, list definitions) {
	if len(list) > 0 {
		p.add(title, list)
	}
}

// addNames is addList for names that need no explaining.
func (p *Page) addNames(title heading, names []string) {
	if len(names) > 0 {
		p.add(title, paragraph(strings.Join(names, ", ")))
	}
}

// Operator is an operator's page.
func Operator(o *op.Op) *Page {
	page := &Page{Title: o.Name}
	page.add(paragraph(o.Summary), verbatim(o.Usage()))
	var arguments definitions
	for _, flag := range o.Flags {
		arguments = append(arguments, definition{strings.ReplaceAll(flag.Usage(), "|", ", "), flag.Help})
	}
	for _, operand := range o.Operands {
		arguments = append(arguments, definition{operand.Name, operand.Help})
	}
	if len(arguments) > 0 {
		page.add(arguments)
	}
	page.addProse(o.Details)
	page.addProse(strings.Join(rules(o), " "))
	for _, example := range o.Examples {
		page.add(verbatim(transcript(example)))
	}
	return page
}

// rules puts into words what the declaration says beyond its arguments.
func rules(o *op.Op) []string {
	var sentences []string
	if o.Place == op.Source {
		sentences = append(sentences, "It comes first in its pipeline.")
	}
	for _, group := range o.Exclusive {
		sentences = append(sentences, "At most one of `--"+strings.Join(group, "`, `--")+"` may be given.")
	}
	for _, alias := range o.Aliases {
		sentences = append(sentences, "It is also called `"+alias+"`.")
	}
	return sentences
}

func transcript(example op.Example) string {
	commands := "$ " + strings.ReplaceAll(example.Run, "\n", "\n$ ")
	return strings.TrimRight(commands+"\n"+example.Want, "\n")
}

func operators(table *op.Table) definitions {
	var list definitions
	for _, o := range table.Operators {
		list = append(list, definition{o.Name, o.Summary})
	}
	return list
}
