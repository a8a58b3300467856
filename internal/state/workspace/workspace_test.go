package workspace_test

import (
	"bufio"
	"bytes"
	"fmt"
	"io"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"time"

	"marceau/internal/dev/e2e"
	"marceau/internal/dev/screen"
)

func TestMain(m *testing.M) { e2e.Main(m) }

type sandbox struct {
	*e2e.Sandbox
	t *testing.T
}

func newSandbox(t *testing.T) sandbox {
	t.Parallel()
	return sandbox{e2e.New(t), t}
}

func (s sandbox) storePath(workspace string) string {
	return filepath.Join(s.Home, ".local/share/marceau/workspace", workspace, "store.sqlite")
}

// expect runs a shell that must print something, and no message.
func (s sandbox) expect(want string, args ...string) {
	s.t.Helper()
	if got := s.Run("", args...); got != (e2e.Result{Stdout: want}) {
		s.t.Errorf("%q gave %+v, not %q", args, got, want)
	}
}

func (s sandbox) read(path string) []byte {
	s.t.Helper()
	content, err := os.ReadFile(path)
	if err != nil {
		s.t.Fatal(err)
	}
	return content
}

// shell is a running shell that is sent commands.
type shell struct {
	*exec.Cmd
	input  io.WriteCloser
	output *bufio.Scanner
}

func (s sandbox) start(args ...string) *shell {
	command := s.Command(args...)
	input, _ := command.StdinPipe()
	output, _ := command.StdoutPipe()
	command.Stderr = command.Stdout
	if err := command.Start(); err != nil {
		s.t.Fatal(err)
	}
	sh := &shell{command, input, bufio.NewScanner(output)}
	s.t.Cleanup(sh.kill)
	return sh
}

// ask sends commands, and gives the next line of output.
func (sh *shell) ask(commands string) string {
	fmt.Fprintln(sh.input, commands)
	sh.output.Scan()
	return sh.output.Text()
}

func (sh *shell) kill() {
	_ = sh.Process.Kill()
	_ = sh.Wait()
}

func TestTheFirstFormatStillOpens(t *testing.T) {
	box := newSandbox(t)
	testdata, _ := filepath.Abs("testdata")
	box.expect("", "-c", "ws -i old (ARGV[1])", filepath.Join(testdata, "format1.sqlite"))
	box.expect(string(box.read("testdata/show.txt")), "-w", "old", filepath.Join(testdata, "show.marcel"))
}

func TestThePromptRemembers(t *testing.T) {
	box := newSandbox(t)
	startup, _ := filepath.Rel(box.Dir, filepath.Join(box.Home, ".config/marceau/workspace/default/startup.marcel"))
	box.WriteFile(startup, "(set_prompt('$ '))\ngreeting = hello\nsize = small\n")
	first := screen.Start(t, box.Sandbox)
	first.WaitPrompt()
	first.Run("size = large")
	first.Run("twice = (| map (n: 2 * n) |)")
	first.Run("g = (n for n in [])")
	if view := first.Run("gen 1 21 >$ rows"); strings.Count(view.Text(), "g is not saved") != 1 {
		t.Errorf("there was not one warning:\n%v", view)
	}
	second := screen.Start(t, box.Sandbox)
	second.WaitPrompt()
	if view := second.Run("rows <$ twice | map (n: f'{greeting} {size} {n}')"); !view.HasRow("hello large 42") {
		t.Errorf("the second shell shows:\n%v", view)
	}
	const look = "('size' in globals(), 'greeting' in globals())"
	box.expect("(True, False)\n", "-w", "default", "-c", look)
	box.expect("(False, False)\n", "-c", look)
}

func TestFilesArePrivateAndMadeOnlyWhenNeeded(t *testing.T) {
	box := newSandbox(t)
	box.expect("1\n", "-w", "default", "-c", "(1)")
	if _, err := os.Stat(box.storePath("default")); err == nil {
		t.Error("a store was made for nothing")
	}
	box.start("-w", "default").ask("x = 1\nws -2 default other\n(x)")
	err := filepath.Walk(filepath.Join(box.Home, ".local/share/marceau"),
		func(path string, info fs.FileInfo, err error) error {
			if err == nil && info.Mode()&0o077 != 0 {
				t.Errorf("%s has the mode %v", path, info.Mode())
			}
			return err
		})
	if err != nil {
		t.Error(err)
	}
}

