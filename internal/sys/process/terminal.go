package process

import (
	"os"
	"runtime"
	"sync"
	"syscall"

	"golang.org/x/sys/unix"
	"golang.org/x/term"
)

// Terminal is the controlling terminal, opened on first use. Without one, its
// methods do nothing.
type Terminal struct {
	open sync.Once
	tty  *os.File
}

// HeedTerminalSignals is for main. tmux starts us with these signals ignored, and a
// program that inherited that would fail for want of the terminal instead of asking for it.
func HeedTerminalSignals() {
	setDefault(syscall.SIGTTIN)
	setDefault(syscall.SIGTTOU)
}

// Modes is a terminal's settings, such as whether it echoes.
type Modes = term.State

func (t *Terminal) file() *os.File {
	t.open.Do(func() { t.tty, _ = os.OpenFile("/dev/tty", os.O_RDWR, 0) })
	return t.tty
}

func (t *Terminal) fd() int { return int(t.file().Fd()) }

func (t *Terminal) close() error {
	t.open.Do(func() {})
	if t.tty == nil {
		return nil
	}
	return t.tty.Close()
}

// isOurs says whether our process group is the foreground.
func (t *Terminal) isOurs() bool {
	group, err := unix.IoctlGetInt(t.fd(), unix.TIOCGPGRP)
	return err == nil && group == syscall.Getpgrp()
}

func (t *Terminal) giveTo(group int) {
	// From the background this would stop us with SIGTTOU. Ignoring the signal
	// would be inherited by children, so it is blocked, on this thread alone.
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	defer blockSignal(syscall.SIGTTOU)()
	_ = unix.IoctlSetPointerInt(t.fd(), unix.TIOCSPGRP, group)
}

// Modes gives the present modes, or nil.
func (t *Terminal) Modes() *Modes {
	modes, _ := term.GetState(t.fd())
	return modes
}

// SetModes sets what Modes gave.
func (t *Terminal) SetModes(modes *Modes) {
	if modes != nil && t.isOurs() {
		_ = term.Restore(t.fd(), modes)
	}
}

// resetScreen undoes what full-screen programs turn on. Leaving the alternate
// screen moves the cursor to where it was saved, so it is entered first.
const resetScreen = "\x1b[?1049h\x1b[?1049l" +
	"\x1b[m\x1b[?25h" + // plain text, and a cursor
	"\x1b[?1l\x1b>" + // ordinary arrow keys and keypad
	"\x1b[?1000l\x1b[?1002l\x1b[?1003l\x1b[?1004l\x1b[?1006l\x1b[?2004l" // no mouse, focus or paste reports

// Repair tidies up after a program that was killed. Only one that changed the modes
// from these is likely to have changed the screen.
func (t *Terminal) Repair(modes *Modes) {
	if now := t.Modes(); now != nil && modes != nil && *now != *modes && t.isOurs() {
		t.SetModes(modes)
		_, _ = t.file().WriteString(resetScreen)
	}
}
