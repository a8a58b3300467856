package ir

import (
	"slices"

	"marceau/internal/eval/engine"
	"marceau/internal/eval/primitive"
	"marceau/internal/syntax"
	"marceau/internal/value"
)

// Row describes the fields of some rows, and what value they make up: a plain tuple, unless another field is set.
type Row struct {
	// Types has one for each field. Strs stands for a list.
	Types []primitive.Type
	// Single makes it the value of the only field.
	Single bool
	// Spread makes the only field, a sequence, all the fields of the row.
	Spread bool
	Class  *value.TupleClass
	// Keys, unless nil, makes it a record.
	Keys []string
	// Widths, in a result, has for each field that is a tuple the number of its items, each of
	// which has a place in Types. It has 0 for any other field.
	Widths []int
}

func (c *compiler) newParam(typ primitive.Type) *Instr {
	c.program.Params = append(c.program.Params, param(typ))
	return c.program.Params[len(c.program.Params)-1]
}

// CompileCall compiles a function. The program has a boxed Param for each parameter, and gives the result boxed.
func CompileCall(lambda *syntax.Lambda, options Options) (*Program, *Refusal) {
	return compile(options, func(c *compiler) *Instr {
		defer c.blame(lambda)()
		params := make([]operand, len(lambda.Params))
		for i, written := range lambda.Params {
			in := c.newParam(boxedType)
			params[i] = in
			if written.Kind == syntax.Rest && !c.exact {
				rest := c.rest(written, c.apply(primitive.OpenItems(), in))
				rest.built, params[i] = in, rest
			}
		}
		return c.box(c.inline(lambda, c.ownScope(lambda), params))
	})
}

// rest gives the value of *rest. Boxed fields are unboxed for as long as all are ints.
func (c *compiler) rest(written syntax.Param, items *Instr) *sequence {
	defer c.at(primitive.Place{Node: written.Name})()
	if items.Type == primitive.Items && c.speculates() {
		items = c.apply(primitive.AllInts(), items)
	}
	return c.sequenceOf(tupleKind, items)
}

// CompileSelect compiles the truth of a function of a row. The program has a Param for each field.
func CompileSelect(f *engine.Function, row Row, options Options) (*Program, *Refusal) {
	return compile(options, func(c *compiler) *Instr {
		return c.selects(f, c.ownScope(f.Syntax()), c.rowOf(row))
	})
}

func (c *compiler) selects(f *engine.Function, root *scope, fields operand) (passes *Instr) {
	defer c.blame(f.Syntax())()
	c.inside(f.Syntax(), root, c.bindRow(f, root.own, fields), func() { passes = c.test(f.Syntax().Body) })
	return passes
}

// CompileMap is CompileSelect for a program that ends with the Output of the function's result.
func CompileMap(f *engine.Function, row Row, options Options) (*Program, *Refusal) {
	return compile(options, func(c *compiler) *Instr {
		defer c.blame(f.Syntax())()
		c.output(c.mapped(f, row))
		return constant(true)
	})
}

// CompileRow is CompileSelect for either kind of step. A map's program gives its result boxed.
func CompileRow(f *engine.Function, row Row, selects bool, options Options) (*Program, *Refusal) {
	if selects {
		return CompileSelect(f, row, options)
	}
	return compile(options, func(c *compiler) *Instr { return c.box(c.mapped(f, row)) })
}

func (c *compiler) mapped(f *engine.Function, row Row) operand {
	defer c.blame(f.Syntax())()
	return c.inline(f.Syntax(), c.ownScope(f.Syntax()), c.bindRow(f, true, c.rowOf(row)))
}

// rowOf gives the fields of a row, as the tuple of the arguments that they are.
func (c *compiler) rowOf(row Row) operand {
	if row.Spread {
		return c.sequenceOf(tupleKind, c.newParam(row.Types[0]))
	}
	fields := make([]operand, len(row.Types))
	for i, typ := range row.Types {
		in := c.newParam(typ)
		fields[i] = in
		if typ.IsSequence() {
			fields[i] = c.made(c.sequenceOf(listKind, in))
		}
	}
	switch {
	case row.Class != nil:
		return c.tupleOf(c.aggregateOf(layout{class: row.Class}, fields...))
	case row.Keys != nil:
		return c.tupleOf(c.made(c.aggregateOf(layout{kind: recordKind, keys: row.Keys}, fields...)))
	}
	return c.tupleOf(fields...)
}

