package e2e

import (
	"regexp"
	"strings"
	"testing"
)

var (
	expectation = regexp.MustCompile(`^(.+?) +(?:==>|~~>)(?: (.*))?$`)
	errorPlace  = regexp.MustCompile(`:\d+:\d+: `)
)

// TestExprs runs testdata/*.exprs, whose format is in testdata/README.md.
func TestExprs(t *testing.T) {
	eachFile(t, func(t *testing.T, text string) {
		var steps []step
		for i, line := range lines(text) {
			switch match := expectation.FindStringSubmatch(line); {
			case strings.TrimSpace(line) == "", strings.HasPrefix(line, "#"):
			case strings.HasPrefix(line, "import "):
				steps = append(steps, step{line: i + 1, command: line})
			case match == nil:
				t.Errorf("line %d has no result; run testdata/cpython.py on the file", i+1)
			default:
				steps = append(steps, step{line: i + 1, command: "(repr((" + match[1] + ")))", want: match[2]})
			}
		}
		runSteps(t, steps, givesResult)
	}, "testdata/*.exprs")
}

func givesResult(s step, got string) bool {
	raised, raises := strings.CutPrefix(s.want, "raises ")
	if !raises {
		return strings.ReplaceAll(strings.TrimSuffix(got, "\n"), "\n", `\n`) == s.want
	}
	name, message, _ := strings.Cut(raised, ": ")
	report := strings.ReplaceAll(got, s.command, "") // It quotes the source.
	return errorPlace.MatchString(report) && strings.Contains(report, message) &&
		regexp.MustCompile(`\b`+regexp.QuoteMeta(name)+`\b`).MatchString(report)
}
