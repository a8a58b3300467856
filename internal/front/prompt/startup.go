package prompt

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"

	"marceau/internal/pipeline/op"
	"marceau/internal/session"
	"marceau/internal/syntax"
	"marceau/internal/value"
)

// startup is what came of reading the startup file the last time.
type startup struct{ path, text, failure string }

// loadStartup runs the workspace's startup file, unless it is as it was when it last ran.
// Whatever goes wrong in it, exit included, the shell goes on.
func (e *editor) loadStartup() {
	if !e.config.NoStartup {
		e.runStartup(func(source *syntax.Source) { e.session.Interact(source) })
	}
}

// RunStartup runs the startup file in a session that will have no prompt.
func RunStartup(ctx context.Context, s *session.Session) {
	newEditor(s, Config{}).runStartup(func(source *syntax.Source) { s.RunScript(ctx, source) })
}

func (e *editor) runStartup(run func(*syntax.Source)) {
	path := e.places.Startup(e.text("WORKSPACE"))
	text, err := os.ReadFile(path)
	read := startup{path: path, text: string(text), failure: fmt.Sprint(err)}
	if read == e.startup {
		return
	}
	e.startup = read
	if err == nil {
		e.markStartup(true)
		run(&syntax.Source{Name: path, Path: path, Text: read.text})
		e.markStartup(false)
		e.forgetExec()
	} else if !errors.Is(err, fs.ErrNotExist) {
		e.report(fmt.Errorf("cannot read the startup file: %w", err))
	}
}

func (e *editor) markStartup(running bool) {
	e.look(func(*value.Thread) { op.Service[op.Startup](e.session.Services()).Running = running })
}
