package stream

import (
	"slices"

	"marceau/internal/syntax"
	"marceau/internal/value"
)

// KeyTree is the keys that are read of one value, if it is a record.
type KeyTree struct {
	// Whole is set if the value is used in some other way too.
	Whole bool
	// Loose is set if a name may stand for a key that is spelt otherwise, so that no key can be passed over by name.
	Loose bool
	name  string
	keys  []*KeyTree
}

// Key gives what is read of a key's value, or nil if nothing is.
func (t *KeyTree) Key(name string) *KeyTree {
	for _, inner := range t.keys {
		if inner.name == name {
			return inner
		}
	}
	return nil
}

// AddColumn adds a key whose value is used in any way.
func (t *KeyTree) AddColumn(name string) { t.add(name).Whole = true }

// Clone makes a copy that can be added to.
func (t *KeyTree) Clone() *KeyTree {
	clone := &KeyTree{Whole: t.Whole, Loose: t.Loose, name: t.name}
	for _, inner := range t.keys {
		clone.keys = append(clone.keys, inner.Clone())
	}
	return clone
}

// Columns says of each column of a shape with names whether it is read.
func (t *KeyTree) Columns(shape Shape) []bool {
	read := slices.Repeat([]bool{t == nil || t.Whole}, len(shape.Names()))
	if t == nil {
		return read
	}
	for _, inner := range t.keys {
		j := shape.Index(inner.name)
		if j < 0 && shape.Names() != nil {
			j = shape.columns().Column(inner.name)
		}
		if j >= 0 {
			read[j] = true
		}
	}
	return read
}

func (t *KeyTree) add(name string) *KeyTree {
	inner := t.Key(name)
	if inner == nil {
		inner = &KeyTree{name: name}
		t.keys = append(t.keys, inner)
	}
	return inner
}

// AddReader adds what a function reads of its argument. An inner variable of the
// same name counts as the argument, which can only add too much.
func (t *KeyTree) AddReader(f *syntax.Lambda) {
	if len(f.Params) != 1 || f.Params[0].Kind != syntax.Ordinary {
		t.Whole = true
		return
	}
	keyReader{t, f.Params[0].Name.ID}.use(f.Body)
}

type keyReader struct {
	root      *KeyTree
	parameter string
}

// use notes an expression whose value may be used in any way.
func (r keyReader) use(e syntax.Expr) {
	if reached := r.follow(e); reached != nil {
		reached.Whole = true
	}
}

// follow notes an expression, and gives the part of the record that it is, or nil.
func (r keyReader) follow(e syntax.Expr) *KeyTree {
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
		if key, ok := keyText(e.Key); ok {
			return r.step(e.X, key)
		}
	case *syntax.Call:
		if get, ok := e.Func.(*syntax.Attribute); ok && get.Name.ID == "get" && len(e.Args) > 0 &&
			len(e.Keywords) == 0 {
			if key, ok := keyText(e.Args[0]); ok {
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
func (r keyReader) capture(names []string) {
	r.root.Whole = r.root.Whole || slices.Contains(names, r.parameter)
}

func (r keyReader) step(record syntax.Expr, key string) *KeyTree {
	if reached := r.follow(record); reached != nil {
		return reached.add(key)
	}
	return nil
}

func (r keyReader) get(record syntax.Expr, key string, defaults []syntax.Expr) *KeyTree {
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

func keyText(e syntax.Expr) (string, bool) {
	if constant, ok := e.(*syntax.Constant); ok {
		s, ok := constant.Value.(string)
		return s, ok
	}
	return "", false
}