func TestTwoShellsKeepEachOthersWork(t *testing.T) {
	box := newSandbox(t)
	box.expect("Workspace(w)\n", "-c", "ws -n w\nxs = ([0])\ngen 1 >$ log")
	a, b := box.start("-w", "w"), box.start("-w", "w")
	for _, step := range []struct {
		shell          *shell
		commands, want string
	}{
		{a, "(len(xs), len(list(log)))", "(1, 1)"},
		{b, "xs = ([5])\nfromB = 1\ngen 1 2 >>$ log\n(len(log))", "2"},
		{a, "fromA = ([])\n_ = (fromA.append(1))\ngen 1 3 >>$ log\n(fromB)", "1"},
	} {
		if got := step.shell.ask(step.commands); got != step.want {
			t.Fatalf("%q gave %q", step.commands, got)
		}
	}
	box.expect("([5], [1], '1', [(0,), (2,), (3,)])\n", "-w", "w", "-c", "(xs, fromA, fromB, list(log))")
	if got := box.Run("", "-c", "ws -d w"); !strings.Contains(got.Stderr, "while a shell has it open") {
		t.Errorf("deleting gave %+v", got)
	}
	a.kill()
	b.kill()
	box.expect("", "-c", "ws -d w")
}

func TestTwoShellsBeginOneStream(t *testing.T) {
	box := newSandbox(t)
	box.expect("", "-w", "default", "-c", "x = 1")
	// The inner shell saves its stream while the outer one's command is running.
	box.expect("", "-w", "default", "-c", "marceau -w default -c 'gen 2 >>$ log && gen 1 7' >>$ log\ngen 1 8 >>$ log")
	box.expect("0\n1\n7\n8\n", "-w", "default", "-c", "load log")
}

func TestAKillLosesNoFinishedCommand(t *testing.T) {
	box := newSandbox(t)
	box.Env = append(box.Env, "TMPDIR="+box.Dir)
	const batch, steps = 30000, 500
	for round := range 6 {
		var script strings.Builder
		for step := range steps {
			fmt.Fprintf(&script, "v%d_%d = (%d)\ngen %d >>$ rows%d\n(%d)\n", round, step, step, batch, round, step)
		}
		sh := box.start("-w", "default", "-c", script.String())
		sh.output.Scan()
		time.Sleep(time.Duration(round*7) * time.Millisecond)
		_ = sh.Process.Kill()
		last := sh.output.Text()
		for sh.output.Scan() {
			last = sh.output.Text()
		}
		finished, err := strconv.Atoi(last)
		if err != nil {
			t.Fatal(last)
		}
		box.expect("(True, True, 0)\n", "-w", "default", "-c", fmt.Sprintf(
			"(all(eval(f'v%[1]d_{n}') == n for n in range(%[2]d + 1)), len(rows%[1]d) > %[2]d * %[3]d, len(list(rows%[1]d)) %% %[3]d)",
			round, finished, batch))
	}
	if left, _ := os.ReadDir(box.Dir); len(left) > 0 {
		t.Errorf("temporary files are left: %v", left)
	}
}

func TestABadStoreIsLeftAlone(t *testing.T) {
	const versionAt = 63 // The last byte of user_version, in SQLite's header.
	for name, c := range map[string]struct {
		spoil func(content []byte) []byte
		want  string
	}{
		"garbage":   {func([]byte) []byte { return bytes.Repeat([]byte("junk"), 2000) }, "is damaged"},
		"cut short": {func(content []byte) []byte { return content[:len(content)/2] }, "is damaged"},
		"one value": {func(content []byte) []byte {
			return bytes.ReplaceAll(content, []byte("precious"), []byte("previous"))
		}, "is damaged"},
		"newer": {func(content []byte) []byte { content[versionAt]++; return content }, "newer marceau"},
	} {
		t.Run(name, func(t *testing.T) {
			box := newSandbox(t)
			box.expect("", "-w", "default", "-c", "x = precious")
			path := box.storePath("default")
			spoilt := c.spoil(box.read(path))
			if err := os.WriteFile(path, spoilt, 0o600); err != nil {
				t.Fatal(err)
			}
			if got := box.Run("", "-w", "default", "-c", "x = new"); got.Status != 1 ||
				!strings.Contains(got.Stderr, c.want) {
				t.Errorf("a script gave %+v", got)
			}
			prompt := screen.Start(t, box.Sandbox)
			prompt.WaitText("ws -b")
			prompt.Type("x = new\r", "exit\r")
			if prompt.ExitStatus() != 0 || !bytes.Equal(box.read(path), spoilt) {
				t.Error("the prompt failed, or changed the store")
			}
			box.expect("", "-c", "ws -b")
			if _, err := os.Stat(path); (err == nil) != (name == "newer") {
				t.Errorf("after ws -b, looking for the store gave %v", err)
			}
		})
	}
}
