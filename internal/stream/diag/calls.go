package diag

import (
	"fmt"
	"slices"

	"marceau/internal/syntax"
)

// Call is a call of a stored pipeline that is under way. Nil stands for none.
type Call struct {
	name  string
	site  syntax.Span
	body  *syntax.Pipeline
	outer *Call
	depth int
}

// Enter adds a call inside c. The name is empty unless the pipeline was called as a stage.
func (c *Call) Enter(name string, site syntax.Span, body *syntax.Pipeline) *Call {
	return &Call{name: name, site: site, body: body, outer: c, depth: c.Depth() + 1}
}

// Depth counts the calls.
func (c *Call) Depth() int {
	if c == nil {
		return 0
	}
	return c.depth
}

// IsRecursive says whether any pipeline is being called from inside itself.
func (c *Call) IsRecursive() bool {
	seen := map[*syntax.Pipeline]bool{}
	for ; c != nil; c = c.outer {
		if seen[c.body] {
			return true
		}
		seen[c.body] = true
	}
	return false
}

// The most calls that a report shows, from the inner end and from the outer.
const innerCalls, outerCalls = 4, 2

func (c *Call) lines() []string {
	var calls []*Call
	for ; c != nil; c = c.outer {
		calls = append(calls, c)
	}
	hidden := len(calls) - innerCalls - outerCalls
	if hidden < 2 {
		return describeCalls(calls)
	}
	return slices.Concat(describeCalls(calls[:innerCalls]), []string{fmt.Sprintf("  ... %d more calls", hidden)},
		describeCalls(calls[innerCalls+hidden:]))
}

func describeCalls(calls []*Call) []string {
	var lines []string
	for _, call := range calls {
		line := "  in " + call.name
		if call.name == "" {
			line += "the pipeline at " + call.body.Position()
		}
		if call.site.Source != nil {
			line += ", called at " + call.site.Position()
		}
		lines = append(lines, line)
	}
	return lines
}
