package program

import (
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"syscall"

	"marceau/internal/pipeline/op"
	"marceau/internal/stage/outfile"
	"marceau/internal/stage/walk"
	"marceau/internal/stream/diag"
	"marceau/internal/syntax"
	"marceau/internal/sys/process"
	"marceau/internal/value"
)

// Invocation is what a stage asks to run.
type Invocation struct {
	// Args begins with the program's name.
	Args []string
	// Settings are NAME=value, for variables that the environment lacks.
	Settings []string
	// Interactive gives the program the terminal and the shell's output, wherever it stands.
	Interactive bool
}

// member is one program of a chain.
type member struct {
	call        *op.Call
	spec        process.Spec
	interactive bool
	stderr      []redirection
	// stdin is the name after <, if there is one.
	stdin string
}

// redirection is 2> or 2>>, or with no name 2>&1.
type redirection struct {
	syntax.StderrRedirect
	name string
}

// Exists says whether a stage's name should be taken for a program. A path or a
// name yet to be expanded always is, so that starting it can say what is wrong.
func Exists(shell op.Shell, name string) bool {
	if strings.ContainsAny(name, "/$`") || IsBashFunction(shell, name) {
		return true
	}
	_, err := process.Find(name, shell.Environ().Get("PATH"), shell.Dir())
	return err == nil
}

// prepare works out all that it can without changing anything.
func prepare(c *op.Call, invocation Invocation) (*member, error) {
	environ, err := environment(c, invocation.Settings)
	if err != nil {
		return nil, err
	}
	spec := process.Spec{Args: invocation.Args, Env: environ.Entries(), Dir: c.Shell.Dir()}
	spec.Path, err = process.Find(spec.Args[0], environ.Get("PATH"), spec.Dir)
	if err != nil {
		return nil, errCannotRun(c, spec, err)
	}
	if i := slices.IndexFunc(spec.Args, hasZeroByte); i >= 0 {
		return nil, fmt.Errorf("argument %d holds a zero byte, which a program cannot be given", i)
	}
	if i := slices.IndexFunc(spec.Env, hasZeroByte); i >= 0 {
		name, _, _ := strings.Cut(spec.Env[i], "=")
		return nil, fmt.Errorf("the environment variable %s holds a zero byte, which a program cannot be given", name)
	}
	m := &member{call: c, spec: spec, interactive: invocation.Interactive}
	if err := m.addRedirections(c); err != nil || c.After == nil || c.After.Syntax.Form != syntax.Shorthand {
		return m, err
	}
	return m, m.addRedirections(c.After)
}

func hasZeroByte(text string) bool { return strings.Contains(text, "\x00") }

func environment(c *op.Call, settings []string) (*process.Environ, error) {
	environ := process.NewEnviron(append(settings, c.Shell.Environ().Entries()...))
	environ.Set("PWD", c.Shell.Dir())
	for _, setting := range c.Syntax.Env {
		expanded, err := expandWord(c, setting.Value)
		if err != nil {
			return nil, err
		}
		environ.Set(setting.Name, expanded.text)
	}
	return environ, nil
}

func (m *member) addRedirections(c *op.Call) (err error) {
	if written := c.Syntax.Stdin; written != nil {
		if !c.First {
			return diag.At(written, "a program cannot take both piped rows and < FILE")
		}
		m.stdin, err = walk.Name(c, op.Argument{Syntax: written})
		if err != nil {
			return err
		}
	}
	for _, written := range c.Syntax.Stderr {
		r := redirection{StderrRedirect: written}
		if written.Target != nil {
			r.name, err = walk.Name(c, op.Argument{Syntax: written.Target})
			if err != nil {
				return err
			}
		}
		m.stderr = append(m.stderr, r)
	}
	return nil
}

// notePaths tells the command which files the program may read: those named by an
// argument, by the value in --flag=value, or by a word of a script for a shell.
func (m *member) notePaths() {
	for _, arg := range m.spec.Args[1:] {
		words := strings.FieldsFunc(arg, func(c rune) bool { return strings.ContainsRune(" \t\n=<>|;&()'\"", c) })
		for _, word := range slices.Compact(append(words, arg)) {
			outfile.NotePath(m.call.Command, m.call.Thread.Path(word))
		}
	}
}

func errCannotRun(c *op.Call, spec process.Spec, cause error) error {
	failure := diag.At(c.Syntax.Name, "cannot run %s: %w", value.Repr(spec.Args[0]), cause)
	_, missing := os.Stat(spec.Path)
	_, homeless := os.Stat(spec.Dir)
	switch {
	case homeless != nil:
		failure.Hint = "the current folder, " + spec.Dir + ", is gone"
	case errors.Is(cause, syscall.E2BIG):
		failure.Hint = "pass fewer at a time, as with window 1000 and args, or pipe them in"
	case missing != nil:
	case errors.Is(cause, syscall.EACCES):
		failure.Hint = "chmod +x makes a file executable"
	case errors.Is(cause, syscall.ENOENT):
		failure.Hint = "the interpreter on its #! line is missing, or that line has a Windows ending"
	}
	return diag.Locate(failure, c.Syntax.Span, c.Name())
}
