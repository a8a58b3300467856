package pipeline

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"strings"

	"marceau/internal/base/textual"
	"marceau/internal/eval/engine"
	"marceau/internal/pipeline/op"
	"marceau/internal/stream/diag"
	"marceau/internal/syntax"
	"marceau/internal/sys/process"
)

// habits has advice for the first words that people bring from sh and Python.
var habits = map[string]string{
	"alias":  "store a pipeline: ll = (| ^ls -l |)",
	"export": "import os, then (os.environ.update(NAME='value'))",
	"unset":  "write env -d NAME",
	"for":    "pipe the items to args: ls *.txt | args (| f: wc (f) |)",
	"wait":   "fg waits for a job",
	"def":    "assign a function: double = (x: 2 * x)",
	"print":  "an expression in parentheses prints its value",
}

func (r *run) isExecutable(name string) bool {
	return r.Shell.Operators().IsProgram(r.Shell, name)
}

func (r *run) executableHint(written *syntax.Stage) string {
	if name, _ := written.Name.Literal(); written.Form == syntax.Named && r.isExecutable(name) {
		return "for the executable of that name, write ^" + name
	}
	return ""
}

func (r *run) errUnknown(written *syntax.Stage, scope *engine.Scope) error {
	name, _ := written.Name.Literal()
	failure := diag.At(written.Name, "there is no stored pipeline, operator or executable of that name")
	if _, defined := scope.Cell(name).Value(); defined {
		return failure.WithHint(fmt.Sprintf("for the value of the variable, write (%s)", name))
	}
	if name != "" && '0' <= name[0] && name[0] <= '9' {
		return failure.WithHint("to compute, put the expression in parentheses")
	}
	known := r.Shell.Operators().Names()
	for _, variable := range r.Shell.VariableNames() {
		if storedPipeline(scope, variable) != nil {
			known = append(known, variable)
		}
	}
	return failure.WithHint(cmp.Or(habits[name], textual.Suggest(name, known)))
}

// checkSuspects refuses a lone pipeline that has a line which starts like a command. Other suspect lines get a warning.
func (r *run) checkSuspects(p *syntax.Pipeline, at place) error {
	for _, word := range p.Suspects {
		message := syntax.MissingSemicolon(word.ID)
		if storedPipeline(at.scope, word.ID) != nil || r.Shell.Operators().Find(word.ID) != nil ||
			r.isOnDisk(word.ID) {
			return &diag.Error{Span: word.Span, Cause: errors.New("SyntaxError: " + message), Calls: at.calls}
		}
		line := &syntax.Stage{Span: word.Span, Name: &syntax.Word{}}
		(&op.Call{Syntax: line, Shell: r.Shell, Command: r.Command}).Warn(message, "")
	}
	return nil
}

// isOnDisk is isExecutable without its trust in paths.
func (r *run) isOnDisk(name string) bool {
	_, err := process.Find(name, r.Shell.Environ().Get("PATH"), r.Shell.Dir())
	if err != nil || !strings.Contains(name, "/") {
		return err == nil
	}
	info, err := os.Stat(r.Thread.Path(name))
	return err == nil && !info.IsDir() && info.Mode()&0o111 != 0
}
