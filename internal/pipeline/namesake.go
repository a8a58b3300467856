package pipeline

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"sync"

	"marceau/internal/pipeline/op"
	"marceau/internal/stream/diag"
	"marceau/internal/syntax"
	"marceau/internal/types/history"
)

// This file gives what is typed at the prompt its meaning in sh, where ours would be an error.

// orNamesake gives the first of some stages or, if its operator would refuse it, the
// same stage for the program of that name.
func (r *run) orNamesake(stages []*syntax.Stage, at place) *syntax.Stage {
	written := stages[0]
	if r.Command.Entry != written.Source || written.Form != syntax.Named || !hasOnlyWords(written) {
		return written
	}
	name, _ := written.Name.Literal()
	operator := r.Shell.Operators().Find(name)
	if operator == nil || operator.OwnFlags || storedPipeline(at.scope, name) != nil || asksForHelp(written) {
		return written
	}
	if name == "env" && len(written.Args) == 0 && len(stages) > 1 && stages[1].Name.Text() == "grep" {
		r.noteOnce("env | grep", "env lists the shell's variables; export, or ^env, lists the environment")
	}
	refusal := r.refusal(operator, stages, at)
	if refusal == "" || !op.HasNamesake(r.Shell, name) || !r.Command.Typed(written) {
		return written
	}
	r.noteOnce(name, fmt.Sprintf("the operator %s %s, so this runs the program, ^%[1]s", name, refusal))
	program := *written
	program.Form = syntax.Executable
	return &program
}

func hasOnlyWords(written *syntax.Stage) bool {
	return !slices.ContainsFunc(written.Args, func(arg syntax.Arg) bool {
		_, literal := literalText(arg)
		return !literal
	})
}

func literalText(arg syntax.Arg) (text string, ok bool) {
	if word, ok := arg.(*syntax.Word); ok {
		return word.Literal()
	}
	return "", false
}

// refusal says why an operator cannot run the first of some stages, or is empty.
// To bind plain words has no effect.
func (r *run) refusal(operator *op.Op, stages []*syntax.Stage, at place) string {
	first := len(r.stages) == 0 && !r.piped
	if operator.Place == op.Downstream && first && !r.primed {
		return "has no rows to take"
	}
	trial := &op.Call{Op: operator, Syntax: stages[0], Scope: at.scope, Thread: r.Thread, Shell: r.Shell,
		Command: r.Command, First: first}
	if len(r.stages) > 0 {
		trial.Before = &r.stages[len(r.stages)-1].call
	}
	redirected := len(stages) > 1 && isOutputArrow(stages[1]) && len(stages[1].Stderr) > 0
	if redirected || refuseProgramSyntax(stages[0]) != nil || trial.Bind() != nil ||
		operator.MeantForProgram != nil && operator.MeantForProgram(trial) {
		return "does not take this"
	}
	return ""
}

// noted has the names that a session has had a note about.
type noted struct{ sync.Map }

func (r *run) noteOnce(name, message string) {
	if op.Service[history.Prompt](r.Shell.Services()).History == nil {
		return
	}
	if _, again := op.Service[noted](r.Shell.Services()).LoadOrStore(name, true); !again {
		op.Note(r.Shell, message)
	}
}

// turnArrow deals with "wc < notes", which for us would read a file named wc into a command named notes.
func (r *run) turnArrow(stages []*syntax.Stage) ([]*syntax.Stage, error) {
	arrow := stages[0]
	if len(stages) < 2 || arrow.Form != syntax.Shorthand || arrow.Name.Text() != "<" {
		return stages, nil
	}
	name, literal := literalText(arrow.Args[0])
	file := stages[1]
	if !literal || file.Form != syntax.Named || len(file.Args) > 0 || r.exists(name) || !r.isOnDisk(name) {
		return stages, nil
	}
	if text, _ := file.Name.Literal(); !r.exists(text) && !strings.ContainsAny(text, "$~/.") {
		return stages, nil
	}
	program := &syntax.Stage{Span: arrow.To(file.Span), Form: syntax.Executable, Name: arrow.Args[0].(*syntax.Word),
		Stdin: file.Name, Stderr: file.Stderr}
	if !r.Command.Typed(arrow) {
		return nil, diag.At(program, "there is no file named %s: without arguments, the file comes before <", name).
			WithHint("write ^" + name + " < " + file.Name.Text())
	}
	return append([]*syntax.Stage{program}, stages[2:]...), nil
}

func (r *run) exists(name string) bool {
	_, err := os.Lstat(r.Thread.Path(name))
	return err == nil
}
