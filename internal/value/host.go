package value

import (
	"io"
	"path/filepath"
	"strings"

	"marceau/internal/sys/process"
)

// Host is the session, as a builtin function sees it. Nothing here is
// process-wide, so a builtin resolves relative paths with Thread.Path.
type Host interface {
	// Dir is the current folder.
	Dir() string
	// Chdir replaces the current folder.
	Chdir(path string) error
	Environ() *process.Environ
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

// PipelineRunner is the command that an expression belongs to, as a pipeline in that
// expression sees it. Its methods raise.
type PipelineRunner interface {
	// Prepare evaluates the defaults of a pipeline that has just been made.
	Prepare(t *Thread, pipeline Object)
	// Rows calls a pipeline.
	Rows(t *Thread, pipeline Object, args []any, keywords []Keyword) *List
	// Output runs the commands of $(...).
	Output(t *Thread, pipeline Object) string
}

// Path resolves a path against the session's current folder. It cleans
// nothing, because ".." after a link and a trailing "/" have meaning.
func (t *Thread) Path(path string) string {
	if path == "" || filepath.IsAbs(path) {
		return path
	}
	return strings.TrimSuffix(t.Host.Dir(), "/") + "/" + path
}
