package kernel

import (
	"marceau/internal/syntax"
	"marceau/internal/value"
)

// A guess is the type that a boxed value is expected to have at one place.
type guess int

const (
	unseen guess = iota
	anInt
	aFloat
	aBool
	aString
	aRange
	// anything is for other types, and for a place that has seen two.
	anything
)

func guessFrom(v any) guess {
	switch v.(type) {
	case int:
		return anInt
	case float64:
		return aFloat
	case bool:
		return aBool
	case string:
		return aString
	case value.Range:
		return aRange
	}
	return anything
}

// lessons is what failed runs have shown. Each lesson makes the next compilation
// more general at one place, so learning ends.
type lessons struct {
	guesses map[syntax.Node]guess
	// general holds the places whose specialised form has not been enough, as
	// after an overflow.
	general map[syntax.Node]bool
	// boxLists is set when a list that has a name must keep its identity.
	boxLists bool
	// boxedLambdas holds the lambdas that are used as values, and so must keep their identity.
	boxedLambdas map[*syntax.Lambda]bool
	// fresh is set when there is a lesson that the kernel has yet to use.
	fresh bool
}

func (l *lessons) see(site syntax.Node, v any) {
	if l.guesses == nil {
		l.guesses = map[syntax.Node]guess{}
	}
	seen := guessFrom(v)
	if l.guesses[site] != unseen {
		seen = anything
	}
	l.guesses[site], l.fresh = seen, true
	giveUp()
}

// generalise gives up, so as to try again without the special form of a place.
// It serves while compiling too.
func (l *lessons) generalise(site syntax.Node) {
	if l.general == nil {
		l.general = map[syntax.Node]bool{}
	}
	l.fresh = l.fresh || !l.general[site]
	l.general[site] = true
	giveUp()
}

func (l *lessons) boxLambda(lambda *syntax.Lambda) {
	if l.boxedLambdas == nil {
		l.boxedLambdas = map[*syntax.Lambda]bool{}
	}
	l.boxedLambdas[lambda], l.fresh = true, true
}

// escape gives the code to call when the special form of a place is not enough.
func (c *compiler) escape(site syntax.Node) func() {
	l := c.lessons
	return func() { l.generalise(site) }
}

// narrow unboxes a node's value, to the type that has been seen at this place.
func (c *compiler) narrow(site syntax.Node, n node) node {
	x, ok := n.(*of[any])
	if !ok || x.constant {
		return n
	}
	l := c.lessons
	switch l.guesses[site] {
	case unseen:
		return computed(func() any { l.see(site, x.get()); return nil })
	case anInt:
		return unbox[int](l, site, x.operand)
	case aFloat:
		return unbox[float64](l, site, x.operand)
	case aBool:
		return unbox[bool](l, site, x.operand)
	case aString:
		return unbox[string](l, site, x.operand)
	case aRange:
		return c.openRange(unbox[value.Range](l, site, x.operand).eval)
	default:
		return n
	}
}

//go:noinline
func unbox[T any](l *lessons, site syntax.Node, x operand[any]) *of[T] {
	return computed(func() T {
		v := x.get()
		typed, ok := v.(T)
		if !ok {
			l.see(site, v)
		}
		return typed
	})
}

func (c *compiler) openRange(eval func() value.Range) *group {
	start, stop, step := newCell[int](c), newCell[int](c), newCell[int](c)
	return &group{form: rangeForm, items: []node{reading(start), reading(stop), reading(step)}, setup: func() {
		r := eval()
		*start, *stop, *step = r.Start, r.Stop, r.Step
	}}
}
