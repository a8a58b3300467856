package prompt_test

import (
	"fmt"
	"os"
	"os/exec"
	"regexp"
	"strings"
	"testing"

	"marceau/internal/dev/e2e"
	"marceau/internal/dev/screen"
)

func need(t *testing.T, programs ...string) {
	t.Helper()
	for _, program := range programs {
		if _, err := exec.LookPath(program); err != nil {
			t.Skip(program, "is not installed")
		}
	}
}

// transcript enters commands, and checks the last rows that each prints.
func transcript(s *screen.Screen, steps ...[]string) {
	for _, step := range steps {
		s.Run(step[0])
		s.WaitRows(append(step[1:], "$")...)
	}
}

func TestBraces(t *testing.T) {
	s := open(t, sandbox(t))
	runAll(s, "mkdir -p x/{a,b}", "touch x/f", "cp x/f{,.bak}")
	transcript(s,
		[]string{"echo x/* '{a,b}' {'1 2',(1 + 2)}", "x/a x/b x/f x/f.bak {a,b} 1 2 3"},
		[]string{"ls x/f{,.bak} | (f: f.name)", "f", "f.bak"},
		[]string{"p = (| echo {a,b} |); p", "{a,b}"},
		[]string{"p", "{a,b}"})
	s.WaitText("braces expand only at the prompt")
}

func TestRecallInsideAnEntry(t *testing.T) {
	s := open(t, sandbox(t))
	s.Run("echo !$")
	s.WaitRows("there is no earlier command", "$")
	transcript(s,
		[]string{"echo one 'two three'", "one two three"},
		[]string{"echo !$/x", "$ echo 'two three'/x", "two three/x"},
		[]string{"nice !!", "$ nice echo 'two three'/x", "two three/x"},
		[]string{"!! | (s: len(s))", "11"},
		[]string{`echo wow!! '!!' "!$" \!! ('!!') # !!`, "wow!! !! !$ !! !!"})
}

func TestTheEntryOpensInTheEditor(t *testing.T) {
	box := sandbox(t, "VISUAL=./editor")
	writeProgram(t, box, "editor",
		`grep -q keep "$1" && exit 1; echo '| red count' >> "$1"; tr -d '\n' < "$1" > new; mv new "$1"`)
	s := open(t, box)
	s.Type("gen 3", screen.Ctrl('x'), screen.Ctrl('e'))
	s.WaitRows("$ gen 3| red count")
	s.TypeUntilPrompt(screen.Enter)
	s.WaitRows("$ gen 3| red count", "3", "$")
	s.Type("keep", screen.Ctrl('x'), screen.Ctrl('e'))
	s.Wait("a second prompt", func(screen.View) bool { return strings.Count(s.Received(), "\x1b[?2004h") == 4 })
	s.Type(" it")
	s.WaitRows("3", "$ keep it")
}

func TestNotesOnAssignments(t *testing.T) {
	transcript(open(t, sandbox(t)),
		[]string{"sum = (3)", "note: sum now hides a builtin, in later shells too; unset sum undoes that"},
		[]string{"sum = (4); total = (5)", "$ sum = (4); total = (5)"},
		[]string{"unset sum; (sum([1, 2]))", "3"},
		[]string{"TZ=CET", "note: programs still get the old TZ; for them, write export TZ=..."})
}

func TestEnvironmentAtThePrompt(t *testing.T) {
	box := sandbox(t)
	box.WriteFile("a/b/c.txt", "")
	s := open(t, box)
	transcript(s,
		[]string{"export TOP=$PWD/a; cd $TOP; echo **/*.txt", "b/c.txt"},
		[]string{"gen 1 > $TOP/x; cat x", "0"},
		[]string{"unset TOP; echo [$TOP]", "[]"},
		[]string{"umask 027; sh -c umask", "0027"},
		[]string{"type cd | head 1", "cd is an operator"})
	s.Type(`exec sh -c 'echo "I am $$"; read line; exit 5'`, screen.Enter)
	s.WaitRow(fmt.Sprint("I am ", s.Process.Pid))
	s.Type(screen.Enter)
	if status := s.ExitStatus(); status != 5 {
		t.Errorf("the status is %d", status)
	}
}

