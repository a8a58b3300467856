package parser

import "marceau/internal/syntax"

const (
	// maxDepth bounds an expression's tree, since later passes recur over it.
	maxDepth = 5000
	// loopDepth is what a loop of a comprehension counts for. Each nests in the
	// one before, so this allows about as many loops as brackets.
	loopDepth = 25
)

const tooDeep = "this expression is more than %d operations deep; split it up"

// descend bounds the parser's own recursion.
func (c *cursor) descend() {
	c.depth++
	if c.depth > maxDepth {
		c.failHere(tooDeep, maxDepth)
	}
}

func (c *cursor) ascend() { c.depth-- }

// check finds the faults that show only in a whole expression: too deep a tree,
// and := where Python forbids it.
func (c *cursor) check(e syntax.Expr) { c.checkIn(e, surroundings{}) }

// surroundings is what encloses a part of an expression.
type surroundings struct {
	depth      int
	inIterable bool       // of a comprehension's loop
	loops      *loopNames // of the comprehensions in the same function
}

type loopNames struct {
	names map[string]bool
	outer *loopNames
}

func (c *cursor) checkIn(e syntax.Expr, around surroundings) {
	around.depth++
	if around.depth > maxDepth {
		c.fail(e, tooDeep, maxDepth)
	}
	switch e := e.(type) {
	case *syntax.Comprehension:
		c.checkComprehension(e, around)
		return
	case *syntax.Lambda:
		for _, param := range e.Params {
			if param.Default != nil {
				c.checkIn(param.Default, around)
			}
		}
		around.loops = nil
		c.checkIn(e.Body, around)
		return
	case *syntax.Walrus:
		c.checkWalrus(e, around)
	}
	for _, child := range syntax.Children(e) {
		c.checkIn(child, around)
	}
}

func (c *cursor) checkComprehension(e *syntax.Comprehension, around surroundings) {
	around.depth += loopDepth * len(e.Loops)
	if around.depth >= maxDepth {
		c.fail(e, "this comprehension has too many loops, counting those around it; split it up")
	}
	around.loops = &loopNames{names: map[string]bool{}, outer: around.loops}
	for _, loop := range e.Loops {
		for _, name := range syntax.TargetNames(loop.Target) {
			around.loops.names[name] = true
		}
	}
	iterable := around
	iterable.inIterable = true
	for _, loop := range e.Loops {
		c.checkIn(loop.Over, iterable)
		for _, test := range loop.Tests {
			around.depth++
			c.checkIn(test, around)
		}
	}
	if e.Key != nil {
		c.checkIn(e.Key, around)
	}
	c.checkIn(e.Value, around)
}

func (c *cursor) checkWalrus(e *syntax.Walrus, around surroundings) {
	if around.inIterable {
		c.fail(e, ":= cannot be used in the iterable of a comprehension")
	}
	for loops := around.loops; loops != nil; loops = loops.outer {
		if loops.names[e.Name.ID] {
			c.fail(e.Name, ":= cannot rebind the loop variable %s", e.Name.ID)
		}
	}
}
