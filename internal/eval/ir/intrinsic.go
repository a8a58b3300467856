package ir

import (
	"math"
	"slices"
	"sync"

	"marceau/internal/eval/primitive"
	"marceau/internal/syntax"
	"marceau/internal/types/collections"
	"marceau/internal/value"
)

// Expansion is the fast form of a builtin that is more than a primitive: it compiles a call to
// loops and other instructions. A builtin is given one with value.Builtin.With.
type Expansion struct {
	// expand gives the result, or else nil, before it has emitted anything that could raise.
	expand func(c *compiler, call builtinCall) operand
	// written, if set, is offered the call before its arguments are compiled.
	written func(c *compiler, e *syntax.Call) operand
	// draws says which of n positional arguments are only looped over, once. A method's receiver does not count.
	draws func(position, n int) bool
	// lazy is set if the result is an *iterator.
	lazy bool
	// drains is set if the boxed form goes through those arguments with value.Each before it returns.
	drains bool
}

// IsIntrinsic implements value.Intrinsic.
func (*Expansion) IsIntrinsic() {}

// builtinCall is a call that an Expansion is asked about.
type builtinCall struct {
	arguments
	callee operand
}

// takes says whether the call has no keywords, and so many arguments.
func (call builtinCall) takes(least, most int) bool {
	return len(call.names) == 0 && least <= len(call.values) && len(call.values) <= most
}

func argument(wanted int) func(position, n int) bool {
	return func(position, _ int) bool { return position == wanted }
}

// Drains is for a builtin whose first argument may be a loop that pushes its items: see
// value.NewPushedIterator. A generator expression there stays compiled code.
var Drains = &Expansion{draws: argument(0), drains: true}

func builtinOf(callee operand) *value.Builtin {
	attachToTypes()
	switch v, _ := known(callee); v := v.(type) {
	case *value.Builtin:
		return v
	case *value.Type:
		return v.Constructor()
	}
	return nil
}

func expansionOf(b *value.Builtin) *Expansion {
	if b == nil {
		return nil
	}
	expansion, _ := b.Intrinsic.(*Expansion)
	return expansion
}

// attachToTypes gives their fast forms to the constructors and methods of the core types, which
// are declared below this package. Every other builtin is given its own where it is declared.
var attachToTypes func()

func init() {
	attachToTypes = sync.OnceFunc(func() {
		for typ, intrinsic := range map[*value.Type]value.Intrinsic{
			value.IntType: primitive.IntForms(), value.FloatType: primitive.FloatForms(), value.StrType: strOf,
			value.BoolType: boolOf, value.RangeType: rangeOf, value.TupleType: tupleOf, value.ListType: listOf,
			value.SetType: setOf, value.FrozenSetType: Drains, value.DictType: dictOf, value.ReversedType: reversed,
			collections.CounterType: counterOf,
		} {
			if constructor := typ.Constructor(); constructor != nil {
				constructor.With(intrinsic)
			}
		}
		attachToMethods()
	})
}

func attachToMethods() {
	for name, forms := range primitive.TextMethods() {
		value.StrType.Method(name).With(forms)
	}
	for name, forms := range primitive.ContainerMethods() {
		for _, typ := range containerTypes {
			if method := typ.Method(name); method != nil && (name != "pop" || typ == value.ListType) {
				method.With(forms)
			}
		}
	}
	for _, typ := range []*value.Type{value.TupleType, value.ListType} {
		typ.Method("count").With(primitive.CountForms())
		typ.Method("index").With(primitive.IndexForms())
	}
	value.StrType.Method("join").With(join)
	value.StrType.Method("format").With(formatTemplate)
	value.BytesType.Method("decode").With(primitive.DecodeForms())
	value.ListType.Method("extend").With(Drains)
	value.SetType.Method("update").With(Drains)
	value.IntType.Method("bit_count").With(primitive.Forms{primitive.Plain(primitive.BitCount)})
	value.IntType.Method("bit_length").With(primitive.Forms{primitive.Plain(primitive.BitLength)})
	value.FloatType.Method("is_integer").With(primitive.Forms{
		primitive.Plain(func(f float64) bool { return f-math.Trunc(f) == 0 }),
	})
}

var containerTypes = []*value.Type{value.ListType, value.DictType, value.SetType, collections.DequeType}

func (c *compiler) callBuiltin(callee operand, b *value.Builtin, args arguments, drawn bool) operand {
	if moment := constantMoment(callee, args); moment != nil {
		return moment
	}
	if b.Effect != value.NoEffect && !c.takesBack(b) {
		c.needEffect(b.QualifiedName() + "()")
	}
	generic := func() operand { return c.genericCall(callee, args) }
	switch intrinsic := b.Intrinsic.(type) {
	case primitive.Forms, *CallingBack:
		forms := formsOf(b)
		// Other methods' forms serve several types, which a method that is named with its type must not.
		if b.IsMethod() && forms[0].Params[0] != strType {
			break
		} else if result := c.callingBack(b, args); result != nil {
			return result
		}
		function, _ := known(callee)
		call := func(t *value.Thread, args []any) any { return value.ToCallable(function).Call(t, args, nil) }
		return c.applyForms(forms, b.Effect, primitive.Fallback{Func: call}, c.completed(b, args), generic)
	case *Expansion:
		if intrinsic.lazy && !drawn || b.IsMethod() {
			break
		}
		if result := c.expand(intrinsic, builtinCall{args, callee}); result != nil {
			return result
		}
	}
	return generic()
}

