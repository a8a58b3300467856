package op

import (
	"slices"
	"strings"

	"marceau/internal/stream"
	"marceau/internal/syntax"
	"marceau/internal/value"
)

// memberUse is an expression that reads a record by a fixed key.
type memberUse struct {
	form   memberForm
	record syntax.Expr
	key    string
	// fallback is the default of get.
	fallback syntax.Expr
}

type memberForm int

const (
	required memberForm = iota // r.key or r['key']
	optional                   // r.get('key')
	presence                   // 'key' in r
	absence                    // 'key' not in r
)

func asMemberUse(e syntax.Expr) (use memberUse, ok bool) {
	switch e := e.(type) {
	case *syntax.Attribute:
		return memberUse{record: e.X, key: e.Name.ID}, !strings.HasPrefix(e.Name.ID, "__")
	case *syntax.Index:
		key, ok := keyText(e.Key)
		return memberUse{record: e.X, key: key}, ok
	case *syntax.Compare:
		key, ok := keyText(e.Operands[0])
		form, isTest := map[syntax.CompareOp]memberForm{syntax.In: presence, syntax.NotIn: absence}[e.Ops[0]]
		return memberUse{form: form, record: e.Operands[1], key: key}, ok && isTest && len(e.Ops) == 1
	case *syntax.Call:
		get, ok := e.Func.(*syntax.Attribute)
		if !ok || get.Name.ID != "get" || len(e.Args) == 0 || len(e.Args) > 2 || len(e.Keywords) > 0 {
			return use, false
		}
		key, ok := keyText(e.Args[0])
		use = memberUse{form: optional, record: get.X, key: key, fallback: &syntax.Constant{Span: e.Span}}
		if len(e.Args) == 2 {
			use.fallback = e.Args[1]
		}
		return use, ok && isLiteral(use.fallback)
	}
	return use, false
}

func keyText(e syntax.Expr) (string, bool) {
	if constant, ok := e.(*syntax.Constant); ok {
		s, ok := constant.Value.(string)
		return s, ok
	}
	return "", false
}

// isLiteral tells the usual defaults, which it makes no difference to evaluate.
func isLiteral(e syntax.Expr) bool {
	switch e := e.(type) {
	case *syntax.Constant:
		return true
	case *syntax.Unary:
		number, ok := e.X.(*syntax.Constant)
		return ok && value.TypeOf(number.Value) == value.IntType
	case *syntax.Display, *syntax.Dict:
		return len(syntax.Children(e)) == 0
	}
	return false
}

// replaceMembers copies a function's body, with what replace gives for each use of a member, unless that is nil.
// It passes over the methods that are called, and whatever reads a variable that may not hold an argument by then.
func replaceMembers(f *syntax.Lambda, replace func(use memberUse, e syntax.Expr) syntax.Expr) syntax.Expr {
	unsettled := unsettledNames(f)
	var called syntax.Expr // A call is visited just before its function.
	return syntax.Rewrite(f, func(e syntax.Expr, bound []string) syntax.Expr {
		if call, ok := e.(*syntax.Call); ok {
			called = call.Func
		}
		use, ok := asMemberUse(e)
		if !ok || e == called {
			return nil
		}
		root := use.root()
		if root == nil || slices.Contains(unsettled, root.ID) || slices.Contains(bound[len(f.Params):], root.ID) {
			return nil
		}
		return replace(use, e)
	})
}

// root gives the variable that a chain of required members starts from, or nil.
func (u memberUse) root() *syntax.Name {
	if inner, ok := asMemberUse(u.record); ok && inner.form == required {
		return inner.root()
	}
	name, _ := u.record.(*syntax.Name)
	return name
}

// unsettledNames lists the variables that some code keeps for later.
func unsettledNames(f *syntax.Lambda) (names []string) {
	syntax.Walk(f.Body, func(e syntax.Expr) bool {
		generator, _ := e.(*syntax.Comprehension)
		if _, isLambda := e.(*syntax.Lambda); isLambda {
			names = append(names, syntax.FreeNames(e)...)
		} else if generator != nil && generator.Kind == syntax.GeneratorKind {
			names = append(names, syntax.InnerFreeNames(e)...)
		}
		return true
	})
	return names
}

// testedIn lists the parts of an expression of which nothing counts but their truth, or whether they are None.
func testedIn(whole syntax.Expr, isTested bool) (tested []syntax.Expr) {
	if isTested {
		tested = append(tested, whole)
	}
	syntax.Walk(whole, func(e syntax.Expr) bool {
		switch e := e.(type) {
		case *syntax.Not:
			tested = append(tested, e.X)
		case *syntax.Conditional:
			tested = append(tested, e.Test)
		case *syntax.Logical:
			if slices.Contains(tested, syntax.Expr(e)) {
				tested = append(tested, e.X, e.Y)
			}
		case *syntax.Compare:
			other, ok := e.Operands[1].(*syntax.Constant)
			if ok && other.Value == nil && len(e.Ops) == 1 && (e.Ops[0] == syntax.Is || e.Ops[0] == syntax.IsNot) {
				tested = append(tested, e.Operands[0])
			}
		}
		return true
	})
	return tested
}

func isUnusual(param syntax.Param) bool { return param.Kind != syntax.Ordinary || param.Default != nil }

// addMembersRead adds what a function reads of its argument.
func addMembersRead(tree *stream.KeyTree, f *syntax.Lambda) {
	if len(f.Params) != 1 || f.Params[0].Kind != syntax.Ordinary {
		tree.Whole = true
		return
	}
	param := f.Params[0].Name.ID
	rest := replaceMembers(f, func(use memberUse, e syntax.Expr) syntax.Expr {
		if name, ok := use.record.(*syntax.Name); !ok || name.ID != param {
			return nil
		}
		tree.AddColumn(use.key)
		return &syntax.Constant{Span: e.Where()}
	})
	if slices.Contains(syntax.FreeNames(rest), param) {
		s := splats{param: param}
		syntax.Rewrite(f, s.replace)
		tree.Whole, tree.Boxed = true, tree.Boxed || !s.found
	}
}
