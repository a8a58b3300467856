package builtins

import "marceau/internal/value"

// The tools here make several iterators that draw on one source.

var (
	teeType     = value.NewType("itertools._tee", nil)
	grouperType = value.NewType("itertools._grouper", nil)
)

// teeLink is an item that some of tee's iterators have yet to give. The last
// link is empty, and the collector frees those that all have passed.
type teeLink struct {
	item any
	next *teeLink
}

func teeIterators(t *value.Thread, args []any) any {
	n := value.ToInt(args[1])
	if n < 0 {
		panic(value.ValueError.New("n must be >= 0"))
	}
	const iteratorSize = 128
	value.CheckSize(n, iteratorSize)
	source := value.Iter(t, args[0])
	first := &teeLink{}
	drawing := false
	extend := func(t *value.Thread, last *teeLink) {
		if drawing {
			panic(value.RuntimeError.New("cannot re-enter the tee iterator"))
		}
		drawing = true
		defer func() { drawing = false }()
		if item, ok := source.Next(t); ok {
			last.item, last.next = item, &teeLink{}
		}
	}
	iterators := make(value.Tuple, n)
	for i := range iterators {
		link := first
		iterators[i] = value.NewIterator(t, teeType, func(t *value.Thread) (item any, ok bool) {
			if link.next == nil {
				extend(t, link)
			}
			item, link = link.item, link.next
			return item, link != nil
		})
	}
	return iterators
}

// grouping is the state that groupby shares with the iterators of its groups.
type grouping struct {
	source      *value.Iterator
	keyFunction any
	// The item that has been drawn but not given, if held is set, and its key.
	item, key any
	held      bool
	groupKey  any
	groups    int // How many have begun.
}

func startGroupBy(t *value.Thread, args []any) nextFunc {
	return (&grouping{source: value.Iter(t, args[0]), keyFunction: args[1]}).nextGroup
}

// peek makes sure that an item is held, unless there are no more.
func (g *grouping) peek(t *value.Thread) bool {
	if !g.held {
		if item, ok := g.source.Next(t); ok {
			g.item = item
			g.key = keyOf(t, g.keyFunction, item)
			g.held = true
		}
	}
	return g.held
}

func (g *grouping) nextInGroup(t *value.Thread) (any, bool) {
	if !g.peek(t) || !value.Same(g.groupKey, g.key) {
		return nil, false
	}
	g.held = false
	return g.item, true
}

func (g *grouping) nextGroup(t *value.Thread) (any, bool) {
	for unread := g.groups > 0; unread; {
		_, unread = g.nextInGroup(t)
	}
	g.groups++
	if !g.peek(t) {
		return nil, false
	}
	g.groupKey = g.key
	number := g.groups
	return value.Pair(g.key, value.NewIterator(t, grouperType, func(t *value.Thread) (any, bool) {
		if number != g.groups {
			return nil, false
		}
		return g.nextInGroup(t)
	})), true
}
