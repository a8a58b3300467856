package engine

import (
	"slices"
	"strings"

	"github.com/expr-lang/expr/vm"

	"marceau/internal/syntax"
	"marceau/internal/value"
)

// expression writes code that leaves the value of e on the stack.
func (c *compiler) expression(e syntax.Expr) {
	outer := c.at
	c.at = e.Where()
	switch e := e.(type) {
	case *syntax.Constant:
		c.push(e.Value)
	case *syntax.Bytes:
		c.push(value.Bytes(e.Value))
	case *syntax.Name:
		c.loadName(e.ID)
	case *syntax.Logical:
		c.logical(e)
	case *syntax.Compare:
		c.comparison(e)
	case *syntax.Conditional:
		c.conditional(e)
	case *syntax.Walrus:
		c.expression(e.Value)
		slot := c.keep()
		c.storeName(e.Name.ID)
		c.load(slot)
	case *syntax.Call:
		c.call(e)
	case *syntax.Display:
		c.display(e)
	case *syntax.Dict:
		c.dict(e)
	case *syntax.Comprehension:
		c.comprehension(e)
	case *syntax.Lambda:
		c.function(e)
	case *syntax.Commands:
		c.commands(e)
	case *syntax.Slice:
		c.expressions(e.Low, e.High, e.Step)
		c.apply(3, func(_ *machine, parts []any) any {
			return &value.Slice{Start: parts[0], Stop: parts[1], Step: parts[2]}
		})
	default:
		c.expressions(syntax.Children(e)...)
		c.operation(e)
	}
	c.at = outer
}

// expressions pushes each value, with None for an expression that was left out.
func (c *compiler) expressions(list ...syntax.Expr) {
	for _, e := range list {
		if e == nil {
			c.push(nil)
		} else {
			c.expression(e)
		}
	}
}

// operation finishes an expression whose children are all on the stack.
func (c *compiler) operation(e syntax.Expr) {
	a := &c.assembler
	switch e := e.(type) {
	case *syntax.Unary:
		emitCall(a, func(x any) any { return value.Unary(e.Op, x) })
	case *syntax.Not:
		emitCall(a, value.Truth)
		c.emit(vm.OpNot, 0)
	case *syntax.Binary:
		emitCall(a, func(x, y any) any { return value.Binary(e.Op, x, y) })
	case *syntax.Attribute:
		c.at = e.Name.Span
		c.apply(1, func(m *machine, x []any) any { return value.Attr(m.thread, x[0], e.Name.ID) })
	case *syntax.Index:
		c.apply(2, func(m *machine, x []any) any { return value.Item(m.thread, x[0], x[1]) })
	case *syntax.Starred:
		c.apply(1, func(m *machine, x []any) any { return spread(value.Collect(m.thread, x[0])) })
	case *syntax.FString:
		c.apply(len(e.Parts), func(_ *machine, parts []any) any { return joinStrings(parts) })
	case *syntax.Formatted:
		if e.Spec == nil {
			c.push("")
		}
		emitCall(a, func(x, spec any) any { return value.Format(value.Convert(x, e.Conversion), spec.(string)) })
	}
}

func joinStrings(parts []any) string {
	size := 0
	for _, part := range parts {
		size += len(part.(string))
	}
	value.CheckSize(size, 1)
	var joined strings.Builder
	joined.Grow(size)
	for _, part := range parts {
		joined.WriteString(part.(string))
	}
	return joined.String()
}

func (c *compiler) logical(e *syntax.Logical) {
	c.expression(e.X)
	first := c.keep()
	decided := c.branch(!e.And)
	c.expression(e.Y)
	end := c.jump(vm.OpJump)
	c.landBranch(decided)
	c.load(first)
	c.land(end)
}

func (c *compiler) conditional(e *syntax.Conditional) {
	c.expression(e.Test)
	otherwise := c.branch(false)
	c.expression(e.Then)
	end := c.jump(vm.OpJump)
	c.landBranch(otherwise)
	c.expression(e.Else)
	c.land(end)
}

