package op

import (
	"errors"
	"fmt"

	"marceau/internal/eval/engine"
	"marceau/internal/stream"
	"marceau/internal/stream/diag"
	"marceau/internal/value"
)

// Block is a pipeline to be run as commands.
type Block struct {
	Pipeline *engine.Pipeline
	Args     []any
	// Emit takes its rows. If it is nil, they and the terminal are the stage's own.
	Emit stream.Sink
	// Catcher, if set, is used instead of the command's.
	Catcher *Catcher
	// Tested is set if its failure is expected, and is no business of any catcher's.
	Tested bool
	// Then, if set, is told how it ended, and gives how it is to count.
	Then func(outcome Outcome, err error) (Outcome, error)
}

// BlockRunner runs blocks for a Control operator.
type BlockRunner interface {
	// RunBlock runs a block to its end. Its error has not been reported.
	RunBlock(b Block) (Outcome, error)
	// BlockStage is a stage that runs one block, with any piped rows going into it. Choose is
	// called once, as late as can be. If it gives nil, the rows pass on.
	BlockStage(choose func() (*Block, error)) Stage
	// CanCatch says whether a block's error is a failure that the stage may deal with.
	CanCatch(err error) bool
	// Recurs says whether running a pipeline could lead to running it again.
	Recurs(p *engine.Pipeline) bool
}

// Outcome is how a command, a chain or a block ended.
type Outcome struct {
	// Status is that of the last command that ran.
	Status int
	// Excused is set if that command stood to the left of && or ||. Its failure
	// can be tested, but ends nothing.
	Excused bool
	// Causes has the programs that failed, if there is a catcher to want them.
	Causes []*diag.Error
}

// Failed says whether the outcome ends a block.
func (o Outcome) Failed() bool { return o.Status != 0 && !o.Excused }

// Catcher takes failures that would otherwise be reported.
type Catcher struct {
	// Catch is called on any thread that holds its own lock. An error ends the command.
	Catch func(t *value.Thread, failure *diag.Error) error
	// WantsExcused is set if it also takes those to the left of &&.
	WantsExcused bool
}

// StatusError is a failure that is only a status. Whatever failed has had its say.
type StatusError struct{ Status int }

func (e *StatusError) Error() string { return fmt.Sprintf("it failed with status %d", e.Status) }

// StatusOf gives the status of a command that ends with an error, and says whether there is a message to show.
func StatusOf(err error) (status int, speaks bool) {
	if quiet, ok := errors.AsType[*StatusError](err); ok {
		return quiet.Status, false
	}
	return 1, true
}

// Abort is the error of the operator fail.
type Abort struct{ Message string }

func (e *Abort) Error() string { return e.Message }

// IsAbort says whether err comes from the operator fail.
func IsAbort(err error) bool {
	_, is := errors.AsType[*Abort](err)
	return is
}

// Conclude makes a block's outcome the command's, and gives its error back.
func (c *Call) Conclude(outcome Outcome, err error) error {
	c.Command.Conclude(outcome)
	return err
}

// FailWith makes the command a failure because of this stage's program.
func (c *Call) FailWith(status int) {
	outcome := Outcome{Status: status}
	if c.Command.Catcher != nil {
		outcome.Causes = []*diag.Error{c.Locate(&StatusError{status})}
	}
	c.Command.Conclude(outcome)
}
