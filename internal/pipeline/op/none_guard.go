package op

import (
	"slices"
	"strings"

	"marceau/internal/eval/engine"
	"marceau/internal/syntax"
	"marceau/internal/value"
)

// noneGuard works out when a function is sure to fail for a parameter that is None. An exception costs a hundred
// times what a row otherwise does, and a table may have a None in every other row.
type noneGuard struct {
	params    []string
	variables []*engine.Cell
}

// guarded gives a function that returns None at once where another would raise TypeError or AttributeError for a
// None, as far as that can be told beforehand. Every name in it must be defined.
func guarded(f *syntax.Lambda, variables []*engine.Cell) *syntax.Lambda {
	g := noneGuard{variables: variables}
	for _, param := range f.Params {
		g.params = append(g.params, param.Name.ID)
	}
	fails, _ := g.failure(f.Body)
	if fails == nil || len(syntax.WalrusNames(f.Body)) > 0 {
		return f
	}
	body := &syntax.Conditional{Span: f.Span, Test: fails, Then: &syntax.Constant{Span: f.Span}, Else: f.Body}
	return &syntax.Lambda{Span: f.Span, Params: f.Params, Body: body}
}

// failure gives a test that is true only if e would fail for a None, or nil. E is harmless if it has no effect and
// can fail in no other way, so that what is evaluated after it counts too.
func (g noneGuard) failure(e syntax.Expr) (fails syntax.Expr, harmless bool) {
	switch e := e.(type) {
	case *syntax.Constant, *syntax.Name:
		return nil, true
	case *syntax.Not:
		return g.failure(e.X)
	case *syntax.Unary:
		return g.operation(syntax.Children(e), e.X)
	case *syntax.Binary:
		return g.arithmetic(e)
	case *syntax.Compare:
		return g.comparison(e)
	case *syntax.Logical:
		if e.And {
			return g.branches(e.X, e.Y, nil)
		}
		return g.branches(e.X, nil, e.Y)
	case *syntax.Conditional:
		return g.branches(e.Test, e.Then, e.Else)
	case *syntax.Display:
		fails, harmless = g.operation(e.Items)
		return fails, harmless && e.Kind != syntax.SetKind
	case *syntax.Attribute:
		if !strings.HasPrefix(e.Name.ID, "_") {
			fails, _ = g.operation(syntax.Children(e), e.X)
		}
	case *syntax.Index:
		fails, _ = g.operation(syntax.Children(e), e.X)
	case *syntax.Call:
		if len(e.Args) > 0 && refusesNone(g.constant(e.Func)) {
			fails, _ = g.operation(syntax.Children(e)[1:], e.Args[0])
		} else {
			fails, _ = g.operation(syntax.Children(e))
		}
	case *syntax.Slice:
		return g.operation(syntax.Children(e))
	}
	return fails, false
}

// constant gives the value of a variable, or of a module's member, and otherwise nil.
func (g noneGuard) constant(e syntax.Expr) (v any) {
	switch e := e.(type) {
	case *syntax.Name:
		if i := slices.IndexFunc(g.variables, func(cell *engine.Cell) bool { return cell.Name() == e.ID }); i >= 0 {
			v, _ = g.variables[i].Value()
		}
	case *syntax.Attribute:
		if module, ok := g.constant(e.X).(*value.Module); ok {
			v, _ = module.Field(e.Name.ID)
		}
	}
	return v
}

// refusesNone tells the commonest functions that raise TypeError if their first argument is None.
func refusesNone(function any) bool {
	if builtin, ok := function.(*value.Builtin); ok {
		return slices.Contains([]string{"round", "abs", "len", "sqrt", "log", "log2", "log10", "exp", "floor", "ceil"},
			builtin.Name())
	}
	typ, _ := function.(*value.Type)
	return typ == value.IntType || typ == value.FloatType
}

// operation is failure for one that evaluates its operands in turn, and then refuses None for some of them.
func (g noneGuard) operation(operands []syntax.Expr, refused ...syntax.Expr) (fails syntax.Expr, harmless bool) {
	for _, operand := range operands {
		inner, harmless := g.failure(operand)
		fails = either(fails, inner)
		if !harmless {
			return fails, false
		}
	}
	for _, operand := range refused {
		if name, ok := operand.(*syntax.Name); ok && slices.Contains(g.params, name.ID) {
			operands := []syntax.Expr{name, &syntax.Constant{Span: name.Span}}
			fails = either(fails,
				&syntax.Compare{Span: name.Span, Operands: operands, Ops: []syntax.CompareOp{syntax.Is}})
		}
	}
	return fails, true
}

func (g noneGuard) arithmetic(e *syntax.Binary) (fails syntax.Expr, harmless bool) {
	operands := syntax.Children(e)
	switch e.Op {
	case syntax.Add, syntax.Sub, syntax.Mul:
		return g.operation(operands, operands...)
	case syntax.Mod: // A template takes None.
		fails, _ = g.operation(operands, e.X)
	case syntax.BitOr: // So does a union of types.
		fails, _ = g.operation(operands)
	default:
		fails, _ = g.operation(operands, operands...)
	}
	return fails, false
}

// comparison looks only at the first link of a chain, which decides whether the others are evaluated.
func (g noneGuard) comparison(e *syntax.Compare) (fails syntax.Expr, harmless bool) {
	operands := e.Operands[:2]
	switch e.Ops[0] {
	case syntax.Less, syntax.LessEqual, syntax.Greater, syntax.GreaterEqual:
		fails, harmless = g.operation(operands, operands...)
	case syntax.In, syntax.NotIn:
		fails, harmless = g.operation(operands, operands[1])
		_, isWrittenOut := operands[1].(*syntax.Display)
		harmless = harmless && isWrittenOut // An iterator would be used up.
	default:
		fails, harmless = g.operation(operands)
	}
	return fails, harmless && len(e.Ops) == 1
}

// branches is failure for a test, after which one of two expressions is evaluated. Either may be nil.
func (g noneGuard) branches(test, ifTrue, ifFalse syntax.Expr) (fails syntax.Expr, harmless bool) {
	fails, harmless = g.failure(test)
	if !harmless {
		return fails, false
	}
	conditions := [...]syntax.Expr{test, &syntax.Not{Span: test.Where(), X: test}}
	for i, branch := range [...]syntax.Expr{ifTrue, ifFalse} {
		if branch == nil {
			continue
		}
		inner, branchIsHarmless := g.failure(branch)
		harmless = harmless && branchIsHarmless
		if inner != nil {
			fails = either(fails, &syntax.Logical{Span: test.Where(), And: true, X: conditions[i], Y: inner})
		}
	}
	return fails, harmless
}

func either(x, y syntax.Expr) syntax.Expr {
	switch {
	case x == nil:
		return y
	case y == nil:
		return x
	}
	return &syntax.Logical{Span: x.Where(), X: x, Y: y}
}