func (c *compiler) comparison(e *syntax.Compare) {
	c.expression(e.Operands[0])
	var failures []label
	for i, op := range e.Ops {
		c.expression(e.Operands[i+1])
		last, middle := i == len(e.Ops)-1, 0
		if !last {
			middle = c.keep()
		}
		c.apply(2, func(m *machine, x []any) any { return value.Compare(m.thread, op, x[0], x[1]) })
		if !last {
			failures = append(failures, c.jump(vm.OpJumpIfFalse))
			c.pop()
			c.load(middle)
		}
	}
	for _, failure := range failures {
		c.land(failure)
	}
}

// spread is the value of *x while it waits on the stack.
type spread []any

// flatten copies operands, opening each spread.
func flatten(operands []any) []any {
	items := make([]any, 0, len(operands))
	for _, operand := range operands {
		if inner, ok := operand.(spread); ok {
			value.CheckSize(len(items)+len(inner), value.ItemSize)
			items = append(items, inner...)
		} else {
			items = append(items, operand)
		}
	}
	return items
}

func (c *compiler) display(e *syntax.Display) {
	c.expressions(e.Items...)
	c.apply(len(e.Items), func(_ *machine, operands []any) any {
		switch items := flatten(operands); e.Kind {
		case syntax.ListKind:
			return &value.List{Items: items}
		case syntax.SetKind:
			return value.SetOf(items...)
		default:
			return value.Tuple(items)
		}
	})
}

func (c *compiler) dict(e *syntax.Dict) {
	for _, entry := range e.Entries {
		c.expressions(entry.Key, entry.Value)
	}
	c.apply(2*len(e.Entries), func(m *machine, operands []any) any {
		d := &value.Dict{}
		d.Reserve(len(e.Entries))
		for i, entry := range e.Entries {
			if entry.Key == nil {
				d.Merge(toMapping(m.thread, operands[2*i+1]))
			} else {
				d.Set(operands[2*i], operands[2*i+1])
			}
		}
		return d
	})
}

// toMapping reads the operand of **: a dict, or anything with keys() and items.
func toMapping(t *value.Thread, v any) *value.Dict {
	if d, ok := value.AsMapping(v); ok {
		return d
	}
	keys, ok := value.FindAttr(t, v, "keys")
	if !ok {
		panic(value.TypeError.New("'%s' object is not a mapping", value.TypeName(v)))
	}
	d := &value.Dict{}
	for key := range value.Each(t, value.Call(t, keys)) {
		d.Set(key, value.Item(t, v, key))
	}
	return d
}

// noSelf stands in the receiver's place when an attribute is not a method.
type noSelf struct{}

func (c *compiler) call(e *syntax.Call) {
	if attribute, ok := e.Func.(*syntax.Attribute); ok {
		c.method(attribute)
	} else {
		c.expression(e.Func)
		c.push(noSelf{})
	}
	c.expressions(e.Args...)
	for _, keyword := range e.Keywords {
		c.expression(keyword.Value)
	}
	starred := slices.ContainsFunc(e.Args, isStarred)
	positional := 2 + len(e.Args)
	c.apply(positional+len(e.Keywords), func(m *machine, operands []any) any {
		args := operands[1:positional]
		if _, unbound := args[0].(noSelf); unbound {
			args = args[1:]
		}
		if starred {
			args = flatten(args)
		}
		return value.ToCallable(operands[0]).Call(m.thread, args, keywords(m.thread, e, operands[positional:]))
	})
}

// method pushes the function that an attribute names, and its receiver.
func (c *compiler) method(attribute *syntax.Attribute) {
	c.expression(attribute.X)
	outer := c.at
	c.at = attribute.Name.Span
	c.apply(1, func(m *machine, operands []any) any {
		self := operands[0]
		function, wantsSelf := value.AttrToCall(m.thread, self, attribute.Name.ID)
		m.push(function)
		if wantsSelf {
			return self
		}
		return noSelf{}
	})
	c.at = outer
}

func keywords(t *value.Thread, e *syntax.Call, values []any) []value.Keyword {
	var list []value.Keyword
	for i, keyword := range e.Keywords {
		if keyword.Name == "" {
			list = append(list, value.Keywords(toMapping(t, values[i]))...)
		} else {
			list = append(list, value.Keyword{Name: keyword.Name, Value: values[i]})
		}
	}
	return list
}
