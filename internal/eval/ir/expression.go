package ir

import (
	"slices"

	"marceau/internal/eval/primitive"
	"marceau/internal/syntax"
	"marceau/internal/value"
)

// expr compiles an expression, whose value may be boxed.
func (c *compiler) expr(e syntax.Expr) operand {
	defer c.blame(e)()
	switch e := e.(type) {
	case *syntax.Constant:
		return constant(e.Value)
	case *syntax.Bytes:
		return constant(value.Bytes(e.Value))
	case *syntax.Name:
		return c.name(e.ID)
	case *syntax.Unary:
		return c.unary(e.Op, c.typed(e.X))
	case *syntax.Binary:
		if residue := c.modular(e); residue != nil {
			return residue
		} else if e.Op == syntax.Add {
			return c.concatenated(c.addends(e))
		}
		return c.binary(e.Op, c.typed(e.X), c.typed(e.Y))
	case *syntax.Not, *syntax.Compare:
		return c.test(e)
	case *syntax.Logical:
		return c.logical(e)
	case *syntax.Conditional:
		return c.choose(c.test(e.Test), func() operand { return c.typed(e.Then) }, func() operand {
			return c.typed(e.Else)
		})
	case *syntax.Walrus:
		x := c.expr(e.Value)
		c.assign(c.scope.find(e.Name.ID), x)
		return x
	case *syntax.Attribute:
		return c.attribute(c.expr(e.X), e.Name)
	case *syntax.Index:
		return c.index(e)
	case *syntax.Call:
		return c.call(e, false)
	case *syntax.Display:
		return c.made(c.display(e))
	case *syntax.Dict:
		return c.made(c.dict(e))
	case *syntax.Comprehension:
		return c.made(c.comprehension(e))
	case *syntax.Lambda:
		hasDefault := slices.ContainsFunc(e.Params, func(p syntax.Param) bool { return p.Default != nil })
		if !hasDefault && !c.escapes[e] {
			return &closure{e, c.scope}
		}
	case *syntax.FString:
		return c.fstring(e)
	}
	return c.fragment(e)
}

// typed compiles an expression, and unboxes its value if that has always had one type.
func (c *compiler) typed(e syntax.Expr) operand { return c.narrow(primitive.Place{Node: e}, c.expr(e)) }

func isStarred(e syntax.Expr) bool {
	_, starred := e.(*syntax.Starred)
	return starred
}

func (c *compiler) display(e *syntax.Display) operand {
	var items []operand
	if !slices.ContainsFunc(e.Items, isStarred) {
		for _, item := range e.Items {
			items = append(items, c.typed(item))
		}
	} else if joined := c.spread(e.Items, e.Kind == syntax.ListKind); e.Kind != syntax.SetKind {
		return joined
	} else {
		return c.generic(func(_ *value.Thread, args []any) any { return value.SetOf(args[0].(value.Tuple)...) }, joined)
	}
	if e.Kind == syntax.SetKind {
		return c.generic(func(_ *value.Thread, items []any) any { return value.SetOf(items...) }, items...)
	}
	return c.aggregateOf(layout{kind: sequenceKind(e.Kind == syntax.ListKind)}, items...)
}

// spread compiles (*a, b) as tuple(a) + (b,).
func (c *compiler) spread(items []syntax.Expr, list bool) operand {
	var joined operand = c.aggregateOf(layout{kind: sequenceKind(list)})
	for _, item := range items {
		var part operand
		if starred, ok := item.(*syntax.Starred); ok {
			over := c.iterable(starred.X)
			back := c.blame(starred)
			part = c.collect(over, sequenceKind(list))
			back()
		} else {
			part = c.aggregateOf(layout{kind: sequenceKind(list)}, c.typed(item))
		}
		if first, ok := asItems(joined); ok && len(first.items) == 0 {
			joined = part
		} else {
			joined = c.binary(syntax.Add, joined, part)
		}
	}
	return joined
}

func (c *compiler) dict(e *syntax.Dict) operand {
	if slices.ContainsFunc(e.Entries, func(entry syntax.Entry) bool { return entry.Key == nil }) {
		return c.fragment(e)
	}
	var names []string
	var values, all []operand
	for _, entry := range e.Entries {
		key, v := c.expr(entry.Key), c.expr(entry.Value)
		if name, ok := knownStr(key); ok && !slices.Contains(names, name) {
			names = append(names, name)
		}
		values, all = append(values, v), append(all, key, v)
	}
	if len(names) == len(values) {
		return c.aggregateOf(layout{kind: dictKind, keys: names}, values...)
	}
	return c.generic(func(_ *value.Thread, args []any) any {
		d := value.DictWithRoom(len(args) / 2)
		for i := 0; i < len(args); i += 2 {
			d.Set(args[i], args[i+1])
		}
		return d
	}, all...)
}

func knownStr(x operand) (string, bool) {
	v, _ := known(x)
	text, ok := v.(string)
	return text, ok
}

func knownInt(x operand) (int, bool) {
	v, _ := known(x)
	n, ok := v.(int)
	return n, ok
}

func (c *compiler) attribute(x operand, name *syntax.Name) operand {
	if field, ok := fixedField(x, name.ID); ok {
		return field
	}
	defer c.blame(name)()
	return c.apply(primitive.Attribute(name.ID), c.box(x))
}

// fixedField gives an attribute that is known when compiling: of a module, a type or an aggregate.
func fixedField(x operand, name string) (operand, bool) {
	if a, ok := x.(*aggregate); ok {
		position := -1
		if a.class != nil {
			position = a.class.Index(name)
		} else if a.kind == recordKind {
			position = slices.Index(a.keys, name)
		}
		if position >= 0 {
			return a.items[position], true
		}
	}
	v, _ := known(x)
	switch v.(type) {
	case *value.Module, *value.Type:
		if field, ok := v.(value.HasFields).Field(name); ok {
			return constantOperand(field), true
		}
	}
	return nil, false
}
