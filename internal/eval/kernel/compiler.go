package kernel

import (
	"fmt"
	"slices"

	"marceau/internal/eval/engine"
	"marceau/internal/syntax"
	"marceau/internal/value"
)

// compiler turns one function, with all that it calls, into closures.
type compiler struct {
	run     *runtime
	lessons *lessons
	frame   *frame // Set inside a procedure.
	// inlining lists the functions whose bodies are being compiled, outermost first.
	inlining   []*syntax.Lambda
	procedures []*procedure
	// depth is at least how many calls tier 1 would have under way here.
	depth, deepest int
	nodes          int
	// mirrors counts the loop variables that tier 1 captures.
	mirrors int
}

// maxNodes bounds the code that inlining can make.
const maxNodes = 20_000

// refusal is why a function can have no kernel.
type refusal string

func (r refusal) Error() string { return string(r) }

func refuse(format string, args ...any) {
	panic(&value.Interrupt{Cause: refusal(fmt.Sprintf(format, args...))})
}

// deeper counts the calls that tier 1 would make around what is compiled next.
func (c *compiler) deeper(calls int) (back func()) {
	c.depth += calls
	c.deepest = max(c.deepest, c.depth)
	return func() { c.depth -= calls }
}

// expr compiles an expression, whose value may be boxed.
func (c *compiler) expr(e syntax.Expr, s *scope) node {
	if c.nodes++; c.nodes > maxNodes {
		refuse("it is too large")
	}
	switch e := e.(type) {
	case *syntax.Constant:
		return constantOf(e.Value)
	case *syntax.Bytes:
		return constantOf(value.Bytes(e.Value))
	case *syntax.Name:
		return c.name(e.ID, s)
	case *syntax.Unary:
		return c.unary(e, e.Op, c.typed(e.X, s))
	case *syntax.Binary:
		if wide := c.modular(e, s); wide != nil {
			return wide
		}
		return c.binary(e, e.Op, c.typed(e.X, s), c.typed(e.Y, s))
	case *syntax.Not, *syntax.Compare:
		return c.test(e, s)
	case *syntax.Logical:
		return c.logical(e, s)
	case *syntax.Conditional:
		return c.conditional(e, s)
	case *syntax.Walrus:
		return c.walrus(e, s)
	case *syntax.Attribute:
		return c.attribute(c.expr(e.X, s), e.Name.ID)
	case *syntax.Index:
		return c.index(e, s)
	case *syntax.Call:
		return c.call(e, s)
	case *syntax.Display:
		return c.display(e, s)
	case *syntax.Comprehension:
		return c.comprehension(e, s)
	case *syntax.Lambda:
		return c.lambda(e, s)
	case *syntax.FString:
		return c.fstring(e, s)
	}
	return c.fragment(e, s)
}

// typed compiles an expression, unboxing its value if that has always had one type.
func (c *compiler) typed(e syntax.Expr, s *scope) node { return c.narrow(e, c.expr(e, s)) }

func (c *compiler) typedAll(list []syntax.Expr, s *scope) []node {
	nodes := make([]node, len(list))
	for i, e := range list {
		nodes[i] = c.typed(e, s)
	}
	return nodes
}

func isStarred(e syntax.Expr) bool {
	_, is := e.(*syntax.Starred)
	return is
}

func (c *compiler) display(e *syntax.Display, s *scope) node {
	if slices.ContainsFunc(e.Items, isStarred) {
		return c.starredDisplay(e, s)
	}
	items := c.typedAll(e.Items, s)
	switch e.Kind {
	case syntax.SetKind:
		tuple := c.groupOf(tupleForm, items...).box()
		return computed(func() any { return value.SetOf(tuple().(value.Tuple)...) })
	case syntax.ListKind:
		return c.groupOf(listForm, items...)
	default:
		return c.groupOf(tupleForm, items...)
	}
}

// starredDisplay compiles (*a, b) as tuple(a) + (b,).
func (c *compiler) starredDisplay(e *syntax.Display, s *scope) node {
	if e.Kind == syntax.SetKind {
		return c.fragment(e, s)
	}
	var joined node
	for _, item := range e.Items {
		var part node
		if starred, ok := item.(*syntax.Starred); ok {
			part = c.collect(starred.X, s, e.Kind == syntax.ListKind)
		} else {
			part = c.groupOf(form(value.BoolToInt(e.Kind == syntax.ListKind)), c.typed(item, s))
		}
		if joined != nil {
			part = c.binary(e, syntax.Add, joined, part)
		}
		joined = part
	}
	return joined
}

func (c *compiler) attribute(x node, name string) node {
	if v, ok := known(x); ok {
		if fixedField, ok := constantField(v, name); ok {
			return constantOf(fixedField)
		}
	}
	if g, ok := x.(*group); ok && g.class != nil {
		if i := g.class.Index(name); i >= 0 {
			return g.items[i].after(g.setup)
		}
	}
	r, eval := c.run, x.box()
	var class *value.TupleClass
	position := -1
	return computed(func() any {
		v := eval()
		if named, ok := v.(*value.NamedTuple); ok {
			if named.Class != class {
				class, position = named.Class, named.Class.Index(name)
			}
			if position >= 0 {
				return named.Tuple[position]
			}
		}
		return value.Attr(r.thread, v, name)
	})
}

// constantField reads a member of a module or a type, which cannot change.
func constantField(v any, name string) (any, bool) {
	switch v := v.(type) {
	case *value.Module:
		return v.Field(name)
	case *value.Type:
		return v.Field(name)
	}
	return nil, false
}

// fragment leaves one expression to tier 1, without giving up the rest.
func (c *compiler) fragment(e syntax.Expr, s *scope) node {
	if len(syntax.WalrusNames(e)) > 0 {
		refuse("it uses := inside an expression that has no specialised form")
	}
	compiled := engine.CompileFragment(e)
	captures := make([]func() *engine.Cell, len(compiled.Free()))
	for i, name := range compiled.Free() {
		captures[i] = c.capture(name, s)
	}
	r, globals := c.run, s.globals()
	return computed(func() any {
		cells := make([]*engine.Cell, len(captures))
		for i, capture := range captures {
			cells[i] = capture()
		}
		return compiled.Run(r.thread, cells, globals)
	})
}
