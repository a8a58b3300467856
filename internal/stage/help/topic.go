package help

import (
	"embed"
	"strings"

	"marceau/internal/pipeline/op"
	"marceau/internal/types/color"
	"marceau/internal/types/file"
	"marceau/internal/value"
)

// topicFiles holds a page for each topic, in a little Markdown: a summary, then
// paragraphs, headings, fenced blocks and lists of definitions, with an empty
// line between each two.
//
//go:embed topics/*.md
var topicFiles embed.FS

// DefaultTopic is what help shows when it is asked nothing.
const DefaultTopic = "marcel"

// Topics lists the names of the topics, sorted.
func Topics() []string {
	entries, _ := topicFiles.ReadDir("topics")
	names := make([]string, len(entries))
	for i, entry := range entries {
		names[i] = strings.TrimSuffix(entry.Name(), ".md")
	}
	return names
}

func topicText(name string) string {
	text, _ := topicFiles.ReadFile("topics/" + name + ".md")
	return strings.TrimSpace(string(text))
}

// TopicSummary is a topic's first line, or "" if there is no such topic.
func TopicSummary(name string) string {
	summary, _, _ := strings.Cut(topicText(name), "\n")
	return summary
}

// topic gives a topic's page, with the lists that are made from the shell itself.
func topic(shell op.Shell, name string) *Page {
	page := &Page{Title: name}
	for text := range strings.SplitSeq(topicText(name), "\n\n") {
		page.add(parseBlock(text))
	}
	switch name {
	case DefaultTopic:
		page.addList("Topics", describeEach(Topics(), TopicSummary))
	case "operator":
		page.addList("Operators", operators(shell.Operators()))
	case "builtin":
		page.addModule(shell.Import(value.BuiltinsModule))
	case "color":
		page.addNames("Keys", color.NewScheme().FieldNames())
	case "file":
		page.addMembers(file.Type, file.Type.FieldNames())
	}
	return page
}

func describeEach(names []string, describe func(name string) string) definitions {
	list := make(definitions, len(names))
	for i, name := range names {
		list[i] = definition{name, describe(name)}
	}
	return list
}

func parseBlock(text string) block {
	lines := strings.Split(text, "\n")
	if title, ok := strings.CutPrefix(text, "## "); ok {
		return heading(title)
	}
	if strings.HasPrefix(text, "```") {
		return verbatim(strings.Join(lines[1:len(lines)-1], "\n"))
	}
	if !strings.HasPrefix(text, "- `") {
		return paragraph(text)
	}
	list := make(definitions, len(lines))
	for i, line := range lines {
		list[i].term, list[i].meaning, _ = strings.Cut(strings.TrimPrefix(line, "- `"), "`: ")
	}
	return list
}
