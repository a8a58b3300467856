package session

import (
	"marceau/internal/pipeline/op"
	"marceau/internal/state/workspace"
	"marceau/internal/value"
)

// Fork implements op.Shell. Closing its services is all that the new session needs.
func (s *Session) Fork(lock *value.InterpreterLock) op.Shell { return s.fork(lock, s) }

// fork takes the input and the folders from a job's view of the session.
func (s *Session) fork(lock *value.InterpreterLock, view op.Shell) op.Shell {
	config := s.config
	config.Stdin = view.Stdin()
	config.Dir = view.Dir()
	config.Environ = s.environ.Entries()
	child := newSession(config, lock)
	child.operators = s.operators
	child.output = s.output
	child.stderr = s.stderr
	child.folders.SetStack(view.Folders().Stack())
	*op.Service[op.Trace](&child.services) = *op.Service[op.Trace](&s.services)
	for _, inherit := range s.operators.OnFork {
		inherit(s, child)
	}
	*workspace.Current(child) = *workspace.Current(s)
	return child
}