func TestVirtualEnvironment(t *testing.T) {
	need(t, "python3", "bash")
	s := open(t, sandbox(t))
	runAll(s, "python3 -m venv --without-pip one", "python3 -m venv --without-pip two", "source one/bin/activate")
	s.WaitText("source --sh one/bin/activate")
	const which = "; python3 -c 'import sys; print(sys.prefix)' | (s: s.replace(PWD, '.'))"
	runAll(s, "export OLD=$PATH")
	transcript(s,
		[]string{"source --sh one/bin/activate" + which, "./one"},
		[]string{"source --sh two/bin/activate" + which, "./two"},
		[]string{"deactivate; test $OLD = $PATH && echo [$VIRTUAL_ENV]", "[]"})
}

func TestLoginShell(t *testing.T) {
	box := sandbox(t)
	writeInHome(box, ".profile", "export FROM_PROFILE=yes\numask 027\necho welcome\n")
	dashed := box.Command()
	dashed.Args[0] = "-marceau"
	for _, s := range []*screen.Screen{screen.Start(t, box, "-l"), screen.StartCommand(t, dashed)} {
		s.WaitRow("welcome")
		transcript(s, []string{"echo $FROM_PROFILE $MARCEAU_READING_PROFILE; umask", "yes", "0027"})
	}
	if got := box.Run("", "-lc", "echo $FROM_PROFILE"); got.Stdout != "yes\n" {
		t.Errorf("with -lc: %+v", got)
	}
	if got := box.Run("", "-c", "echo [$FROM_PROFILE]"); got.Stdout != "[]\n" {
		t.Errorf("without -l: %+v", got)
	}
}

func TestABrokenProfileStillGivesAShell(t *testing.T) {
	box := sandbox(t)
	for _, profile := range []string{"if then", "exec " + e2e.Binary(t) + " -l"} {
		writeInHome(box, ".profile", profile)
		got := box.Run("", "-lc", "echo $TZ")
		if got.Stdout != "UTC\n" || got.Status != 0 || !strings.Contains(got.Stderr, "the profile was not read") {
			t.Errorf("%s: %+v", profile, got)
		}
	}
}

func TestInteractiveWithoutATerminal(t *testing.T) {
	box := sandbox(t)
	writeInHome(box, startupFile, "PROMPT = '% '\nexport FROM_STARTUP=yes\n")
	if got := box.Run("echo {a,b}\n", "-i"); got.Stdout != "a b\n" || got.Stderr != "% % \n" {
		t.Errorf("with -i: %+v", got)
	}
	if got := box.Run("", "-ic", "echo ${FROM_STARTUP}{1,2}"); got.Stdout != "yes1 yes2\n" {
		t.Errorf("with -ic: %+v", got)
	}
}

