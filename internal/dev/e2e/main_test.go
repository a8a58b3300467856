package e2e

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestMain(m *testing.M) { Main(m) }

// eachFile runs a parallel subtest on the text of each file that the patterns
// match, named after the file without its extension.
func eachFile(t *testing.T, test func(t *testing.T, text string), patterns ...string) {
	t.Parallel()
	Binary(t) // A broken build is one failure, not thousands.
	var paths []string
	for _, pattern := range patterns {
		matches, _ := filepath.Glob(filepath.Join(root(), pattern))
		paths = append(paths, matches...)
	}
	if len(paths) == 0 {
		t.Fatalf("no file matches %s", patterns)
	}
	for _, path := range paths {
		t.Run(strings.TrimSuffix(filepath.Base(path), filepath.Ext(path)), func(t *testing.T) {
			t.Parallel()
			text, err := os.ReadFile(path)
			if err != nil {
				t.Fatal(err)
			}
			test(t, string(text))
		})
	}
}

// lines splits a text, ignoring the line ends after it.
func lines(text string) []string { return strings.Split(strings.TrimRight(text, "\n"), "\n") }

// step is one command of a session, from the given line of a file.
type step struct {
	line          int
	command, want string
}

// runSteps types the commands into one session, and judges the output of each.
func runSteps(t *testing.T, steps []step, right func(s step, got string) bool) {
	commands := make([]string, len(steps))
	for i, s := range steps {
		commands[i] = s.command
	}
	for i, got := range New(t).Session(commands) {
		if s := steps[i]; !right(s, got) {
			t.Errorf("line %d: %s\n got: %s\nwant: %s", s.line, s.command, strings.TrimRight(got, "\n"), s.want)
		}
	}
}
