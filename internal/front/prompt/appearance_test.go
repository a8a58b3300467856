package prompt_test

import (
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/charmbracelet/x/ansi"

	"marceau/internal/dev/screen"
)

func TestHighlighting(t *testing.T) {
	s := open(t, sandbox(t))
	const typed = "$ gen 1 | map (x: 12 + 'a') | nonesuch 'open"
	s.Type(typed[2:])
	v := s.WaitRows(typed)
	colorOf := func(part string) any { return v.Color(strings.Index(typed, part), 0) }
	different := map[any]bool{}
	for _, part := range []string{"gen", "|", "x", "12", "'a'", "nonesuch"} {
		different[colorOf(part)] = true
	}
	if len(different) != 6 || colorOf("gen") != colorOf("map") || colorOf("'a'") != colorOf("'open") {
		t.Errorf("the colours are wrong in %q", s.Received())
	}
}

func TestHighlightingInBlocks(t *testing.T) {
	s := open(t, sandbox(t))
	const typed = "$ gen (len((| k=(1): sort; nonesuch $(head) |)))"
	s.Type(typed[2:])
	v := s.WaitRows(typed)
	colorOf := func(part string) any { return v.Color(strings.Index(typed, part), 0) }
	if colorOf("sort") != colorOf("gen") || colorOf("head") != colorOf("gen") || colorOf("nonesuch") == colorOf("gen") {
		t.Errorf("the colours are wrong in %q", s.Received())
	}
}

func TestNoColor(t *testing.T) {
	s := open(t, sandbox(t, "NO_COLOR=1"), "--norc")
	s.Run("gen 1 |\r(x: 'text')")
	if styled := regexp.MustCompile(`\x1b\[[0-9;]*m`).FindString(s.Received()); styled != "" {
		t.Errorf("the terminal was sent %q", styled)
	}
}

func TestDumbTerminal(t *testing.T) {
	s := open(t, sandbox(t, "TERM=dumb"))
	s.Type("(1 +\r")
	s.WaitRows(">")
	s.Type("1)\r")
	s.WaitRows("$ (1 +", "> 1)", "2", "$")
	s.Type("junk", screen.Ctrl('c'))
	s.Wait("a new prompt", func(v screen.View) bool { return v.Row == 4 && v.AtPrompt() })
	s.Type("!!\r")
	s.WaitRows("$ !!", "(1 +", "1)", "2", "$")
	s.Type(screen.Ctrl('d'))
	if status := s.ExitStatus(); status != 0 || strings.Contains(s.Received(), screen.Escape) {
		t.Errorf("the status is %d, after %q", status, s.Received())
	}
}

func TestStockPrompt(t *testing.T) {
	box := sandbox(t, "USER=ann")
	box.Dir = filepath.Dir(writeInHome(box, "sub\x1b[2J/file", ""))
	s := open(t, box, "--norc")
	if row := s.View().CursorRow(); !regexp.MustCompile(`^ann@\S+ ~/sub\\x1b\[2J\$$`).MatchString(row) {
		t.Errorf("the prompt is %q", row)
	}
}

func TestSetPrompt(t *testing.T) {
	s := open(t, sandbox(t))
	runAll(s, "n = (1)", `(set_prompt('top\n', lambda: n, lambda: None, '$ '))`, "n = (2)")
	s.WaitRows("top", "1$ n = (2)", "top", "2$")
	s.Run("(set_prompt('x', lambda: 1 / 0))")
	s.WaitText("PROMPT: ZeroDivisionError")
	s.WaitRows("$")
}

func TestPromptColors(t *testing.T) {
	s := open(t, sandbox(t))
	v := s.Run("(set_prompt('a', Color(5, 0, 0), 'b', lambda: Color(0, 0, 5), '$ '))")
	if v.Color(0, v.Row) != nil || v.Color(1, v.Row) != ansi.IndexedColor(196) ||
		v.Color(2, v.Row) != ansi.IndexedColor(21) {
		t.Errorf("the colours are wrong in %q", s.Received())
	}
}

func TestStartupFile(t *testing.T) {
	box := sandbox(t)
	writeInHome(box, startupFile, "(set_prompt('$ '))\n(1 / 0)\ngreeting = hello\nexit\n")
	s := open(t, box)
	s.Wait("the failure", func(v screen.View) bool {
		return strings.Contains(strings.Join(v.Rows, ""), "startup.marcel:2:")
	})
	runAll(s, "(greeting)", "(greeting)")
	s.WaitRows("hello", "$ (greeting)", "hello", "$")
	writeInHome(box, startupFile, "greeting = changed\n")
	s.Run("(greeting)")
	s.WaitRows("changed", "$")

	bare := open(t, box, "--norc")
	bare.Run("(greeting)")
	bare.WaitText("NameError")
}

func TestEditStartupFile(t *testing.T) {
	box := sandbox(t, "EDITOR=./editor")
	writeProgram(t, box, "editor", `echo "PROMPT = 'new$ '" > "$1"`)
	s := open(t, box)
	s.Run("edit -s")
	s.WaitRows("new$")
}
