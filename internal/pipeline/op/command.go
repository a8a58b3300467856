package op

import (
	"errors"
	"slices"
	"sync"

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

	mutex     sync.Mutex
	status    int
	errorRows []*errorCount
	warnings  []warning
	finishers []func(failure error) error
}

type warning struct {
	stage   *syntax.Stage
	message string
}

// Fail makes the command a failure, without a message and without ending it.
func (c *Command) Fail(status int) {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	c.status = status
}

// Status is that of the last failure so far, or 0.
func (c *Command) Status() int {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	return c.status
}

// OnFinish arranges a call when the command ends, with the error that ended it, if any.
func (c *Command) OnFinish(finish func(failure error) error) {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	c.finishers = append(c.finishers, finish)
}

func (c *Command) firstWarning(stage *syntax.Stage, message string) bool {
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
