package value

import (
	"io"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"sync"
)

// Host is the session, as a builtin function sees it. Nothing here is
// process-wide, so a builtin resolves relative paths with Thread.Path.
type Host interface {
	// Dir is the current folder.
	Dir() string
	// Chdir replaces the current folder.
	Chdir(path string) error
	Environ() *Environ
	Stdin() io.Reader
	Stdout() io.Writer
	Stderr() io.Writer
	// Variable finds a global, a predefined name or a builtin.
	Variable(name string) (v any, ok bool)
	// VariableNames lists the globals, sorted.
	VariableNames() []string
	SetVariable(name string, v any) error
	// Import gives the session's instance of a module, or raises.
	Import(name string) *Module
	// Eval evaluates Python text, with locals hiding the globals.
	Eval(t *Thread, text string, locals map[string]any) any
}

// Path resolves a path against the session's current folder. It cleans
// nothing, because ".." after a link and a trailing "/" have meaning.
func (t *Thread) Path(path string) string {
	if path == "" || filepath.IsAbs(path) {
		return path
	}
	return strings.TrimSuffix(t.Host.Dir(), "/") + "/" + path
}

// Environ is a session's environment variables. It is safe for concurrent use.
type Environ struct {
	mutex     sync.Mutex
	variables map[string]string
}

// NewEnviron reads NAME=value entries.
func NewEnviron(entries []string) *Environ {
	variables := make(map[string]string, len(entries))
	for _, entry := range entries {
		name, text, _ := strings.Cut(entry, "=")
		variables[name] = text
	}
	return &Environ{variables: variables}
}

// Lookup finds a variable.
func (e *Environ) Lookup(name string) (text string, ok bool) {
	e.mutex.Lock()
	defer e.mutex.Unlock()
	text, ok = e.variables[name]
	return text, ok
}

// Get gives a variable, or "" if it is unset.
func (e *Environ) Get(name string) string {
	text, _ := e.Lookup(name)
	return text
}

// Set sets a variable.
func (e *Environ) Set(name, text string) {
	e.mutex.Lock()
	defer e.mutex.Unlock()
	e.variables[name] = text
}

// Unset removes a variable.
func (e *Environ) Unset(name string) {
	e.mutex.Lock()
	defer e.mutex.Unlock()
	delete(e.variables, name)
}

// Entries lists NAME=value, sorted by name.
func (e *Environ) Entries() []string {
	e.mutex.Lock()
	defer e.mutex.Unlock()
	entries := slices.Sorted(maps.Keys(e.variables))
	for i, name := range entries {
		entries[i] = name + "=" + e.variables[name]
	}
	return entries
}
