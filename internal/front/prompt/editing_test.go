package prompt_test

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"syscall"
	"testing"

	"marceau/internal/dev/screen"
)

func TestEditingKeys(t *testing.T) {
	s := open(t, sandbox(t))
	for _, test := range []struct {
		name, keys, want string
		column           int
	}{
		{"home and end", "bc" + screen.Home + "a" + screen.End + "d", "$ abcd", 6},
		{"delete", "abc" + screen.Home + screen.Delete + screen.Ctrl('d'), "$ c", 2},
		{"delete on an empty line", screen.Delete + "a", "$ a", 3},
		{"keys without a meaning", "a\x00" + screen.Ctrl('z') + "\x1b[15~\x1bxb", "$ ab", 4},
		{"kill the first word", "one two" + "\x1bb" + screen.Ctrl('w'), "$ two", 2},
		{"kill and yank", "one two" + screen.Ctrl('w') + screen.Home + screen.Ctrl('y'), "$ twoone", 5},
		{"kill a part of a path", "a/héllo\x1b\x7f", "$ a/", 4},
		{"kill to both ends", "abc" + screen.Left + screen.Ctrl('k') + screen.Left + screen.Ctrl('u'), "$ b", 2},
		{"transpose", "ab" + screen.Ctrl('t'), "$ ba", 4},
		{"nothing to transpose", "a" + screen.Ctrl('t') + "b", "$ ab", 4},
		{"undo", "one two" + screen.Ctrl('w') + screen.Ctrl('u') + screen.Ctrl('_') + screen.Ctrl('_'), "$ one two", 9},
		{"wide characters", "日本語" + screen.Left + screen.Left + "x", "$ 日x本語", 5},
		{"a character of several code points", "a👩‍👩‍👧b" + screen.Left + screen.Backspace, "$ ab", 3},
	} {
		s.Type(test.keys)
		s.Wait(test.name, func(v screen.View) bool { return v.CursorRow() == test.want && v.Column == test.column })
		s.TypeUntilPrompt(screen.Ctrl('c'))
	}
}

