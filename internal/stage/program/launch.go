package program

import (
	"context"
	"errors"
	"io"
	"os"
	"time"

	"golang.org/x/term"

	"marceau/internal/stage/outfile"
	"marceau/internal/stream"
	"marceau/internal/stream/diag"
	"marceau/internal/sys/process"
)

// launcher connects and starts the programs of a chain.
type launcher struct {
	*chain
	// theirs holds the files that are closed once the programs have their copies.
	theirs []*os.File
	// links has our copy of the reading end of each pipe between two programs.
	links []*os.File
}

func (ch *chain) launch() error {
	t := ch.head.Thread
	if err := t.Check(); err != nil {
		return err
	}
	ch.launched = true
	ch.life, ch.abort = context.WithCancel(t.Context())
	l := &launcher{chain: ch}
	err := l.startAll()
	closeAll(l.theirs)
	if err != nil {
		ch.abort()
		ch.endAll()
		closeAll(l.links)
		t.Wait(ch.await)
		return err
	}
	for i, link := range l.links {
		ch.helpers.Go(func() {
			<-ch.children[i+1].Done()
			ch.children[i].CutOff(link)
			_ = link.Close()
		})
	}
	ch.disarm = context.AfterFunc(ch.life, func() {
		ch.endAll()
		// A process that left the group may still hold the pipes.
		_ = ch.output.SetReadDeadline(time.Now())
		if ch.input != nil {
			ch.input.abandon()
		}
	})
	return nil
}

func closeAll(files []*os.File) {
	for _, file := range files {
		_ = file.Close()
	}
}

func (l *launcher) startAll() error {
	if err := l.connect(); err != nil {
		return err
	}
	l.head.Shell.Output().Drain()
	family := process.FamilyOf(l.life)
	for _, m := range l.members {
		m.notePaths()
	}
	lasting := l.lasts()
	for _, m := range l.members {
		m.spec.Release, m.spec.Lasting = l.release, lasting
		child, err := family.Start(m.spec)
		if err != nil {
			return errCannotRun(m.call, m.spec, err)
		}
		l.children = append(l.children, child)
	}
	return nil
}

// connect gives each program its three files.
func (l *launcher) connect() error {
	stdin, err := l.firstInput()
	if err != nil {
		return err
	}
	for i, m := range l.members {
		m.spec.Stdin = stdin
		if i == len(l.members)-1 {
			m.spec.Stdout, err = l.lastOutput()
		} else {
			stdin, m.spec.Stdout, err = l.pipeFromProgram()
			if err == nil {
				l.links = append(l.links, stdin)
			}
		}
		if err == nil {
			m.spec.Stderr, err = l.errorOutput(m)
		}
		if err != nil {
			return err
		}
		m.spec.WantsTerminal = m.interactive || l.standsAtTerminal(m)
	}
	return nil
}

// standsAtTerminal says whether a program is at an end of a command that has the
// terminal to itself. If the shell is part of a pipe, a pager may be using it.
func (l *launcher) standsAtTerminal(m *member) bool {
	stdin, _ := m.call.Shell.Stdin().(*os.File)
	alone := m.call.Shell.Output().IsTerminal() && (isTerminal(stdin) || isTerminal(m.spec.Stdin))
	return alone && m.call.InCommand && (isTerminal(m.spec.Stdin) || isTerminal(m.spec.Stdout))
}

func isTerminal(file *os.File) bool { return term.IsTerminal(int(file.Fd())) }

func (l *launcher) pipeFromProgram() (reader, writer *os.File, err error) {
	reader, writer, err = os.Pipe()
	if err == nil {
		l.theirs = append(l.theirs, writer)
	}
	return reader, writer, err
}

func (l *launcher) open(path string, flag int) (*os.File, error) {
	file, err := os.OpenFile(path, flag, 0o666)
	if err == nil {
		l.theirs = append(l.theirs, file)
	}
	return file, err
}

func (l *launcher) firstInput() (*os.File, error) {
	c := l.head
	if written := c.Syntax.Stdin; written != nil {
		name := l.members[0].stdin
		outfile.NotePath(c.Command, c.Thread.Path(name))
		file, err := l.open(c.Thread.Path(name), os.O_RDONLY)
		if err != nil {
			return nil, diag.At(written, "cannot read %s: %w", name, errors.Unwrap(err))
		}
		return file, nil
	}
	if !c.First {
		reader, writer, err := os.Pipe()
		if err == nil {
			l.theirs, l.input = append(l.theirs, reader), newFeeder(writer)
		}
		return reader, err
	}
	if c.InCommand {
		return c.Shell.StdinFile()
	}
	// A program run for each row must not swallow the input that the rows come from.
	if file, ok := c.Shell.Stdin().(*os.File); ok && isTerminal(file) {
		return file, nil
	}
	return l.open(os.DevNull, os.O_RDONLY)
}

// printsDirectly says whether the output goes to the shell's own, as bytes.
func (ch *chain) printsDirectly() bool {
	after := ch.tail.After
	return ch.fileName == "" &&
		(ch.members[len(ch.members)-1].interactive || after != nil && after.Op == after.Shell.Operators().Print)
}

// emitsRows says whether the output goes on as rows, as it does after a redirection
// that does not end the command.
func (ch *chain) emitsRows() bool { return !ch.printsDirectly() && !ch.tail.Last }

func (l *launcher) lastOutput() (direct *os.File, err error) {
	if l.printsDirectly() {
		direct = l.tail.Shell.Output().File()
	} else if l.fileName != "" {
		l.file, err = outfile.Open(l.tail, l.fileName, l.tail.Syntax.Append)
		if err != nil {
			return nil, diag.Locate(err, l.tail.Syntax.Span, l.tail.Name())
		}
		if !l.emitsRows() && !l.file.MayBlock {
			direct = l.file.OSFile()
		}
	}
	if direct == nil {
		l.output, direct, err = l.pipeFromProgram()
	}
	return direct, err
}

func (l *launcher) errorOutput(m *member) (file *os.File, err error) {
	for _, r := range m.stderr {
		flag := os.O_WRONLY | os.O_CREATE | os.O_APPEND
		if !r.Append {
			flag |= os.O_TRUNC
		}
		path := m.call.Thread.Path(r.name)
		switch {
		case r.name == "" || isFileAt(m.spec.Stdout, path) ||
			path == m.call.Thread.Path(l.fileName) && m.call.After == l.tail:
			file = m.spec.Stdout
		case path == "/dev/stderr":
			file = nil
		default:
			file, err = l.open(path, flag)
			if err != nil {
				return nil, diag.At(r, "cannot write %s: %w", r.name, errors.Unwrap(err))
			}
		}
	}
	if file != nil {
		return file, nil
	}
	return l.shellStderr(m.call.Shell.Stderr())
}

func isFileAt(file *os.File, path string) bool {
	opened, _ := file.Stat()
	named, _ := os.Stat(path)
	return os.SameFile(opened, named)
}

func (l *launcher) shellStderr(stderr io.Writer) (*os.File, error) {
	if file := stream.FileBehind(stderr); file != nil {
		return file, nil
	}
	reader, writer, err := l.pipeFromProgram()
	if err != nil {
		return nil, err
	}
	l.helpers.Go(func() {
		defer reader.Close()
		defer context.AfterFunc(l.life, func() { _ = reader.Close() })()
		_, _ = io.Copy(stderr, reader)
	})
	return writer, nil
}
