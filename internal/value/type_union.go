package value

import (
	"slices"

	"marceau/internal/syntax"
)

// TypeUnion is a value such as int | float.
type TypeUnion struct{ Types []*Type }

var typeUnionType = NewType("types.UnionType", nil)

// Binary implements Operand.
func (typ *Type) Binary(op syntax.BinaryOp, other any, reflected bool) (any, bool) {
	return (&TypeUnion{[]*Type{typ}}).Binary(op, other, reflected)
}

// Binary implements Operand.
func (u *TypeUnion) Binary(op syntax.BinaryOp, other any, reflected bool) (any, bool) {
	first, second := u.Types, []*Type(nil)
	switch other := other.(type) {
	case nil:
		second = []*Type{NoneType}
	case *Type:
		second = []*Type{other}
	case *TypeUnion:
		second = other.Types
	}
	if op != syntax.BitOr || second == nil {
		return nil, false
	}
	if reflected {
		first, second = second, first
	}
	types := slices.Clone(first)
	for _, typ := range second {
		if !slices.Contains(types, typ) {
			types = append(types, typ)
		}
	}
	if len(types) == 1 {
		return types[0], true
	}
	return &TypeUnion{types}, true
}

// Type implements Object.
func (u *TypeUnion) Type() *Type { return typeUnionType }

// Repr implements Representable.
func (u *TypeUnion) Repr(p *Printer) {
	for i, typ := range u.Types {
		if i > 0 {
			p.Text(" | ")
		}
		if typ == NoneType {
			p.Text("None")
		} else {
			p.Text(typ.QualifiedName())
		}
	}
}
