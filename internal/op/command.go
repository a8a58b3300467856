package op

import (
	"errors"
	"fmt"
	"sync"

	"marceau/internal/diag"
	"marceau/internal/syntax"
)

// maxErrorRows is how many of one stage's error rows are shown.
const maxErrorRows = 100

// Command is what all the stages of one command share, those of the pipelines
// that it runs included. It is safe for concurrent use.
type Command struct {
	// Report takes each error row that is to be shown.
	Report func(*diag.Error)
	// Services holds what operators keep until the command ends.
	Services Services
	// Explanation is set if the user wants to know how the stages ran.
	Explanation *Explanation
	// Progress may be watched from any goroutine.
	Progress Progress

	mutex     sync.Mutex
	status    int
	errorRows []*errorCount
	finishers []func(failure error) error
}

type errorCount struct {
	stage *syntax.Stage
	name  string
	rows  int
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

// countErrorRow says whether the row is to be shown.
func (c *Command) countErrorRow(stage *syntax.Stage, name string) bool {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	c.status = 1
	for _, count := range c.errorRows {
		if count.stage == stage {
			count.rows++
			return count.rows <= maxErrorRows
		}
	}
	c.errorRows = append(c.errorRows, &errorCount{stage, name, 1})
	return true
}

// Finish ends the command, and gives whatever more went wrong in doing so.
func (c *Command) Finish(failure error) error {
	for _, count := range c.errorRows {
		if count.rows > maxErrorRows {
			c.Report(&diag.Error{Span: count.stage.Span, Stage: count.name,
				Cause: fmt.Errorf("%d rows failed in all; the first %d are shown", count.rows, maxErrorRows)})
		}
	}
	var failures []error
	for _, finish := range c.finishers {
		failures = append(failures, finish(failure))
	}
	return errors.Join(append(failures, c.Services.Close())...)
}
