package e2e

import (
	"context"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"syscall"
	"testing"
	"time"
)

// timeLimit only ends a hang. It is no measure of speed.
const timeLimit = 2 * time.Minute

// Sandbox is a new HOME and an empty folder in which to run marceau.
type Sandbox struct {
	Home, Dir string
	// Env is the whole environment of a run. A test may append to it.
	Env []string
	tb  testing.TB
}

// Result is what a run printed, and its exit status.
type Result struct {
	Stdout, Stderr string
	Status         int
}

// New makes a sandbox that lasts as long as the test.
func New(tb testing.TB) *Sandbox {
	tb.Helper()
	top, err := filepath.EvalSymlinks(tb.TempDir())
	s := &Sandbox{Home: filepath.Join(top, "home"), Dir: filepath.Join(top, "cwd"), tb: tb}
	err = errors.Join(err, os.Mkdir(s.Home, 0o755), os.Mkdir(s.Dir, 0o755))
	if err != nil {
		tb.Fatal(err)
	}
	s.Env = []string{
		"PATH=" + filepath.Dir(Binary(tb)) + string(filepath.ListSeparator) + os.Getenv("PATH"),
		"HOME=" + s.Home, "LANG=C.UTF-8", "TZ=UTC",
	}
	if dir := os.Getenv("MARCEAU_TEST_COVERDIR"); dir != "" {
		s.Env = append(s.Env, "GOCOVERDIR="+dir)
	}
	if raceEnabled {
		s.Env = append(s.Env, "GORACE=atexit_sleep_ms=0") // By default every exit waits a second.
	}
	return s
}

// WriteFile makes a file and its folders, relative to Dir, and gives its path.
func (s *Sandbox) WriteFile(name, content string) string {
	s.tb.Helper()
	path := filepath.Join(s.Dir, name)
	if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o755),
		os.WriteFile(path, []byte(content), 0o644)); err != nil {
		s.tb.Fatal(err)
	}
	return path
}

// Command prepares a run for a test that needs signals, pipes or a terminal.
// The process is killed when the test ends.
func (s *Sandbox) Command(args ...string) *exec.Cmd {
	ctx, cancel := context.WithTimeout(s.tb.Context(), timeLimit)
	s.tb.Cleanup(cancel)
	cmd := exec.CommandContext(ctx, Binary(s.tb), args...)
	cmd.Dir, cmd.Env = s.Dir, s.Env
	// A program left in the background may hold the output open.
	cmd.WaitDelay = 5 * time.Second
	return cmd
}

// Run runs marceau to its end. A Go panic or a data race fails the test.
func (s *Sandbox) Run(stdin string, args ...string) Result {
	s.tb.Helper()
	var stdout, stderr strings.Builder
	status := s.run(stdin, &stdout, &stderr, args)
	return Result{Stdout: stdout.String(), Stderr: stderr.String(), Status: status}
}

// Session types commands into one marceau, and gives what each printed on
// stdout and stderr together.
func (s *Sandbox) Session(commands []string) []string {
	s.tb.Helper()
	const separator = "-=- next command -=-"
	var typed, printed strings.Builder
	for _, command := range commands {
		typed.WriteString(command + "\n('" + separator + "')\n")
	}
	s.run(typed.String(), &printed, &printed, nil)
	outputs := strings.Split(printed.String(), separator+"\n")
	if last := len(outputs) - 1; last < len(commands) {
		s.tb.Fatalf("the session ended at, or never finished, %s\n%s", commands[last], outputs[last])
	}
	return outputs[:len(commands)]
}

func (s *Sandbox) run(stdin string, stdout, stderr *strings.Builder, args []string) (status int) {
	s.tb.Helper()
	cmd := s.Command(args...)
	cmd.Stdin = strings.NewReader(stdin)
	cmd.Stdout = stdout
	cmd.Stderr = stderr
	err := cmd.Run()
	if cmd.ProcessState == nil {
		s.tb.Fatal(err)
	}
	if !cmd.ProcessState.Exited() {
		s.tb.Errorf("marceau crashed, or ran for over %v: %v", timeLimit, err)
	}
	CheckNoCrash(s.tb, stderr.String())
	return Status(cmd.ProcessState)
}

// CheckNoCrash fails the test if what marceau printed shows a Go panic or a data race.
func CheckNoCrash(tb testing.TB, printed string) {
	tb.Helper()
	if at := regexp.MustCompile(
		`(?m)^goroutine \d+ |runtime error:|WARNING: DATA RACE|a bug in marceau`).FindStringIndex(printed); at != nil {
		tb.Errorf("Go's own failure reached the user:\n%.4000s", printed[max(0, at[0]-500):])
	}
}

// Status is a process's exit status as sh shows it, with 128 added to a fatal signal.
func Status(state *os.ProcessState) int {
	if wait := state.Sys().(syscall.WaitStatus); wait.Signaled() {
		return 128 + int(wait.Signal())
	}
	return state.ExitCode()
}
