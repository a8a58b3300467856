package prompt_test

import (
	"fmt"
	"strings"
	"testing"

	"marceau/internal/dev/screen"
)

func runAll(s *screen.Screen, commands ...string) {
	for _, command := range commands {
		s.Run(command)
	}
}

func TestUpAndDown(t *testing.T) {
	s := open(t, sandbox(t))
	runAll(s, "gen 1", "(1 +\r1)", "gen 2", "(3)", "gen 2")
	s.Type(screen.Up, screen.Up, screen.Up, screen.Up)
	s.WaitRows("1", "$ gen 1")
	s.Type(screen.Down)
	s.WaitRows("$ (1 +", "> 1)")
	s.TypeUntilPrompt(screen.Ctrl('c'))
	s.Type("ge", screen.Up, screen.Up)
	s.WaitRows("$ gen 1")
	s.Type(screen.Down, screen.Down, "!")
	s.WaitRows("$ ge!")
}

func TestSuggestion(t *testing.T) {
	s := open(t, sandbox(t))
	s.Run("gen 1 41")
	s.Type("g")
	s.Wait("a suggestion", func(v screen.View) bool { return v.CursorRow() == "$ gen 1 41" && v.Column == 3 })
	s.Type("\x1bf")
	s.WaitCursor(5, 2)
	s.TypeUntilPrompt(screen.Right, "0", screen.Enter)
	s.Run("gen 1")
	s.WaitRows("$ gen 1 410", "410", "$ gen 1", "0", "$")
}

func TestLastWord(t *testing.T) {
	s := open(t, sandbox(t))
	runAll(s, "a = 'x y'", "gen 1")
	s.Type("ls \x1b.")
	s.WaitRows("$ ls 1")
	s.Type("\x1b.")
	s.WaitRows("$ ls 'x y'")
}

func TestSearch(t *testing.T) {
	s := open(t, sandbox(t))
	runAll(s, "('Apple')", "('pear')", "('pineapple')", "('pineapple')")
	s.Type("draft", screen.Ctrl('r'), "app")
	s.WaitRows("$ ('pineapple')", "search: app")
	s.Type("x")
	s.WaitRows("search (no match): appx")
	s.Type(screen.Ctrl('g'))
	s.WaitRows("$ draft")
	s.TypeUntilPrompt(screen.Ctrl('r'), "app", screen.Ctrl('r'), screen.Enter)
	s.WaitRows("$ ('Apple')", "Apple", "$")
}

func TestRecall(t *testing.T) {
	s := open(t, sandbox(t))
	s.Run("!!")
	s.WaitRows("there is no earlier command", "$")
	runAll(s, "(10)", "(20)", "!0", "!!", "run 1")
	s.WaitRows("$ (10)", "10", "$ (10)", "10", "$ run 1", "20", "$")
	runAll(s, "! 99", "!0 1")
	s.WaitText("there is no history entry 99: they go from 0 to 4")
	s.WaitText("!0 1 recalls nothing")
	s.Run("history 3")
	s.WaitRows("  3:  (10)", "  4:  run 1", "  5:  history 3", "$")
	s.Run("history -c 20 | (h: (h.id, len(h.command))) | head 1")
	s.WaitRows("(1, 4)", "$")
	s.Run("run 7") // It runs itself.
	s.WaitText("deep")
}

func TestEdit(t *testing.T) {
	box := sandbox(t, "EDITOR=")
	writeProgram(t, box, "my editor", `printf '%s\n' "$(cat "$2") |" "$1" > "$2"`)
	s := open(t, box)
	runAll(s, "gen 2", "edit")
	s.WaitText("no editor is set")
	s.Run(`EDITOR = "'./my editor' reverse"`)
	s.Type("edit 0\r")
	s.WaitRows("$ gen 2 |", "> reverse")
	s.TypeUntilPrompt(screen.Enter)
	s.WaitRows("1", "0", "$")
}

func TestHistoryIsForThePromptOnly(t *testing.T) {
	box := sandbox(t)
	for _, command := range []string{"history", "run 0", "edit"} {
		if got := box.Run("", "-c", command); got.Status != 1 || !strings.Contains(got.Stderr, "only at the prompt") {
			t.Errorf("%s: got %+v", command, got)
		}
	}
}

func TestTwoShellsAndAKill(t *testing.T) {
	box := sandbox(t)
	first, second := open(t, box), open(t, box)
	first.Run("(1)")
	second.Run("(2)")
	first.Run("!!")
	first.WaitRows("1", "$")
	_ = first.Process.Kill()
	first.ExitStatus()
	third := open(t, box)
	third.Run("history")
	third.WaitRows("  0:  (1)", "  1:  (2)", "  2:  (1)", "  3:  history", "$")
}

func TestEachWorkspaceHasItsOwnHistory(t *testing.T) {
	s := open(t, sandbox(t))
	runAll(s, "ws -n garden", "history")
	s.WaitRows("$ history", "  0:  history", "$")
	runAll(s, "ws -c", "ws gar\t", "ws -c", "history")
	s.WaitRows("  0:  ws -n garden", "  1:  ws garden", "  2:  history", "$")
}

func TestLongHistory(t *testing.T) {
	box := sandbox(t)
	var file strings.Builder
	file.WriteString("marceau history 1\n")
	for i := range 100_000 {
		fmt.Fprintf(&file, "\"(%d + 1)\"\n", i)
	}
	writeInHome(box, historyFile, file.String())
	s := open(t, box)
	s.Run(screen.Up)
	s.Run(screen.Ctrl('r') + "(7 ")
	s.WaitRows("$ (99999 + 1)", "100000", "$ (7 + 1)", "8", "$")
}
