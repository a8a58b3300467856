// Package screen drives the real marceau binary through a pseudo-terminal, and
// shows a test what a person would see. A test acts and then waits for the screen
// to be right; it never sleeps.
package screen

import (
	"io"
	"os"
	"os/exec"
	"strings"
	"sync"
	"testing"

	"github.com/charmbracelet/x/vt"
	"github.com/creack/pty"

	"marceau/internal/dev/e2e"
)

// What a terminal sends for keys.
const (
	Enter     = "\r"
	AltEnter  = "\x1b\r"
	Tab       = "\t"
	ShiftTab  = "\x1b[Z"
	Backspace = "\x7f"
	Delete    = "\x1b[3~"
	Escape    = "\x1b"
	Up        = "\x1b[A"
	Down      = "\x1b[B"
	Right     = "\x1b[C"
	Left      = "\x1b[D"
	Home      = "\x1b[1~"
	End       = "\x1b[4~"
)

// Ctrl gives what a terminal sends for Ctrl and a letter.
func Ctrl(letter byte) string { return string(rune(letter & 0x1f)) }

// The size of a new screen.
const (
	Width  = 80
	Height = 24
)

// Screen is a terminal with a program running on it.
type Screen struct {
	// Process is the program, which leads the terminal's session.
	Process *os.Process
	// PTY is the terminal's end of the pseudo-terminal.
	PTY *os.File

	tb      testing.TB
	command *exec.Cmd
	changed chan struct{}
	exited  chan struct{}

	mutex    sync.Mutex
	emulator *vt.Emulator
	received strings.Builder
}

// Start runs marceau on a new screen. TERM is xterm-256color unless the sandbox sets it.
func Start(tb testing.TB, box *e2e.Sandbox, args ...string) *Screen {
	tb.Helper()
	return StartCommand(tb, box.Command(args...))
}

// StartCommand is Start for a command that a test has prepared. Those of its
// standard files that are nil become the terminal; its input must be one of them.
func StartCommand(tb testing.TB, command *exec.Cmd) *Screen {
	tb.Helper()
	command.Env = append([]string{"TERM=xterm-256color"}, command.Env...)
	master, err := pty.StartWithSize(command, &pty.Winsize{Cols: Width, Rows: Height})
	if err != nil {
		tb.Fatal(err)
	}
	s := &Screen{
		Process: command.Process, PTY: master, tb: tb, command: command,
		changed: make(chan struct{}, 1), exited: make(chan struct{}), emulator: vt.NewEmulator(Width, Height),
	}
	go s.display()
	go s.answerQueries()
	go func() {
		_ = command.Wait() // ExitStatus tells how it went.
		close(s.exited)
	}()
	tb.Cleanup(s.close)
	return s
}

func (s *Screen) display() {
	for chunk := make([]byte, 32<<10); ; {
		n, err := s.PTY.Read(chunk)
		s.mutex.Lock()
		s.received.Write(chunk[:n])
		_, _ = s.emulator.Write(chunk[:n])
		s.mutex.Unlock()
		select {
		case s.changed <- struct{}{}:
		default:
		}
		if err != nil {
			_ = s.emulator.InputPipe().(io.Closer).Close()
			return
		}
	}
}

// answerQueries passes on the emulator's replies, such as where the cursor is.
// The emulator blocks unless they are read, even once nobody is listening.
func (s *Screen) answerQueries() {
	_, _ = io.Copy(s.PTY, s.emulator)
	_, _ = io.Copy(io.Discard, s.emulator)
}

func (s *Screen) close() {
	_ = s.Process.Kill()
	<-s.exited
	_ = s.PTY.Close()
	e2e.CheckNoCrash(s.tb, s.Received())
}

// Type sends keys.
func (s *Screen) Type(keys ...string) {
	s.tb.Helper()
	if _, err := s.PTY.WriteString(strings.Join(keys, "")); err != nil {
		s.tb.Fatal(err)
	}
}

// Paste sends text as a terminal does that has been asked to bracket pastes.
func (s *Screen) Paste(text string) {
	s.tb.Helper()
	s.Type("\x1b[200~", strings.ReplaceAll(text, "\n", "\r"), "\x1b[201~")
}

// Resize changes the size of the terminal, which does not rewrap its lines.
func (s *Screen) Resize(width, height int) {
	s.tb.Helper()
	s.mutex.Lock()
	s.emulator.Resize(width, height)
	s.mutex.Unlock()
	if err := pty.Setsize(s.PTY, &pty.Winsize{Cols: uint16(width), Rows: uint16(height)}); err != nil {
		s.tb.Fatal(err)
	}
}

// Received is every byte that the terminal has been sent.
func (s *Screen) Received() string {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	return s.received.String()
}
