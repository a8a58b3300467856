package pipeline

import (
	"marceau/internal/eval/engine"
	"marceau/internal/pipeline/op"
	"marceau/internal/stream"
	"marceau/internal/syntax"
)

// RunCommand runs one command of a script. Its rows go to emit or, if that is nil, are printed.
func (c Context) RunCommand(written syntax.Command, scope *engine.Scope, emit stream.Sink) error {
	c.inCommand, c.site = emit == nil, written.Where()
	c.Thread = c.Thread.Child()
	c.watchReads()
	c.Thread.Runner, c.Thread.OnRead = c.Runner(), c.onRead
	p, isPipeline := written.(*syntax.Pipeline)
	if !isPipeline {
		return c.assign(written.(*syntax.Assignment), scope)
	}
	command := &engine.Pipeline{Syntax: p, Scope: scope}
	command.Scope = command.Bind(nil)
	return (&run{Context: c, isCommand: true, prints: emit == nil, emit: emit}).whole(command, nil)
}

// watchReads tells the command of the files that its expressions read.
func (c *Context) watchReads() {
	command, note := c.Command, c.Shell.Operators().NoteRead
	c.onRead = func(path string) { note(command, path) }
}

func (c *Context) assign(assignment *syntax.Assignment, scope *engine.Scope) error {
	v, err := op.Evaluate(c.Thread, scope, assignment.Value)
	if err != nil || scope.SetLocal(assignment.Name.ID, v) {
		return err
	}
	return c.Shell.SetVariable(assignment.Name.ID, v)
}
