package job

import (
	"io"
	"io/fs"
	"os"
	"strings"
	"sync"
	"time"

	"golang.org/x/sys/unix"
	"golang.org/x/term"

	"marceau/internal/pipeline/op"
)

const (
	silence  = time.Second
	interval = 100 * time.Millisecond
	erase    = "\r\x1b[K"
)

// ProgressLine is a session's progress line. A nil Line shows nothing.
type ProgressLine struct {
	terminal *os.File

	mutex      sync.Mutex
	shown      bool
	lastOutput time.Time
	// midRow is set while the last output has not ended its row, as a question does not.
	midRow bool
}

// NewProgressLine gives nil unless stderr is a terminal that can erase.
func NewProgressLine(stderr io.Writer, terminalType string) *ProgressLine {
	file, ok := stderr.(*os.File)
	if !ok || terminalType == "dumb" || !term.IsTerminal(int(file.Fd())) {
		return nil
	}
	return &ProgressLine{terminal: file}
}

// Watch shows a command's progress until stop is called. Free says whether the
// command is in the foreground with no program that might use the terminal.
func (l *ProgressLine) Watch(progress *op.Progress, free func() bool) (stop func()) {
	if l == nil {
		return func() {}
	}
	progress.Watched = true
	began, stopped, drew := time.Now(), false, false
	var timer *time.Timer
	l.mutex.Lock()
	defer l.mutex.Unlock()
	l.midRow = false
	timer = time.AfterFunc(silence, func() {
		l.mutex.Lock()
		defer l.mutex.Unlock()
		if !stopped {
			drew = free() && l.draw(progress, time.Since(began)) || drew
			timer.Reset(interval)
		}
	})
	return func() {
		l.mutex.Lock()
		defer l.mutex.Unlock()
		stopped = true
		timer.Stop()
		if drew {
			l.clear()
		}
	}
}

func (l *ProgressLine) draw(progress *op.Progress, elapsed time.Duration) bool {
	now := reading{progress.Rows.Load(), progress.Done.Load(), progress.Total.Load(), elapsed}
	if now.rows == 0 && now.total == 0 || l.midRow || time.Since(l.lastOutput) < silence || l.inOtherHands() {
		return false
	}
	width, _, _ := term.GetSize(int(l.terminal.Fd()))
	text := "\r" + now.text(width) + "\x1b[K\r"
	if !l.shown { // A row of spaces wraps only if something stands before it, which is thus kept.
		text = strings.Repeat(" ", width) + text
	}
	_, _ = io.WriteString(l.terminal, text)
	l.shown = true
	return true
}

// inOtherHands notices that the whole shell is in the background, or that a pager
// shares its process group.
func (l *ProgressLine) inOtherHands() bool {
	fd := int(l.terminal.Fd())
	if group, err := unix.IoctlGetInt(fd, unix.TIOCGPGRP); err == nil && group != unix.Getpgrp() {
		return true
	}
	modes, err := unix.IoctlGetTermios(fd, getModes)
	return err != nil || modes.Lflag&unix.ICANON == 0
}

func (l *ProgressLine) clear() {
	if l.shown {
		_, _ = io.WriteString(l.terminal, erase)
		l.shown = false
	}
}

// MakeWay clears the line for something that will not write through Guard.
func (l *ProgressLine) MakeWay() {
	if l != nil {
		l.mutex.Lock()
		defer l.mutex.Unlock()
		l.clear()
		l.lastOutput = time.Now()
	}
}

// Guard gives a writer that clears the line first, if what is written to target
// may reach the terminal. The writer has a File method that gives target.
func (l *ProgressLine) Guard(target io.Writer) io.Writer {
	file, ok := target.(*os.File)
	if l == nil || !ok {
		return target
	}
	if info, err := file.Stat(); err == nil && info.Mode()&fs.ModeNamedPipe == 0 && !term.IsTerminal(int(file.Fd())) {
		return target
	}
	return guarded{l, file}
}

type guarded struct {
	line *ProgressLine
	file *os.File
}

func (g guarded) File() *os.File { return g.file }

func (g guarded) Write(text []byte) (int, error) {
	l := g.line
	l.mutex.Lock()
	defer l.mutex.Unlock()
	l.clear()
	n, err := g.file.Write(text)
	if n > 0 {
		l.lastOutput, l.midRow = time.Now(), text[n-1] != '\n'
	}
	return n, err
}
