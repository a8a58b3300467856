package ir

import (
	"slices"

	"marceau/internal/eval/primitive"
	"marceau/internal/syntax"
	"marceau/internal/value"
)

var expectedTypes = []*value.Type{value.BytesType}

// Expect makes compiled code use the fast forms of some types' methods. Call it from an init function.
func Expect(types ...*value.Type) { expectedTypes = append(expectedTypes, types...) }

// likelyMethod gives the method that a receiver has, if its type is known, or else the one that it
// has if it is of a core or an expected type. The fast forms of those check the receiver when they run.
func likelyMethod(receiver operand, name string) (method *value.Builtin, certain bool) {
	attachToTypes()
	if in, ok := receiver.(*Instr); ok && in.Type != boxedType {
		typ := typesOfScalars[in.Type]
		return typ.Method(name), typ.Method(name) != nil
	}
	if v, fixed := known(receiver); fixed && slices.Contains(expectedTypes, value.TypeOf(v)) {
		method = value.TypeOf(v).Method(name)
		return method, method != nil
	}
	if k, _ := kindOf(receiver); isSequence(receiver) {
		method = map[kind]*value.Type{tupleKind: value.TupleType, listKind: value.ListType}[k].Method(name)
		return method, method != nil
	}
	for _, typ := range slices.Concat([]*value.Type{value.StrType}, containerTypes, expectedTypes) {
		method = typ.Method(name)
		if method != nil && method.Intrinsic != nil {
			return method, false
		}
	}
	return nil, false
}

func (c *compiler) methodCall(e *syntax.Call, receiver operand, name *syntax.Name) operand {
	method, certain := likelyMethod(receiver, name.ID)
	if method != nil && method.Effect != value.NoEffect {
		c.needEffect(name.ID + "()")
	}
	back := c.blame(name)
	fallback := primitive.Fallback{Method: name.ID, Lookup: c.site()}
	if c.exact && !certain && slices.ContainsFunc(syntax.Children(e)[1:], c.isActive) {
		c.apply(primitive.HasMethod(name.ID), c.box(receiver))
	}
	back()
	expansion := expansionOf(method)
	args := c.arguments(e, expansion)
	args.values = append([]operand{receiver}, args.values...)
	fallback.Keywords = args.names
	generic := func() operand { return c.checked(primitive.Generic(), &fallback, c.boxAll(args.values)...) }
	if expansion != nil {
		if result := c.expand(expansion, builtinCall{arguments: args}); result != nil {
			return result
		}
	} else if method != nil {
		if forms := formsOf(method); forms != nil {
			return c.fieldOr(name.ID, args, func() operand {
				if !certain {
					return c.applyForms(forms, method.Effect, fallback, args, generic)
				} else if result := c.callingBack(method, args); result != nil {
					return result
				}
				byPosition := primitive.Fallback{Method: name.ID, Lookup: fallback.Lookup}
				return c.applyForms(forms, method.Effect, byPosition, c.completed(method, args), generic)
			})
		}
	}
	return generic()
}

// isActive says whether evaluating an argument could raise or have an effect.
func (c *compiler) isActive(e syntax.Expr) bool {
	switch e := e.(type) {
	case *syntax.Constant:
		return false
	case *syntax.Name:
		variable := c.scope.find(e.ID)
		return variable.outer == nil || variable.cell != nil
	case *syntax.Display:
		return e.Kind == syntax.SetKind || slices.ContainsFunc(e.Items, c.isActive)
	}
	return true
}

// fieldOr compiles r.get('key'), for a key that a record is known to have, and any other call by compile.
func (c *compiler) fieldOr(method string, args arguments, compile func() operand) operand {
	a, ok := args.values[0].(*aggregate)
	if ok && method == "get" && a.keys != nil && len(args.names) == 0 && 2 <= len(args.values) &&
		len(args.values) <= 3 {
		if position := a.position(args.values[1]); position >= 0 {
			return a.items[position]
		}
	}
	return compile()
}

var join = &Expansion{draws: argument(0), drains: true, expand: func(c *compiler, call builtinCall) operand {
	if !call.takes(2, 2) || !has(call.values[0], strType) || has(call.values[1], boxedType) {
		return nil
	}
	if in, ok := call.values[1].(*Instr); ok && in.Type != strType {
		return nil
	}
	var parts operand
	if separator, fixed := knownStr(call.values[0]); fixed && isIterator(call.values[1]) {
		gathered := c.gatherBy(func(item primitive.Type) primitive.Gathering {
			if item == strType {
				return primitive.Joining(separator)
			}
			return primitive.SequenceOf(item.Sequence())
		}, false, func(body loopBody) { c.each(call.values[1], body) })
		if gathered.Type == strType {
			return gathered
		}
		parts = c.sequenceOf(tupleKind, gathered)
	} else {
		parts = c.collect(call.values[1], tupleKind)
	}
	if itemType(parts, strType) != strType {
		call.values[1] = parts
		return nil
	}
	return c.apply(primitive.JoinText(), call.values[0].(*Instr), c.slice(parts, strType))
}}