func TestAProgramStandsInForItsOperator(t *testing.T) {
	box := sandbox(t)
	box.Env = append(box.Env, "PATH="+box.Dir+"/.tools:"+os.Getenv("PATH"))
	writeProgram(t, box, ".tools/sudo", `echo "sudo ran $*"`)
	box.WriteFile("log", "9\n10\n8\n")
	s := open(t, box)
	transcript(s,
		[]string{"ls -A1", "note: the operator ls does not take this, so this runs the program, ^ls", ".tools", "log"},
		[]string{"ls -la | (s: s[0]) | tail 1", "$ ls -la | (s: s[0]) | tail 1", "-"},
		[]string{"ls log -Q", `"log"`},
		[]string{"ls missing &> /dev/null || echo quiet", "$ ls missing &> /dev/null || echo quiet", "quiet"},
		[]string{"head log", "note: the operator head has no rows to take, so this runs the program, ^head", "9", "10",
			"8"},
		[]string{"read log | sort -rn | head -2", "10", "9"},
		[]string{"gen 3 | head -2", "$ gen 3 | head -2", "2"},
		[]string{"sort -n < log | tail -n 1", "10"},
		[]string{"wc < log | (s: s.split()[0])", "3"},
		[]string{"ps aux | head 1 | (s: s.split()[0])", "USER"},
		[]string{"env A=1 printenv A", "1"},
		[]string{"env | grep LANG", "note: env lists the shell's variables; export, or ^env, lists the environment"},
		[]string{"sudo apt update", "sudo ran apt update"},
		[]string{"sudo !!", "sudo ran sudo apt update"},
		[]string{"echo x | sudo tee queens", "sudo ran tee queens"},
		[]string{"if (True) (| head -n 1 log |)", "9"},
		[]string{"run", "9"},
		[]string{"v = $(head -n 1 log); (v * 2)", "99"})
	s.Type("tail -f log", screen.Enter)
	s.WaitRows("9", "10", "8", "")
	s.TypeUntilPrompt(screen.Ctrl('c'))
	for _, entry := range []string{"ls -l ('log')", "ll = (| ls -l |); ll", "ll", "assign la (| ls -l |); la"} {
		s.Run(entry + " || echo refused")
		s.WaitRows("refused", "$")
	}
}

func TestShSyntaxAtThePrompt(t *testing.T) {
	box := sandbox(t)
	s := open(t, box)
	s.Paste("if false; then\ntouch ran\nfi")
	s.TypeUntilPrompt(screen.Enter)
	s.WaitText("if with then and fi is sh syntax")
	s.Run("cat <<EOF")
	s.WaitText("a here-document is sh syntax")
	s.Run(`echo "$(date)"`)
	s.WaitText("inside quotes is sh syntax")
	s.Run("set -x")
	s.WaitText("for set -x use trace")
	transcript(s,
		[]string{"echo *", "*"},
		[]string{"sh -c 'echo a; echo b >&2' &> log; tr a-z A-Z < log >&2", "A", "B"})
	s.Run("timeit (| sleep 0.01 |)")
	s.WaitText("s elapsed, ")
}

// The recipe is the one in docs/interactive.md.
func TestPromptWithStatusTimeAndBranch(t *testing.T) {
	need(t, "git")
	manual, err := os.ReadFile("../../../docs/interactive.md")
	if err != nil {
		t.Fatal(err)
	}
	_, recipe, _ := strings.Cut(string(manual), "```text\nimport os\nbranch =")
	recipe, _, _ = strings.Cut(recipe, "```")
	box := sandbox(t, "GIT_CEILING_DIRECTORIES=/")
	writeInHome(box, startupFile, "import os\nbranch ="+recipe)
	s := open(t, box)
	for _, step := range [][2]string{
		{"cd", `~ \$`},
		{"git init -q -b topic", `~ topic \$`},
		{"sh -c 'exit 3'", `~ topic \[3\] \$`},
		{"", `~ topic \[3\] \$`},
		{"sleep 2.1", `~ topic \d+s \$`},
		{"export VIRTUAL_ENV=/a/env", `\(env\) ~ topic \$`},
	} {
		// A busy machine may make any command a slow one.
		want := strings.Replace(step[1], `topic `, `topic (\d+s )?`, 1)
		if row := s.Run(step[0]).CursorRow(); !regexp.MustCompile("^" + want + "$").MatchString(row) {
			t.Errorf("after %q, the prompt is %q", step[0], row)
		}
	}
}

func TestExecInTheStartupFileIsOnlyAnExit(t *testing.T) {
	box := sandbox(t)
	writeInHome(box, startupFile, "exec echo replaced\n")
	if got := box.Run("(1)\n", "-i"); got.Stdout != "1\n" {
		t.Errorf("got %+v", got)
	}
}
