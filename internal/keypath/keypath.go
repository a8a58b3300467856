// Package keypath finds which keys of a record some functions can read, so that
// a source need not build the rest.
package keypath

import (
	"slices"

	"marceau/internal/syntax"
	"marceau/internal/value"
)

// Tree is the keys that are read of one value, if it is a record.
type Tree struct {
	// Whole is set if the value is used in some other way too.
	Whole bool
	name  string
	keys  []*Tree
}

// Key gives what is read of a key's value, or nil if nothing is.
func (t *Tree) Key(name string) *Tree {
	for _, inner := range t.keys {
		if inner.name == name {
			return inner
		}
	}
	return nil
}

func (t *Tree) add(name string) *Tree {
	inner := t.Key(name)
	if inner == nil {
		inner = &Tree{name: name}
		t.keys = append(t.keys, inner)
	}
	return inner
}

// AddReader adds what a function reads of its argument. An inner variable of the
// same name counts as the argument, which can only add too much.
func (t *Tree) AddReader(f *syntax.Lambda) {
	if len(f.Params) != 1 || f.Params[0].Kind != syntax.Ordinary {
		t.Whole = true
		return
	}
	reader{t, f.Params[0].Name.ID}.use(f.Body)
}

type reader struct {
	root      *Tree
	parameter string
}

// use notes an expression whose value may be used in any way.
func (r reader) use(e syntax.Expr) {
	if reached := r.follow(e); reached != nil {
		reached.Whole = true
	}
}

// follow notes an expression, and gives the part of the record that it is, or nil.
func (r reader) follow(e syntax.Expr) *Tree {
	switch e := e.(type) {
	case *syntax.Name:
		if e.ID == r.parameter {
			return r.root
		}
	case *syntax.Lambda:
		r.capture(syntax.FreeNames(e))
	case *syntax.Comprehension:
		if e.Kind == syntax.GeneratorKind {
			r.capture(syntax.InnerFreeNames(e))
		}
	case *syntax.Attribute:
		if _, isMethod := value.FindAttr(nil, &value.Dict{Record: true}, e.Name.ID); !isMethod {
			return r.step(e.X, e.Name.ID)
		}
	case *syntax.Index:
		if key, ok := text(e.Key); ok {
			return r.step(e.X, key)
		}
	case *syntax.Call:
		if get, ok := e.Func.(*syntax.Attribute); ok && get.Name.ID == "get" && len(e.Args) > 0 && len(e.Keywords) == 0 {
			if key, ok := text(e.Args[0]); ok {
				return r.get(get.X, key, e.Args[1:])
			}
		}
	}
	for _, child := range syntax.Children(e) {
		r.use(child)
	}
	return nil
}

// capture notes the names that some code keeps for later. By then it is too late
// to decode the rest of the record, whose keys an error would suggest.
func (r reader) capture(names []string) {
	r.root.Whole = r.root.Whole || slices.Contains(names, r.parameter)
}

func (r reader) step(record syntax.Expr, key string) *Tree {
	if reached := r.follow(record); reached != nil {
		return reached.add(key)
	}
	return nil
}

func (r reader) get(record syntax.Expr, key string, defaults []syntax.Expr) *Tree {
	for _, e := range defaults {
		r.use(e)
	}
	reached := r.follow(record)
	if reached == nil {
		return nil
	}
	reached.add("get") // A key would hide the method.
	return reached.add(key)
}

func text(e syntax.Expr) (string, bool) {
	if constant, ok := e.(*syntax.Constant); ok {
		s, ok := constant.Value.(string)
		return s, ok
	}
	return "", false
}
