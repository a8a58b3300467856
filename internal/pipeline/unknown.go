package pipeline

import (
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
	cell := scope.Cell(name)
	if cell.IsGlobal() && !r.Shell.Globals().Assigned(name) {
		if hint, isSh := shHabits[name]; isSh {
			return diag.At(written.Name, "that is sh syntax, and no command here").WithHint(hint)
		}
		if hint, isPython := pythonHabits[name]; isPython {
			return failure.WithHint(hint)
		}
	}
	if _, defined := cell.Value(); defined {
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
	return failure.WithHint(textual.Suggest(name, known))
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
