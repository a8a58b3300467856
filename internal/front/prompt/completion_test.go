package prompt_test

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"marceau/internal/dev/screen"
)

func TestCompletion(t *testing.T) {
	box := sandbox(t)
	box.Env = append(box.Env, "PATH="+box.Dir+"/tools:"+os.Getenv("PATH"))
	writeProgram(t, box, "tools/zebra-tool", "")
	box.WriteFile("tools/zebra-notes", "")
	box.WriteFile("my docs/Report.txt", "")
	box.WriteFile("myth", "")
	writeInHome(box, "at home", "")
	s := open(t, box)
	runAll(s, "doubled = (| (x: x * 2) |)", "import urllib.parse", "title = abc",
		"tidy = (| dry_run=(False): true |)")
	// In each text the cursor ends up at ¦.
	for _, test := range []struct{ typed, want string }{
		{"sele¦", "select ¦"},
		{"gen 3 | doub¦", "gen 3 | doubled ¦"},
		{"p = (| n: sele¦ (x: x) |)", "p = (| n: select ¦(x: x) |)"},
		{"p = (| n=(1), *r: k = 1; sele¦", "p = (| n=(1), *r: k = 1; select ¦"},
		{"p = (| subtotal = 1; (subto¦", "p = (| subtotal = 1; (subtotal¦"},
		{"echo a$(zebra¦", "echo a$(zebra-tool ¦"},
		{"(sum((| doub¦", "(sum((| doubled ¦"},
		{"(len($(true)) + isinst¦", "(len($(true)) + isinstance¦"},
		{"tidy --dr¦", "tidy --dry-run ¦"},
		{"zebra¦", "zebra-tool ¦"},
		{"A=b zebra¦", "A=b zebra-tool ¦"},
		{"tools/z¦", "tools/zebra-tool ¦"},
		{"gen --p¦", "gen --pad ¦"},
		{"gen (1) --he¦", "gen (1) --help ¦"},
		{"help rever¦", "help reverse¦"},
		{"help overv¦", "help overview¦"},
		{"help isinst¦", "help isinstance¦"},
		{"import itert¦", "import itertools ¦"},
		{"import math facto¦", "import math factorial ¦"},
		{`ls my\ ¦`, `ls my\ docs/¦`},
		{`ls my\ docs/r¦`, `ls my\ docs/Report.txt ¦`},
		{"ls 'my docs/R¦", "ls 'my docs/Report.txt' ¦"},
		{"ls ~/at¦", `ls ~/at\ home ¦`},
		{"cat $HOME/at¦", `cat $HOME/at\ home ¦`},
		{"gen 3 > myt¦", "gen 3 > myth ¦"},
		{"gen 3 >$ tit¦", "gen 3 >$ title ¦"},
		{"cd my¦", `cd my\ docs/¦`},
		{"date | (s: s.startsw¦", "date | (s: s.startswith¦"},
		{"(sorte¦)", "(sorted¦)"},
		{"(urllib.parse.urlen¦", "(urllib.parse.urlencode¦"},
		{"(f'{title.upp¦", "(f'{title.upper¦"},
		{"map (person: pers¦", "map (person: person¦"},
		{"ls | (f: f.suffixe¦", "ls | (f: f.suffixes¦"},
		{"(print('ran').uppe¦", "(print('ran').uppe¦"},
		{"('sorte¦", "('sorte¦"},
		{"ls # myt¦", "ls # myt¦"},
		{"ls missing/¦", "ls missing/¦"},
	} {
		before, after, _ := strings.Cut(test.typed, "¦")
		s.Type(before, after, strings.Repeat(screen.Left, len(after)), screen.Tab, "¦")
		s.WaitRows("$ " + test.want)
		s.TypeUntilPrompt(screen.Ctrl('c'))
	}
}

func TestCompletedNamesReachTheirFiles(t *testing.T) {
	box := sandbox(t)
	names := []string{"a b", "space ", "it's", `say "x"`, "$HOME`", `back\slash`, "(1|2)&;<>", "*?[a]", "line\nend",
		"日本 語", "“odd”", "\x1b[2J"}
	for i, name := range names {
		box.WriteFile(fmt.Sprintf("%02d%s", i, name), fmt.Sprintln("found", i))
	}
	s := open(t, box)
	for i := range names {
		for _, start := range []string{"cat ", "cat '", `cat "`} {
			s.Run(fmt.Sprintf("%s%02d\t", start, i))
			s.WaitRows(fmt.Sprint("found ", i), "$")
		}
	}
}

func TestListOfChoices(t *testing.T) {
	box := sandbox(t)
	for _, name := range []string{"note-a", "note-b", "note-c"} {
		box.WriteFile(name, "")
	}
	s := open(t, box)
	s.Type("ls n", screen.Tab)
	s.WaitRows("$ ls note-", "note-a  note-b  note-c")
	s.Type(screen.Tab, screen.Tab, screen.Tab, screen.ShiftTab)
	s.WaitRows("$ ls note-b", "note-a  note-b  note-c")
	s.Type(screen.Enter, "| gen --p")
	s.WaitRows("$ ls note-b | gen --p")
	s.Type(screen.Backspace, screen.Backspace, screen.Tab)
	s.WaitText("--pad  Emit strings")
}

func TestLongListOfWideChoices(t *testing.T) {
	box := sandbox(t)
	for i := range 30 {
		box.WriteFile(fmt.Sprintf("%02d%s", i, strings.Repeat("w", 100)), "")
	}
	s := open(t, box)
	s.Type("ls ", screen.Tab)
	s.WaitRows("10"+strings.Repeat("w", 76)+"…", "1 to 11 of 30")
	s.Type(screen.ShiftTab)
	s.WaitRows("23 to 30 of 30")
	s.Type(screen.Escape)
	s.WaitRows("$ ls")
}