// expand gives an expansion's result. If there is none, it leaves the arguments ready for the boxed form.
func (c *compiler) expand(expansion *Expansion, call builtinCall) operand {
	if expansion.expand != nil {
		if result := expansion.expand(c, call); result != nil {
			return c.made(result)
		}
	}
	if i := slices.IndexFunc(call.values, isIterator); i >= 0 && expansion.drains {
		// The iterator must be made last, since its instructions run during the call.
		for j, x := range call.values {
			if j != i {
				call.values[j] = c.box(x)
			}
		}
		call.values[i] = c.pushed(call.values[i].(*iterator))
	}
	return nil
}

func isIterator(x operand) bool {
	_, ok := x.(*iterator)
	return ok
}

// pushed makes a real iterator of a loop.
func (c *compiler) pushed(it *iterator) *Instr {
	consumer := param(boxedType)
	body := c.newBlock(func() *Instr {
		return c.each(it, func(item operand) *Instr {
			return c.emit(&Instr{Op: Yield, Type: boolType, Args: []*Instr{consumer, c.box(item)}})
		})
	})
	return c.emit(&Instr{Op: Lazy, Blocks: []*Block{body}, Params: []*Instr{consumer}})
}

// completed gives an argument by position for each of a builtin's parameters, if only then is there a form for so many.
func (c *compiler) completed(b *value.Builtin, args arguments) arguments {
	hasForm := func(count int) bool {
		return slices.ContainsFunc(formsOf(b), func(p *primitive.Primitive) bool { return len(p.Params) == count })
	}
	signature := b.Signature()
	count := len(signature.Names)
	if len(args.names) == 0 && hasForm(len(args.values)) || !signature.Fits(count) || !hasForm(count) {
		return args
	}
	if params, fit := c.bind(signature, args, nil); fit {
		return positional(params...)
	}
	return args
}

// applyForms uses the first form that fits. One that a boxed argument may fit is tried when it runs.
func (c *compiler) applyForms(forms primitive.Forms, effect value.Effect, fallback primitive.Fallback, args arguments,
	generic func() operand,
) operand {
	forms = slices.DeleteFunc(slices.Clone(forms), func(p *primitive.Primitive) bool {
		return len(args.names) > 0 || len(p.Params) != len(args.values) || p.Guess && !c.speculates()
	})
	values := slices.Clone(args.values)
	for i := range values {
		if slices.ContainsFunc(forms, func(p *primitive.Primitive) bool { return p.Params[i] != boxedType }) {
			values[i] = c.narrow(c.part(i), values[i])
		}
	}
	for _, p := range forms {
		if slices.EqualFunc(p.Params, values, fits) {
			return c.applyForm(p, effect, fallback, values)
		}
	}
	var from func(i int) operand
	from = func(i int) operand {
		if i == len(forms) {
			return generic()
		} else if !slices.EqualFunc(forms[i].Params, values, mayFit) {
			return from(i + 1)
		}
		p, unboxed := forms[i], slices.Clone(values)
		return c.choose(c.haveTypes(p.Params, values), func() operand {
			for j, x := range values {
				if !fits(p.Params[j], x) {
					unboxed[j] = c.apply(primitive.Unbox(p.Params[j]), x.(*Instr))
				}
			}
			return c.applyForm(p, effect, fallback, unboxed)
		}, func() operand { return from(i + 1) })
	}
	return from(0)
}

func fits(wanted primitive.Type, x operand) bool {
	if wanted.IsSequence() {
		return isSequence(x) && itemType(x, wanted.Item()) == wanted.Item()
	}
	return wanted == boxedType || has(x, wanted) || wanted == floatType && has(x, intType)
}

func mayFit(wanted primitive.Type, x operand) bool {
	_, fixed := known(x)
	return fits(wanted, x) || wanted.IsScalar() && has(x, boxedType) && !fixed
}

func (c *compiler) haveTypes(types []primitive.Type, values []operand) *Instr {
	if len(types) == 0 {
		return constant(true)
	} else if fits(types[0], values[0]) {
		return c.haveTypes(types[1:], values[1:])
	}
	first := c.apply(primitive.HasType(), values[0].(*Instr), constant(int(types[0])))
	return c.and(first, func() *Instr { return c.haveTypes(types[1:], values[1:]) })
}

func (c *compiler) applyForm(p *primitive.Primitive, effect value.Effect, fallback primitive.Fallback,
	values []operand) operand {
	if effect == value.NoEffect && fallback.Func != nil && p.Result.IsNumber() {
		if folded := fold(fallback.Func, values...); folded != nil {
			return folded
		}
	}
	args := make([]*Instr, len(values))
	for i, x := range values {
		switch wanted := p.Params[i]; {
		case i == p.Key-1:
		case wanted == floatType:
			args[i] = c.asFloat(x)
		case wanted.IsSequence():
			// Only a receiver may be a list: a method that takes a tuple refuses one.
			if k, _ := kindOf(x); k == listKind && (i > 0 || fallback.Func != nil) {
				return c.checked(primitive.Generic(), &fallback, c.boxAll(values)...)
			} else if k == listKind {
				name := fallback.Method
				fallback.Func = func(t *value.Thread, args []any) any {
					return value.Call(t, value.Attr(t, rebuilt(listKind, args[0]), name), args[1:]...)
				}
			}
			fallthrough
		default:
			args[i] = c.flatten(x, &shape{typ: wanted})[0]
		}
	}
	if p.Key > 0 {
		args[p.Key-1] = c.key(values[p.Key-1])
	}
	if p.Meaning == primitive.Unchanged {
		return args[0]
	}
	in := c.checked(p, &fallback, args...)
	in.Effect = effect
	if p.Width > 0 {
		return c.tupleOf(c.leading(in, p.Width)...)
	} else if p.Result.IsSequence() {
		return c.made(c.sequenceOf(sequenceKind(p.List), in))
	}
	return in
}
