package fork

import (
	"cmp"

	"marceau/internal/eval/engine"
	"marceau/internal/eval/reach"
	"marceau/internal/pipeline"
	"marceau/internal/pipeline/op"
	"marceau/internal/stream"
	"marceau/internal/value"
)

// branch is one run of the pipeline.
type branch struct {
	*fork
	// stage is the fork's stage as the branch's session sees it.
	stage  op.Call
	copier *reach.Copier
}

func (f *fork) runBranch(number int) (err error) {
	lock := value.NewInterpreterLock()
	if f.takesTurns() {
		lock = f.thread.InterpreterLock()
	}
	lock.Acquire()
	defer lock.Release()
	shell := f.origin.Fork(lock)
	*op.Service[allowance](shell.Services()) = f.left
	t := f.thread.Isolated(shell, lock)
	b := &branch{f, op.Call{Syntax: f.call.Syntax, Shell: shell, Command: f.call.Command, Thread: t},
		reach.NewCopier(t, shell.Globals())}
	raised := t.Try(func() { err = b.run(number) })
	return cmp.Or(raised, err, shell.Services().Close())
}

// takesTurns says whether the branches share a value that can change, and so
// must run under the lock of the session that they came from.
func (f *fork) takesTurns() bool { return f.snapshot.Shared != nil }

func (b *branch) run(number int) error {
	var argument any = number
	if items := b.snapshot.Values[1:]; len(items) > 0 {
		argument = items[number]
	}
	s := &b.stage
	own := b.snapshot.Restore(s.Thread, s.Shell.Globals(), b.snapshot.Values[0], argument)
	inner := pipeline.Context{Shell: s.Shell, Command: s.Command, Thread: s.Thread}
	return inner.Run(own[0].(*engine.Pipeline), own[1:], b.send)
}

// send sends a copy of the row, since the branch may go on to change it.
func (b *branch) send(row stream.Row) error {
	m := message{row: row}
	ok, err := b.stage.Attempt(row, func() {
		b.copier.Reset()
		m.row.Value = b.copier.Copy(row.Value)
		if shared := b.copier.Shared; shared != nil && !b.takesTurns() {
			panic(value.TypeError.New("a value of type %s cannot be copied out of a branch", shared.Name))
		}
	})
	if !ok {
		return err
	}
	m.bound = b.copier.Bound
	select {
	case b.messages <- m:
	default:
		b.waitToSend(m)
	}
	return b.stage.Thread.Check()
}

// waitToSend need not watch for an interrupt, since the channel is then drained.
func (b *branch) waitToSend(m message) { b.stage.Thread.Wait(func() { b.messages <- m }) }
