package kernel

import (
	"slices"

	"marceau/internal/value"
)

// group is a tuple, a list or a range of a known size that is never built: each
// item is a stable node of its own, which may be read once setup has run.
type group struct {
	form   form
	class  *value.TupleClass // Set for a named tuple.
	setup  func()
	items  []node // For a range: its start, stop and step.
	boxing func()
}

type form int

const (
	tupleForm form = iota
	listForm
	rangeForm
)

func (c *compiler) groupOf(kind form, items ...node) *group {
	stable, setup := c.settleAll(items)
	return &group{form: kind, setup: setup, items: stable}
}

// asSequence gives a group that is a tuple or a list.
func asSequence(n node) (*group, bool) {
	g, ok := n.(*group)
	return g, ok && g.form != rangeForm
}

//go:noinline
func (g *group) bounds() func() value.Range {
	setup := g.setup
	start, stop, step := g.items[0].(*of[int]).at, g.items[1].(*of[int]).at, g.items[2].(*of[int]).at
	return func() value.Range {
		if setup != nil {
			setup()
		}
		return value.Range{Start: *start, Stop: *stop, Step: *step}
	}
}

func (g *group) box() func() any {
	if g.boxing != nil {
		g.boxing()
	}
	if g.form == rangeForm {
		bounds := g.bounds()
		return func() any { return bounds() }
	}
	setup, items := always(g.setup), boxAll(g.items)
	return func() any {
		setup()
		fields := make(value.Tuple, len(items))
		for i, item := range items {
			fields[i] = item()
		}
		switch {
		case g.class != nil:
			return g.class.New(fields...)
		case g.form == listForm:
			return &value.List{Items: fields}
		}
		return fields
	}
}

func boxAll(nodes []node) []func() any {
	boxes := make([]func() any, len(nodes))
	for i, n := range nodes {
		boxes[i] = n.box()
	}
	return boxes
}

func (g *group) discard() func() { return g.setup }

func (g *group) after(setup func()) node {
	later := *g
	later.setup = inOrder(setup, g.setup)
	return &later
}

// newVariable has room for two copies: see assign.
func (g *group) newVariable(c *compiler) node {
	variable := &group{form: g.form, class: g.class}
	for range 2 {
		for _, item := range g.items {
			variable.items = append(variable.items, item.newVariable(c))
		}
	}
	variable.items = variable.items[: len(g.items) : 2*len(g.items)]
	return variable
}

// assign goes through the spare copy, because the new items may be read from the
// old, as in (b, a + b).
func (g *group) assign(from node) func() {
	same, ok := from.(*group)
	if !ok || same.form != g.form || same.class != g.class || len(same.items) != len(g.items) {
		return nil
	}
	if same.boxing != nil {
		same.boxing()
	}
	spare := g.items[len(g.items) : 2*len(g.items)]
	saves, stores := []func(){same.setup}, []func(){}
	for i, item := range same.items {
		if _, nested := item.(*group); nested || g.holds(item) {
			saves = append(saves, spare[i].assign(item))
			if saves[len(saves)-1] == nil {
				return nil
			}
			item = spare[i]
		}
		if stores = append(stores, g.items[i].assign(item)); stores[i] == nil {
			return nil
		}
	}
	return always(inOrder(append(saves, stores...)...))
}

func (g *group) assignThen(from node, step func() bool) func() bool { return assignThen(g, from, step) }

func (g *group) holds(n node) bool {
	return slices.ContainsFunc(g.items, func(item node) bool {
		inner, nested := item.(*group)
		return item == n || nested && inner.holds(n)
	})
}

func (g *group) choose(c *compiler, test func() bool, other node) node {
	variable := g.newVariable(c)
	first, second := variable.assign(g), variable.assign(other)
	if second == nil {
		return nil
	}
	return variable.after(func() {
		if test() {
			first()
		} else {
			second()
		}
	})
}

// isList says whether a node is, or holds, a list that is not boxed.
func isList(n node) bool {
	if g, ok := n.(*group); ok {
		return g.form == listForm || slices.ContainsFunc(g.items, isList)
	}
	all, ok := asItems(n)
	return ok && all.isList()
}
