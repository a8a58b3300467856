package e2e

import (
	"regexp"
	"strings"
	"testing"
)

// TestDocs runs the console blocks of each page as one session.
func TestDocs(t *testing.T) {
	eachFile(t, func(t *testing.T, page string) {
		if steps := consoleSteps(t, page); len(steps) > 0 {
			runSteps(t, steps, showsOutput)
		}
	}, "README.md", "docs/*.md", "internal/stage/help/topics/*.md")
}

func consoleSteps(t *testing.T, page string) []step {
	var steps []step
	inBlock, indent, blockStart := false, "", 0
	for i, line := range lines(page) {
		line = strings.TrimPrefix(line, indent)
		switch last := len(steps) - 1; {
		case !inBlock:
			inBlock = strings.TrimSpace(line) == "```console"
			if inBlock {
				indent, _, _ = strings.Cut(line, "`")
				blockStart = len(steps)
			}
		case strings.HasPrefix(line, "```"):
			inBlock, indent = false, ""
		case strings.HasPrefix(line, "$ "):
			steps = append(steps, step{line: i + 1, command: line[2:]})
		case last < blockStart:
			t.Fatalf("line %d: a console block starts with a command", i+1)
		case strings.HasPrefix(line, "> ") && steps[last].want == "":
			steps[last].command += "\n" + line[2:]
		default:
			steps[last].want += line + "\n"
		}
	}
	return steps
}

var spacesAtLineEnd = regexp.MustCompile(`(?m) +$`)

// showsOutput ignores spaces at the end of a line, which editors drop, and lets
// "..." stand for anything. A line of only that may stand for no line at all.
func showsOutput(s step, got string) bool {
	tidy := func(text string) string {
		return strings.TrimRight(spacesAtLineEnd.ReplaceAllString(text, ""), "\n") + "\n"
	}
	pattern := strings.NewReplacer("\n"+`\.\.\.`+"\n", `\n(.*\n)?`, `\.\.\.`,
		".*").Replace(regexp.QuoteMeta(tidy(s.want)))
	return regexp.MustCompile(`(?s)^` + pattern + `$`).MatchString(tidy(got))
}