func TestUnfinishedEntryContinuesAndComesBackWhole(t *testing.T) {
	s := open(t, sandbox(t))
	s.Run("gen 2 |\rmap (x:\rx + 5) \\\r| map (x: -x)")
	entry := []string{"$ gen 2 |", "> map (x:", `> x + 5) \`, "> | map (x: -x)"}
	s.WaitRows(append(entry, "-5", "-6", "$")...)
	s.Type(screen.Up)
	s.WaitRows(entry...)
	s.TypeUntilPrompt(screen.Home, screen.Up, screen.Delete, "2 * x", screen.Enter)
	s.WaitRows(`> 2 * x + 5) \`, "> | map (x: -x)", "-5", "-7", "$")
}

func TestAltEnterAddsALine(t *testing.T) {
	s := open(t, sandbox(t))
	s.Run("(1)" + screen.AltEnter + "(2)")
	s.WaitRows("$ (1)", "> (2)", "1", "2", "$")
}

func TestCtrlCDiscardsTheEntry(t *testing.T) {
	s := open(t, sandbox(t))
	s.TypeUntilPrompt("(1 +\r2", screen.Ctrl('c'))
	s.Run("history")
	s.WaitRows("$ (1 +", "> 2^C", "$ history", "  0:  history", "$")
}

const pastedQueens = "import itertools permutations\n\n" +
	"safe = (| n: \\\n\u00a0\u00a0 select (*c: all(abs(c[i]-c[j]) != j-i \\\n\tfor j in range(n) for i in range(j))) \\\n|)\n\u00a0\n" +
	"board = (| n: (permutations(range(int(n)))) | expand | safe (int(n)) |)\n"

func TestPastedDefinitions(t *testing.T) {
	box := sandbox(t)
	bracketed, bare := open(t, box), open(t, box)
	bracketed.Paste(pastedQueens)
	bracketed.Type(screen.Enter)
	bare.Type(strings.ReplaceAll(pastedQueens, "\n", "\r"))
	for _, s := range []*screen.Screen{bracketed, bare} {
		s.Type("board 4\r")
		s.WaitRows("$ board 4", "(1, 3, 0, 2)", "(2, 0, 3, 1)", "$")
	}
}

func TestPasteNeitherRunsNorCompletesNorControls(t *testing.T) {
	s := open(t, sandbox(t))
	s.Paste("sel\t1\n\x1b[2Jexit\n")
	s.WaitRows("$ sel    1", `> \x1b[2Jexit`, ">")
}

func TestLongPasteIsNotDrawnAgainForEachCharacter(t *testing.T) {
	s := open(t, sandbox(t))
	s.Paste("(len('" + strings.Repeat("x", 10_000) + "'))")
	s.TypeUntilPrompt(screen.Enter)
	s.WaitRows("10000", "$")
	if sent := len(s.Received()); sent > 50_000 {
		t.Errorf("the terminal was sent %d bytes", sent)
	}
}

func TestEntryTallerThanTheScreen(t *testing.T) {
	s := open(t, sandbox(t))
	var entry strings.Builder
	for i := range 40 {
		fmt.Fprintf(&entry, "(%d)\n", i)
	}
	s.Paste(entry.String())
	s.WaitRows("> (39)", ">")
	s.Type(strings.Repeat(screen.Up, 40))
	s.Wait("the first line", func(v screen.View) bool {
		return v.Row == 0 && v.Rows[0] == "$ (0)" && v.Rows[23] == "> (23)"
	})
}

func TestCursorOnWrappedLines(t *testing.T) {
	s := open(t, sandbox(t))
	s.Run("('above')")
	s.Type(strings.Repeat("a", 78))
	s.WaitCursor(0, 3)
	s.Type(screen.Left)
	s.WaitCursor(79, 2)
	s.Type("日") // It does not fit in the last column.
	s.WaitRows("above", "$ "+strings.Repeat("a", 77), "日a")
	s.WaitCursor(2, 3)
	s.Type(screen.Backspace, screen.Backspace)
	s.WaitRows("above", "$ "+strings.Repeat("a", 77))
	s.WaitCursor(78, 2)
}

func TestResize(t *testing.T) {
	s := open(t, sandbox(t))
	s.Run("('above')")
	s.Type(strings.Repeat("a", 58))
	s.WaitCursor(60, 2)
	s.Resize(25, 24)
	s.WaitRows("above", "$ "+strings.Repeat("a", 23), strings.Repeat("a", 25), strings.Repeat("a", 10))
	s.WaitCursor(10, 4)
	s.Resize(70, 24)
	s.WaitRows("above", "$ "+strings.Repeat("a", 58))
	s.WaitCursor(60, 2)
}

func TestOutputWithoutALineEndStays(t *testing.T) {
	s := open(t, sandbox(t))
	s.Run("printf abc")
	s.Type("x")
	s.WaitRows("$ printf abc", "abc⏎", "$ x")
}

// Whatever is pressed, short of running something, the shell neither crashes nor hangs.
func TestRandomKeys(t *testing.T) {
	box := sandbox(t)
	writeInHome(box, historyFile, "marceau history 1\n\"gen 1 |\\nsort 日\"\n\"s \\xff\"\n")
	keys := []string{screen.AltEnter, screen.Tab, screen.ShiftTab, screen.Backspace, screen.Delete, screen.Up,
		screen.Down,
		screen.Left, screen.Right, "\x1bb", "\x1bf", "\x1bd", "\x1b.", "\x1b\x7f", "\x1b[200~\xe6\t\x1b[201~",
		"\x97", "\u0301", "👩", "(|", "|)", "f'{", `\ `}
	for _, char := range `gs 日()'"\|.=#-~$>` {
		keys = append(keys, string(char))
	}
	for _, letter := range []byte("aegklrstuwy_") {
		keys = append(keys, screen.Ctrl(letter))
	}
	s, random := open(t, box), rand.New(rand.NewPCG(1, 2))
	for range 100 {
		var typed strings.Builder
		for range 30 {
			typed.WriteString(keys[random.IntN(len(keys))])
		}
		s.TypeUntilPrompt(typed.String(), screen.Ctrl('g'), screen.Ctrl('c'))
	}
	s.Run("(6 * 7)")
	s.WaitRows("42", "$")
}

func TestTypeAheadReachesAProgram(t *testing.T) {
	s := open(t, sandbox(t))
	s.Type("^head -c 4 | (line: line.upper())\rabc\n")
	s.WaitText("ABC")
}

func TestLeaving(t *testing.T) {
	box := sandbox(t)
	for _, test := range []struct {
		name  string
		leave func(*screen.Screen)
		want  int
	}{
		{"Ctrl-D", func(s *screen.Screen) { s.Type(screen.Ctrl('d')) }, 0},
		{"Ctrl-D during a command", func(s *screen.Screen) {
			s.Type("sh -c 'echo begun; until [ -e go ]; do sleep 0.01; done'\r")
			s.WaitRow("begun")
			s.Type(screen.Ctrl('d'))
			box.WriteFile("go", "")
		}, 0},
		{"exit", func(s *screen.Screen) { s.Type("exit 3\r") }, 3},
		{"SIGHUP", func(s *screen.Screen) { _ = s.Process.Signal(syscall.SIGHUP) }, 129},
	} {
		s := open(t, box)
		test.leave(s)
		if got := s.ExitStatus(); got != test.want {
			t.Errorf("%s: the status is %d, not %d", test.name, got, test.want)
		}
	}
}
