package job_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"
	"time"

	"golang.org/x/sys/unix"

	"marceau/internal/dev/e2e"
	"marceau/internal/dev/screen"
)

func TestMain(m *testing.M) { e2e.Main(m) }

var (
	ctrlC = screen.Ctrl('c')
	ctrlD = screen.Ctrl('d')
	ctrlZ = screen.Ctrl('z')
)

// terminal is a shell on a screen.
type terminal struct {
	*screen.Screen
	t   *testing.T
	box *e2e.Sandbox
}

// open starts a prompt, or with arguments a script.
func open(t *testing.T, args ...string) terminal {
	t.Helper()
	t.Parallel()
	box := e2e.New(t)
	box.WriteFile("../home/.config/marceau/workspace/default/startup.marcel", "PROMPT = '$ '\n")
	s := terminal{screen.Start(t, box, args...), t, box}
	if len(args) == 0 {
		s.WaitPrompt()
	}
	return s
}

func need(t *testing.T, program string) {
	t.Helper()
	if _, err := exec.LookPath(program); err != nil {
		t.Skip(program, "is not installed")
	}
}

// start enters a command, and waits for a row that shows it to be running.
func (s terminal) start(command, row string) {
	s.t.Helper()
	s.WaitPrompt()
	s.Type(command, screen.Enter)
	s.WaitRow(row)
}

// see waits for a row to match a pattern.
func (s terminal) see(pattern string) {
	s.t.Helper()
	s.Wait("a row like "+pattern, func(v screen.View) bool {
		return regexp.MustCompile(`(?m)^` + pattern + `$`).MatchString(v.Text())
	})
}

// until waits for something that the screen does not show.
func (s terminal) until(what string, holds func() bool) {
	s.t.Helper()
	for deadline := time.Now().Add(30 * time.Second); !holds(); time.Sleep(2 * time.Millisecond) {
		if time.Now().After(deadline) {
			s.t.Fatalf("waited in vain for %s\n%v", what, s.View())
		}
	}
}

// pid waits for the process id that a program writes to a file.
func (s terminal) pid(file string) (pid int) {
	s.t.Helper()
	s.until("a process id in "+file, func() bool {
		text, _ := os.ReadFile(filepath.Join(s.box.Dir, file))
		pid, _ = strconv.Atoi(strings.TrimSpace(string(text)))
		return pid != 0
	})
	return pid
}

// waitState waits for ps to show a process in one of some states. One that is gone counts as Z.
func (s terminal) waitState(pid int, states string) {
	s.t.Helper()
	need(s.t, "ps")
	s.until("a process in a state of "+states, func() bool {
		shown, _ := exec.Command("ps", "-o", "stat=", "-p", strconv.Itoa(pid)).Output()
		return strings.Contains(states, (strings.TrimSpace(string(shown)) + "Z")[:1])
	})
}

// waitReading waits for the programs that have the terminal to be idle, since less
// overlooks a signal that comes just before it reads a key.
func (s terminal) waitReading() {
	s.t.Helper()
	s.until("the programs to be idle", func() bool {
		shown, _ := exec.Command("ps", "-A", "-o", "pgid=,stat=").Output()
		return !regexp.MustCompile(`(?m)^ *` + strconv.Itoa(s.holder()) + ` +R`).Match(shown)
	})
}

// holder is the process group that has the terminal.
func (s terminal) holder() (group int) {
	if raw, err := s.PTY.SyscallConn(); err == nil {
		_ = raw.Control(func(fd uintptr) { group, _ = unix.IoctlGetInt(int(fd), unix.TIOCGPGRP) })
	}
	return group
}

// checkSane checks that programs find the terminal echoing and editing lines.
func (s terminal) checkSane() {
	s.t.Helper()
	s.Run(`stty -a | (line: line.split()) | expand | select (w: w in ('echo', 'icanon')) | red count`)
	s.WaitRows("2", "$")
	if s.View().Alternate {
		s.t.Error("the alternate screen is still showing")
	}
}
