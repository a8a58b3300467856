// Package prompt is the shell's prompt. It reads entries with package line, and
// runs them in a session with its history and startup file.
package prompt

import (
	"context"
	"errors"
	"io"
	"os"
	"strings"
	"syscall"
	"time"

	"golang.org/x/term"

	"marceau/internal/front/line"
	"marceau/internal/pipeline/op"
	"marceau/internal/session"
	external "marceau/internal/stage/editor"
	"marceau/internal/state/job"
	"marceau/internal/stream/diag"
	"marceau/internal/syntax"
	"marceau/internal/sys/account"
	"marceau/internal/sys/process"
	"marceau/internal/types/history"
	"marceau/internal/value"
)

// Config is how a prompt is set up.
type Config struct {
	// Unless both Keyboard and Screen are terminals, the prompt is a plain one.
	Keyboard, Screen *os.File
	// NoStartup skips the startup file.
	NoStartup bool
}

// editor is the state of the prompt between entries.
type editor struct {
	config  Config
	session *session.Session
	reader  line.Reader
	places  account.Places
	history *history.History
	startup startup
	// status is that of the last entry.
	status int
	// commands says of the names typed in this entry whether they can be run.
	commands map[string]bool
	// recallFailure is why the entry just read, such as !N, could not be expanded.
	recallFailure error
	// warned is set while the last thing done was a try to leave, which jobs prevented.
	warned bool
}

// Run prompts until the user leaves, and gives the exit status.
func Run(s *session.Session, config Config) (status int, err error) {
	s.ListenForSignals()
	e := newEditor(s, config)
	if e.isDumb() {
		e.reader, err = line.NewPlain(config.Keyboard, config.Screen, e)
	} else {
		e.reader, err = line.NewEditor(config.Keyboard, config.Screen, e)
	}
	if err != nil {
		return session.StatusFailure, err
	}
	defer e.reader.Close()
	for e.step() {
	}
	return e.status, nil
}

func newEditor(s *session.Session, config Config) *editor {
	e := &editor{config: config, session: s}
	e.places = account.FindPlaces(e.text("HOME"), s.Environ().Get)
	return e
}

func (e *editor) isDumb() bool {
	return e.session.Environ().Get("TERM") == "dumb" || !term.IsTerminal(int(e.config.Screen.Fd())) ||
		!term.IsTerminal(int(e.config.Keyboard.Fd()))
}

// step reads and runs one entry, and says whether to go on.
func (e *editor) step() bool {
	draft := e.prepare()
	prompt := e.prompt()
	e.reader.FreshRow()
	e.session.AnnounceJobs()
	entry, err := e.reader.Read(prompt, draft)
	if ended, ok := errors.AsType[line.Signalled](err); ok {
		if e.session.Ignores(ended.Signal) {
			return true
		}
		e.status = 128 + int(ended.Signal.(syscall.Signal))
	}
	switch {
	case errors.Is(err, io.EOF):
		return !e.mayLeave()
	case errors.Is(err, line.ErrWantsEditor):
		e.openEditor(entry)
		return !e.session.IsEnding()
	case err != nil:
		return errors.Is(err, line.ErrDiscarded)
	case e.recallFailure != nil:
		e.report(e.recallFailure)
		e.status = session.StatusFailure
		return true
	case strings.TrimSpace(entry) == "":
		return true
	}
	e.report(e.history.Add(entry))
	e.loadStartup()
	if e.run(entry) {
		return !e.session.IsEnding() && !e.mayLeave()
	}
	e.warned = false
	return true
}

// run runs an entry, and says whether it asks for the shell to end.
func (e *editor) run(entry string) (exit bool) {
	notes := e.assignmentNotes(entry)
	start := time.Now()
	e.status, exit = e.session.Interact(source(entry))
	e.look(func(*value.Thread) { e.shared().Elapsed = time.Since(start) })
	e.showNotes(notes)
	return exit
}

// mayLeave warns of the jobs that leaving would end, unless it has just done so.
func (e *editor) mayLeave() bool {
	atRisk := job.Of(e.session).AtRisk()
	if len(atRisk) == 0 || e.warned {
		return true
	}
	e.warned = true
	e.forgetExec()
	for _, text := range atRisk {
		op.Warn(e.session, "%s", text)
	}
	op.Warn(e.session, "Leaving would end these jobs. Use fg or disown, or leave again to end them.")
	return false
}

// forgetExec is for when the shell goes on after an exec.
func (e *editor) forgetExec() {
	e.look(func(*value.Thread) { op.Service[process.Succession](e.session.Services()).Next = nil })
}

// openEditor lets the user edit an entry, which comes back as it was if the editor gives up.
func (e *editor) openEditor(entry string) {
	e.session.Foreground("edit", func(t *value.Thread) (int, error) {
		edited, status, err := external.Text(t, e.session, entry)
		if status != 0 || err != nil {
			edited = entry
		}
		e.shared().Draft = edited
		return status, err
	})
}

// shared belongs to whoever holds the lock.
func (e *editor) shared() *history.Prompt { return op.Service[history.Prompt](e.session.Services()) }

// prepare follows the session into its workspace, and gives the text that the entry starts with.
func (e *editor) prepare() (draft string) {
	e.loadStartup()
	if path := e.places.History(e.text("WORKSPACE")); e.history == nil || e.history.Path() != path {
		e.history = history.Open(path)
	}
	e.commands = map[string]bool{}
	e.look(func(*value.Thread) {
		shared := e.shared()
		draft = shared.Draft
		shared.Draft, shared.History = "", e.history
	})
	return draft
}

func source(entry string) *syntax.Source {
	return &syntax.Source{Name: "<prompt>", Text: entry + "\n", Typed: true}
}

// look runs work that is quick and should not fail, holding the session's lock.
func (e *editor) look(work func(t *value.Thread)) {
	e.report(e.session.Do(context.Background(), nil, func(t *value.Thread) error {
		work(t)
		return nil
	}))
}

// text gives a variable that holds a string, or "".
func (e *editor) text(variable string) (text string) {
	e.look(func(*value.Thread) {
		v, _ := e.session.Variable(variable)
		text, _ = v.(string)
	})
	return text
}

// report shows a failure, unless it is nil.
func (e *editor) report(err error) {
	if err != nil {
		e.session.Report(diag.Locate(err, syntax.Span{}, ""))
	}
}
