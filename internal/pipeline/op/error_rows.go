package op

import (
	"errors"
	"fmt"
	"slices"

	"marceau/internal/stream/diag"
	"marceau/internal/syntax"
	"marceau/internal/value"
)

// The most error rows that are shown for one stage. The rest are counted.
const (
	maxSameErrors    = 3  // With one message.
	maxSimilarErrors = 10 // With one class of exception, raised at one place.
	maxErrorRows     = 100
)

// errorCount is the error rows of one stage.
type errorCount struct {
	stage       *syntax.Stage
	name        string
	rows, shown int
	byMessage   map[string]int
	bySite      map[errorSite]int
}

type errorSite struct {
	class *value.Type
	span  syntax.Span
}

// countErrorRow says whether the row is to be shown.
func (c *Command) countErrorRow(stage *syntax.Stage, name string, err error) bool {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	i := slices.IndexFunc(c.errorRows, func(count *errorCount) bool { return count.stage.Span == stage.Span })
	if i < 0 {
		i = len(c.errorRows)
		count := &errorCount{stage: stage, name: name, byMessage: map[string]int{}, bySite: map[errorSite]int{}}
		c.errorRows = append(c.errorRows, count)
	}
	return c.errorRows[i].add(err)
}

func (count *errorCount) add(err error) (show bool) {
	count.rows++
	var site errorSite
	if raised, ok := errors.AsType[*value.Exception](err); ok && raised.Span.Source != nil {
		site = errorSite{raised.Class, raised.Span}
	}
	if count.shown == maxErrorRows || site.class != nil && count.bySite[site] == maxSimilarErrors {
		return false
	}
	message := err.Error()
	if count.byMessage[message] == maxSameErrors {
		return false
	}
	count.shown++
	count.bySite[site]++
	count.byMessage[message]++
	return true
}

func (c *Command) reportHiddenErrors() {
	for _, count := range c.errorRows {
		if count.rows > count.shown {
			cause := fmt.Errorf("%d rows failed in all; %d are shown", count.rows, count.shown)
			c.Report(&diag.Error{Span: count.stage.Span, Stage: count.name, Cause: cause})
		}
	}
}