// bindRow gives an operand for each parameter of a function that is called with some fields.
func (c *compiler) bindRow(f *engine.Function, own bool, fields operand) []operand {
	lambda := f.Syntax()
	defaults := func(i int) operand {
		if own {
			return c.defaultOf(lambda, i)
		}
		return constantOperand(f.Signature().Defaults[i])
	}
	if fixed, ok := fields.(*aggregate); ok {
		params, fit := c.bind(f.Signature(), positional(fixed.items...), defaults)
		if !fit {
			refuse("its parameters do not fit the rows")
		}
		return params
	}
	items, length := fields.(*sequence).items, c.length(fields)
	params := make([]operand, len(lambda.Params))
	for i, written := range lambda.Params {
		field := func() operand { return c.itemOfSlice(tupleKind, items, constant(i)) }
		switch {
		case written.Kind > syntax.Rest || c.exact:
			refuse("its parameters do not fit the rows")
		case written.Kind == syntax.Rest && i == 0:
			params[i] = c.rest(written, items)
		case written.Kind == syntax.Rest:
			bounds, _ := intBounds([]operand{constant(i), constant(nil), constant(nil)})
			params[i] = c.rest(written,
				c.apply(primitive.SequenceOf(items.Type).Slice(), append([]*Instr{items}, bounds...)...))
		case written.Default != nil:
			params[i] = c.choose(c.order(syntax.Greater, length, constant(i)), field, func() operand {
				return defaults(i)
			})
		default:
			params[i] = field() // It raises if the row is too short.
		}
	}
	if !slices.Contains(f.Signature().Kinds, syntax.Rest) {
		c.guard(c.order(syntax.LessEqual, length, constant(len(params))))
	}
	return params
}

func (c *compiler) output(result operand) {
	row, fields := &c.program.Result, []operand{result}
	a, _ := result.(*aggregate)
	switch {
	case a == nil || len(a.items) == 0:
		row.Single = true
	case a.kind == tupleKind:
		row.Class, fields = a.class, a.items
	case a.kind == recordKind:
		row.Keys, fields = a.keys, a.items
	default:
		row.Single = true
	}
	out := &Instr{Op: Output, Type: boolType}
	for i, field := range fields {
		field = c.narrow(c.part(1+i), field)
		leaves := c.scalarItems(field)
		row.Widths = append(row.Widths, len(leaves))
		in, isInstr := field.(*Instr)
		s, isSlice := field.(*sequence)
		switch {
		case leaves != nil:
		case isSlice && s.kind == listKind && s.items.Type == primitive.Strs && (row.Single || !s.shared):
			leaves = []*Instr{s.items}
		case isInstr:
			leaves = []*Instr{in}
		default:
			leaves = []*Instr{c.box(field)}
		}
		for _, leaf := range leaves {
			out.Args, row.Types = append(out.Args, leaf), append(row.Types, leaf.Type)
		}
	}
	c.emit(out)
}

// scalarItems gives the items of a new plain tuple if they are all scalars, and otherwise nil.
func (c *compiler) scalarItems(x operand) (items []*Instr) {
	a, ok := x.(*aggregate)
	if !ok || a.kind != tupleKind || a.class != nil || a.shared {
		return nil
	}
	for _, item := range a.items {
		in, ok := item.(*Instr)
		if !ok || !in.Type.IsScalar() {
			return nil
		}
		items = append(items, in)
	}
	return items
}

// CompileFold compiles a function of the result so far and an item. The program has a Param for
// each, and its result has the type of the first, which is boxed unless the function keeps it.
func CompileFold(f *engine.Function, result, item primitive.Type, options Options) (*Program, *Refusal) {
	return compile(options, func(c *compiler) *Instr {
		defer c.blame(f.Syntax())()
		if c.untyped[f.Syntax()] {
			result = boxedType
		}
		fields := c.tupleOf(c.newParam(result), c.newParam(item))
		next := c.inline(f.Syntax(), c.ownScope(f.Syntax()), c.bindRow(f, true, fields))
		if result == boxedType {
			return c.box(next)
		} else if !has(next, result) {
			c.untyped[f.Syntax()] = true
			restart()
		}
		return next.(*Instr)
	})
}
