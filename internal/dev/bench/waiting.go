package main

import (
	"bytes"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"time"

	"github.com/creack/pty"
)

// terminal is marceau at its prompt, on a pseudo-terminal.
type terminal struct {
	process *exec.Cmd
	pty     *os.File
}

// promptSign is sent just before each prompt: it asks for pastes to be bracketed.
const promptSign = "\x1b[?2004h"

// openTerminal starts a shell whose home is the data folder.
func (b *bench) openTerminal() (*terminal, error) {
	process := exec.Command(b.marceau)
	process.Dir, process.Env = b.dir, []string{"HOME=" + b.dir, "TERM=xterm", "PATH=" + os.Getenv("PATH")}
	master, err := pty.StartWithSize(process, &pty.Winsize{Cols: 80, Rows: 24})
	return &terminal{process, master}, err
}

// toPrompt types keys, and waits for the next prompt.
func (t *terminal) toPrompt(keys string) error {
	if _, err := t.pty.WriteString(keys); err != nil {
		return err
	}
	stuck := time.AfterFunc(time.Minute, func() { _ = t.process.Process.Kill() })
	defer stuck.Stop()
	for received, chunk := []byte{}, make([]byte, 32<<10); ; {
		n, err := t.pty.Read(chunk)
		if err != nil {
			return fmt.Errorf("no prompt came: %w", err)
		}
		received = append(received, chunk[:n]...)
		if _, after, _ := bytes.Cut(received, []byte(promptSign)); bytes.Contains(after, []byte("$")) {
			return nil
		}
	}
}

func (t *terminal) close() {
	_ = t.process.Process.Kill()
	_, _ = t.process.Wait(), t.pty.Close()
}

// longHistory gives the default workspace 100,000 entries, and a saved pipeline.
func (b *bench) longHistory() error {
	const folder = ".local/share/marceau/workspace/default"
	if err := os.MkdirAll(filepath.Join(b.dir, folder), 0o700); err != nil {
		return err
	}
	err := lines(folder+"/history", "marceau history 1\n", 100_000, func(i int, r *rand.Rand) string {
		return fmt.Sprintf(`"gen %d | select (x: x %% %d == 0) | red +"`, i, r.IntN(100))
	})(b.dir)
	if err != nil {
		return err
	}
	t, err := b.openTerminal()
	if err != nil {
		return err
	}
	defer t.close()
	return errors.Join(t.toPrompt(""), t.toPrompt("evens = (| select (x: x % 2 == 0) |)\r"))
}

func (b *bench) firstPrompt() (time.Duration, error) {
	start := time.Now()
	t, err := b.openTerminal()
	if err != nil {
		return 0, err
	}
	defer t.close()
	err = t.toPrompt("")
	return time.Since(start), err
}

// afterKeys times what some keys take to bring the next prompt, once a command has run for a while.
func (b *bench) afterKeys(command, keys string) (time.Duration, error) {
	t, err := b.openTerminal()
	if err != nil {
		return 0, err
	}
	defer t.close()
	if err := t.toPrompt(""); err != nil {
		return 0, err
	}
	if command != "" {
		if _, err := t.pty.WriteString(command + "\r"); err != nil {
			return 0, err
		}
		time.Sleep(500 * time.Millisecond)
	}
	start := time.Now()
	err = t.toPrompt(keys)
	return time.Since(start), err
}

// endless are commands that only Ctrl-C ends, each busy in another part of the shell.
var endless = []string{
	"gen | select (x: x < 0)",
	"(sum(i * i % 7 for i in range(10**15)))",
	"(len(str(7 ** 20000000)))",
	"import re; (re.match(r'(a+)+\\1$', 'a' * 99 + '!'))",
	"gen | (x: -x) | sort",
	"sleep 100",
}

// waiting measures how long a person waits for the shell.
func (b *bench) waiting() {
	t := table{section: "Waiting", headings: []string{"Wait", "Median", "Longest"}}
	if !b.wants(t.section, "") {
		return
	}
	if err := b.longHistory(); err != nil {
		b.fail(t.section, err)
		return
	}
	b.waits(&t, "`marceau -c '(1)'`", 201, func() (time.Duration, error) {
		r, err := b.once(b.marceau, "-c", "(1)")
		return r.elapsed, err
	})
	b.waits(&t, "The first prompt, with 100,000 entries of history", 51, b.firstPrompt)
	b.waits(&t, "Pasting and running 10,000 characters", 11, func() (time.Duration, error) {
		return b.afterKeys("", fmt.Sprintf("\x1b[200~(len([%s]))\x1b[201~\r", bytes.Repeat([]byte("123, "), 2000)))
	})
	for _, command := range endless {
		b.waits(&t, "Ctrl-C in `"+command+"`", 5, func() (time.Duration, error) { return b.afterKeys(command, "\x03") })
	}
}

// waits adds a row with the median and the longest of several measurements.
func (b *bench) waits(t *table, name string, runs int, measure func() (time.Duration, error)) {
	times := make([]time.Duration, runs)
	for i := range times {
		var err error
		times[i], err = measure()
		if err != nil {
			b.fail(name, err)
			return
		}
	}
	slices.Sort(times)
	t.row(name, milliseconds(times[runs/2]), milliseconds(times[runs-1]))
}

func milliseconds(d time.Duration) string { return fmt.Sprintf("%.1f ms", d.Seconds()*1000) }
