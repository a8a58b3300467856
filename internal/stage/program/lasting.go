package program

import (
	"path/filepath"
	"slices"

	"marceau/internal/pipeline/op"
	"marceau/internal/syntax"
	"marceau/internal/sys/process"
	"marceau/internal/value"
)

// lasts readies a chain that has nohup in it to outlive the shell, and says whether it will.
// A script waits for all its jobs, so there nohup does not count.
func (ch *chain) lasts() bool {
	isNohup := func(m *member) bool { return filepath.Base(m.spec.Args[0]) == "nohup" }
	if ch.head.Command.Entry == nil || !slices.ContainsFunc(ch.members, isNohup) {
		return false
	}
	err := ch.release()
	if err != nil {
		ch.head.Warn("this will end with the shell, since "+err.Error(),
			"give it a shell of its own: nohup marceau -c 'COMMAND' &")
	}
	return err == nil
}

// release readies the programs to go on without the shell, which they can if no byte passes through it.
func (ch *chain) release() error {
	switch {
	case ch.input != nil || ch.output != nil:
		return process.ErrNeedsShell
	case ch.file != nil:
		return ch.file.Publish()
	}
	return nil
}

// CanSucceed says whether the process could become the stage's program. It cannot
// if the shell is still needed, as it is for a pipe or a redirection.
func CanSucceed(c *op.Call) bool {
	_, captured := c.Shell.(op.Capturing)
	return c.First && c.Prints() && !captured && !isRedirected(c.Syntax) &&
		op.Service[process.Succession](c.Shell.Services()).Possible
}

// Succeed starts a stage that ends the session, after which the process becomes a program.
func Succeed(c *op.Call, invocation Invocation) (op.Stage, error) {
	m, err := prepare(c, invocation)
	return op.Stage{Run: func() error {
		op.Service[process.Succession](c.Shell.Services()).Next = &m.spec
		return &value.Exit{}
	}}, err
}

func isRedirected(written *syntax.Stage) bool { return len(written.Stderr) > 0 || written.Stdin != nil }
