package kernel

import (
	"slices"

	"marceau/internal/value"
)

// node is a compiled expression. Its Go type is the type of its value.
type node interface {
	// box gives code that evaluates the node to a shell value.
	box() func() any
	// discard gives code that evaluates the node for its failures alone, or nil
	// if it is stable: a constant or a variable, which is free to read again.
	discard() func()
	// after gives a node that runs setup first.
	after(setup func()) node
	// newVariable makes a stable node of the same type.
	newVariable(c *compiler) node
	// assign gives code that sets a variable, or nil if from has another type.
	assign(from node) func()
	// assignThen is assign, followed by a step of a loop, which may be nil.
	assignThen(from node, step func() bool) func() bool
	// choose gives "n if test else other", or nil if other has another type.
	choose(c *compiler, test func() bool, other node) node
}

// of is a node whose value is one Go value: an int, a float64, a bool, a string,
// an any that is boxed already, or a slice that stands for a tuple or a list.
type of[T any] struct {
	operand[T]
	constant bool
	list     bool
	// boxing, if set, is told when a list that has a name is boxed or copied.
	boxing func()
}

// operand reads a stable node without a call.
type operand[T any] struct {
	at   *T
	eval func() T
}

func (o operand[T]) get() T {
	if o.at != nil {
		return *o.at
	}
	return o.eval()
}

func computed[T any](eval func() T) *of[T] { return &of[T]{operand: operand[T]{eval: eval}} }

func reading[T any](at *T) *of[T] {
	return &of[T]{operand: operand[T]{at, func() T { return *at }}}
}

func fixed[T any](v T) *of[T] {
	n := reading(&v)
	n.constant = true
	return n
}

func (n *of[T]) asList(list bool) *of[T] {
	n.list = list
	return n
}

func (n *of[T]) box() func() any {
	if n.boxing != nil {
		n.boxing()
	}
	switch n := node(n).(type) {
	case *of[any]:
		return n.eval
	case *of[[]int]:
		return boxItems(n)
	case *of[[]float64]:
		return boxItems(n)
	case *of[[]string]:
		return boxItems(n)
	case *of[[]any]:
		return boxItems(n)
	}
	if n.constant {
		var boxed any = *n.at
		return func() any { return boxed }
	}
	x := n.operand
	return func() any { return x.get() }
}

//go:noinline
func boxItems[T any](n *of[[]T]) func() any {
	return func() any {
		list := value.ListOf(n.get())
		if n.list {
			return list
		}
		return value.Tuple(list.Items)
	}
}

func (n *of[T]) discard() func() {
	if n.at != nil {
		return nil
	}
	return func() { n.eval() }
}

//go:noinline
func (n *of[T]) after(setup func()) node {
	if setup == nil {
		return n
	}
	x := n.operand
	later := computed(func() T { setup(); return x.get() }).asList(n.list)
	later.boxing = n.boxing
	return later
}

func (n *of[T]) newVariable(c *compiler) node { return reading(newCell[T](c)).asList(n.list) }

//go:noinline
func (n *of[T]) assign(from node) func() {
	if boxed, ok := node(n).(*of[any]); ok {
		at, eval := boxed.at, from.box()
		return func() { *at = eval() }
	}
	same, ok := from.(*of[T])
	if !ok || same.list != n.list {
		return nil
	}
	if same.boxing != nil {
		same.boxing()
	}
	at, x := n.at, same.operand
	return func() { *at = x.get() }
}

//go:noinline
func (n *of[T]) assignThen(from node, step func() bool) func() bool {
	same, ok := from.(*of[T])
	if !ok || same.list || n.list {
		return assignThen(n, from, step)
	}
	at, x := n.at, same.operand
	return func() bool { *at = x.get(); return step == nil || step() }
}

func assignThen(variable, from node, step func() bool) func() bool {
	store := variable.assign(from)
	if store == nil {
		return nil
	}
	return func() bool { store(); return step == nil || step() }
}

//go:noinline
func (n *of[T]) choose(_ *compiler, test func() bool, other node) node {
	same, ok := other.(*of[T])
	if !ok || same.list != n.list || n.boxing != nil || same.boxing != nil {
		return nil
	}
	x, y := n.operand, same.operand
	return computed(func() T {
		if test() {
			return x.get()
		}
		return y.get()
	}).asList(n.list)
}

// boxed is a node as a shell value.
func boxed(n node) *of[any] {
	if already, ok := n.(*of[any]); ok {
		return already
	}
	return computed(n.box())
}

// constantOf makes a node of a value that is known when compiling.
func constantOf(v any) node {
	switch v := v.(type) {
	case int:
		return fixed(v)
	case float64:
		return fixed(v)
	case bool:
		return fixed(v)
	case string:
		return fixed(v)
	case value.Range:
		return &group{form: rangeForm, items: []node{fixed(v.Start), fixed(v.Stop), fixed(v.Step)}}
	}
	return fixed(v)
}

// known gives the value of a constant.
func known(n node) (any, bool) {
	switch n := n.(type) {
	case *of[int]:
		return knownOf(n)
	case *of[float64]:
		return knownOf(n)
	case *of[bool]:
		return knownOf(n)
	case *of[string]:
		return knownOf(n)
	case *of[any]:
		return knownOf(n)
	}
	return nil, false
}

func knownOf[T any](n *of[T]) (any, bool) {
	if !n.constant {
		return nil, false
	}
	return *n.at, true
}

// inOrder joins pieces of code, of which any may be nil. If all are, so is the result.
func inOrder(steps ...func()) func() {
	steps = slices.DeleteFunc(slices.Clone(steps), func(step func()) bool { return step == nil })
	switch len(steps) {
	case 0:
		return nil
	case 1:
		return steps[0]
	case 2:
		first, second := steps[0], steps[1]
		return func() { first(); second() }
	}
	return func() {
		for _, step := range steps {
			step()
		}
	}
}

// always makes code that may be nil safe to call.
func always(step func()) func() {
	if step == nil {
		return func() {}
	}
	return step
}

// settle evaluates a node once: it gives a stable node, and the code, which may
// be nil, that must run before that is read.
func (c *compiler) settle(n node) (stable node, setup func()) {
	if g, ok := n.(*group); ok {
		bare := *g
		bare.setup = nil
		return &bare, g.setup
	}
	if n.discard() == nil {
		return n, nil
	}
	variable := n.newVariable(c)
	return variable, variable.assign(n)
}

// settleAll settles nodes from left to right.
func (c *compiler) settleAll(nodes []node) (stable []node, setup func()) {
	stable, setups := make([]node, len(nodes)), make([]func(), len(nodes))
	for i, n := range nodes {
		stable[i], setups[i] = c.settle(n)
	}
	return stable, inOrder(setups...)
}
