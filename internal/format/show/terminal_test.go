package show_test

import (
	"strings"
	"testing"

	"marceau/internal/dev/e2e"
	"marceau/internal/dev/screen"
)

func TestMain(m *testing.M) { e2e.Main(m) }

// start runs commands on a terminal, in a folder with a file whose name would clear the screen.
func start(t *testing.T, commands string, environment ...string) *screen.Screen {
	t.Helper()
	box := e2e.New(t)
	box.Env = append(box.Env, environment...)
	box.WriteFile("sub/a\x1b[2Jb.log", "")
	return screen.Start(t, box, "-c", commands)
}

func TestRecordsPrintAsTables(t *testing.T) {
	t.Parallel()
	start(t, "([o(k='a', n=1), o(k='bb', n=100), 'plain', o(z=True)]) | expand").
		WaitRows("k     n", "a     1", "bb  100", "plain", "z", "True", "")
}

func TestLongTextIsCutToKeepOneLineForEachRow(t *testing.T) {
	t.Parallel()
	long, cut := strings.Repeat("x", screen.Width/2), strings.Repeat("x", 36)+"…"
	start(t, "gen 2 | (n: o(n=n, one='"+long+"', other='"+long+"'))").
		WaitRows("n  one"+strings.Repeat(" ", 36)+"other", "0  "+cut+"  "+cut, "1  "+cut+"  "+cut, "")
}

func TestATableNamesTheColumnsThatItLeftOut(t *testing.T) {
	t.Parallel()
	number := "1" + strings.Repeat("0", 29)
	start(t, "(o(a=10**29, b=10**29, third=10**29, fourth=1))").
		WaitRows(strings.Repeat(" ", 29)+"a"+strings.Repeat(" ", 31)+"b", number+"  "+number,
			"2 more columns: third, fourth", "choose with | cols NAME..., or see all with | table", "")
}

func TestATableDoesNotWaitForASlowSource(t *testing.T) {
	t.Parallel()
	for _, ending := range []string{"", " | table"} {
		s := start(t, "gen 2 | (n: o(word=input().upper() if n else 'first'))"+ending)
		s.WaitRow("first")
		s.Type("second", screen.Enter)
		s.WaitRow("SECOND")
	}
}

func TestNamesAreEscaped(t *testing.T) {
	t.Parallel()
	s := start(t, "ls -f sub; ls -f sub | (f: (f, 1)); ls -f sub | (f: f.relative_to(f.parent)); ('end')")
	s.WaitRow("end")
	if got := strings.Count(s.Received(), `a\x1b[2Jb.log`); got != 3 {
		t.Errorf("the name is escaped %d times, not 3, in %q", got, s.Received())
	}
}

func TestColour(t *testing.T) {
	t.Parallel()
	const commands = "_ = (set_color('file_dir', Color(0, 0, 1)), set_extension_color('log', Color(0, 1, 0)), set_color('error', Color(1, 0, 0)))"
	for setting, wanted := range map[string]bool{"NO_COLOR=": true, "NO_COLOR=1": false, "TERM=dumb": false} {
		s := start(t, commands+"; ls sub; ls gone; ('end')", setting)
		s.WaitRow("end")
		for _, painted := range []string{"38;5;17m.", "38;5;22ma", "38;5;52m-c:"} {
			if strings.Contains(s.Received(), painted) != wanted {
				t.Errorf("with %s, %q in %q should be %v", setting, painted, s.Received(), wanted)
			}
		}
	}
}
