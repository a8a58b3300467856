package pipeline

import (
	"errors"

	"marceau/internal/pipeline/op"
	"marceau/internal/value"
)

const (
	// nestingPerCall is how many runs may nest for each call that is allowed: those of a
	// block, of an if in it, and so on. Go's stack holds several times maxNesting.
	nestingPerCall = 8
	maxNesting     = 40_000
)

// cleanUpNesting is all the room that a block has if it was deferred inside a runaway, which it might start again.
const cleanUpNesting = 3

func (c *Context) nestingLimit() int { return min(nestingPerCall*c.Thread.DepthLimit(), maxNesting) }

// errTooDeep marks the RecursionError of pipelines.
var errTooDeep = errors.New("pipelines are nested too deep")

func errRunaway(t *value.Thread) error {
	raised := value.RecursionError.New("pipelines call each other over %d deep", t.DepthLimit())
	raised.Cause = errTooDeep
	return raised
}

// passesExpressions tells the failures that spoil more than a row even if an expression called their pipeline.
func passesExpressions(err error) bool { return op.IsAbort(err) || errors.Is(err, errTooDeep) }

// canCatch says whether an error can be dealt with here. A runaway cannot from inside
// itself, or each of its levels could start it again.
func (c *Context) canCatch(err error) bool {
	return IsFailure(err) && !(errors.Is(err, errTooDeep) && c.calls.IsRecursive())
}
