package op

import (
	"errors"
	"slices"
	"sync"
	"sync/atomic"

	"marceau/internal/stream/diag"
	"marceau/internal/syntax"
)

// Command is what all the stages of one command share, those of the pipelines
// that it runs included. It is safe for concurrent use.
type Command struct {
	// Report takes each error row that is to be shown.
	Report func(*diag.Error)
	// Entry is the text that holds the command, if that was typed at the prompt.
	Entry *syntax.Source
	// Services holds what operators keep until the command ends.
	Services Services
	// Explanation is set if the user wants to know how the stages ran.
	Explanation *Explanation
	// Progress may be watched from any goroutine.
	Progress Progress
	// Outer is the command that runs the block that this one is in, if any.
	Outer *Command
	// Catcher, if set, takes the error rows, which are then no failures.
	Catcher *Catcher

	root      *Command
	erred     atomic.Bool
	mutex     sync.Mutex
	outcome   Outcome
	errorRows []*errorCount
	warnings  []warning
	finishers []func(failure error) error
}

type warning struct {
	stage   syntax.Span
	message string
}

// Inner makes the command for one of a block's that c runs.
func (c *Command) Inner(catcher *Catcher) *Command {
	return &Command{Report: c.Report, Entry: c.Entry, Explanation: c.Explanation, Outer: c, Catcher: catcher,
		root: c.Root()}
}

// Root is the outermost command, which counts repeated errors and warnings for all.
func (c *Command) Root() *Command {
	if c.root != nil {
		return c.root
	}
	return c
}

// Fail makes the command a failure, without a message and without ending it.
func (c *Command) Fail(status int) { c.Conclude(Outcome{Status: status}) }

// Conclude takes in how a part of the command ended. Only an excused failure can be made good.
func (c *Command) Conclude(part Outcome) {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	switch {
	case part.Failed():
		c.outcome = Outcome{Status: part.Status, Causes: append(c.outcome.Causes, part.Causes...)}
	case !c.outcome.Failed():
		c.outcome = part
	}
}

// Outcome is how the command has fared so far.
func (c *Command) Outcome() Outcome {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	return c.outcome
}

// Status is that of the last failure so far, or 0.
func (c *Command) Status() int { return c.Outcome().Status }

// OnFinish arranges a call when the command ends, with the error that ended it, if any.
func (c *Command) OnFinish(finish func(failure error) error) {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	c.finishers = append(c.finishers, finish)
}

func (c *Command) firstWarning(stage syntax.Span, message string) bool {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	if slices.Contains(c.warnings, warning{stage, message}) {
		return false
	}
	c.warnings = append(c.warnings, warning{stage, message})
	return true
}

// Finish ends the command, and gives whatever more went wrong in doing so.
func (c *Command) Finish(failure error) error {
	c.reportHiddenErrors()
	var failures []error
	for _, finish := range c.finishers {
		failures = append(failures, finish(failure))
	}
	return errors.Join(append(failures, c.Services.Close())...)
}
