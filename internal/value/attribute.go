package value

import (
	"slices"

	"marceau/internal/base/textual"
)

// Attr is v.name.
func Attr(t *Thread, v any, name string) any {
	if found, ok := FindAttr(t, v, name); ok {
		return found
	}
	return lastResort(v, name)
}

// lastResort is v.name where there is no attribute of just that name.
func lastResort(v any, name string) any {
	if found, ok := looseField(v, name); ok {
		return found
	}
	panic(missingAttr(v, name))
}

// FindAttr is v.name, if there is such an attribute.
func FindAttr(t *Thread, v any, name string) (any, bool) {
	found, method, ok := lookup(t, v, name)
	if method != nil {
		return &BoundMethod{Self: v, Method: method}, true
	}
	return found, ok
}

// MethodSite is one place that calls v.Name. It remembers the latest type's method.
type MethodSite struct {
	Name   string
	typ    *Type
	method *Builtin
}

// Find is AttrToCall.
func (m *MethodSite) Find(t *Thread, v any) (function any, wantsSelf bool) {
	if fields, has := v.(HasFields); has {
		if found, ok := fields.Field(m.Name); ok {
			return found, false
		}
	}
	if typ := TypeOf(v); typ != m.typ {
		m.typ, m.method = typ, typ.load().named[m.Name].method
	}
	if m.method != nil {
		return m.method, true
	}
	return AttrToCall(t, v, m.Name)
}

// AttrToCall is v.name for a call. It spares a method its binding: when
// wantsSelf is set, the caller passes v as the first argument.
func AttrToCall(t *Thread, v any, name string) (function any, wantsSelf bool) {
	found, method, ok := lookup(t, v, name)
	if !ok {
		return lastResort(v, name), false
	}
	if method != nil {
		return method, true
	}
	return found, false
}

func lookup(t *Thread, v any, name string) (found any, method *Builtin, ok bool) {
	if fields, has := v.(HasFields); has {
		found, ok = fields.Field(name)
		if ok {
			return found, nil, true
		}
	}
	m, ok := TypeOf(v).load().named[name]
	if m.property != nil {
		return m.property(t, v), nil, true
	}
	return m.static, m.method, ok
}

// AttrNames is dir(v).
func AttrNames(v any) []string {
	names := TypeOf(v).FieldNames()
	if fields, ok := v.(HasFields); ok {
		names = append(names, fields.FieldNames()...)
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// ExplainsMissing words the error for an attribute that it lacks.
type ExplainsMissing interface{ MissingAttr(name string) *Exception }

func missingAttr(v any, name string) *Exception {
	if explains, ok := v.(ExplainsMissing); ok {
		return explains.MissingAttr(name)
	}
	if row, ok := v.(*NamedTuple); ok && row.Class.IsTable() {
		return row.Class.errNoColumn(AttributeError, name, row.Class.Fields)
	}
	return AttributeError.New("'%s' object has no attribute '%s'", TypeName(v), name).
		WithHint(textual.Suggest(name, AttrNames(v)))
}

// BoundMethod is a method with its receiver.
type BoundMethod struct {
	Self   any
	Method *Builtin
}

// Type implements Object.
func (m *BoundMethod) Type() *Type { return BuiltinType }

// Repr implements Representable.
func (m *BoundMethod) Repr(p *Printer) {
	p.Text("<built-in method " + m.Method.Name() + " of " + TypeName(m.Self) + " object>")
}

// Equal implements Comparable.
func (m *BoundMethod) Equal(other any, _ Nesting) bool {
	that, ok := other.(*BoundMethod)
	return ok && m.Method == that.Method && Identical(m.Self, that.Self)
}

// Hash implements Hashable. It leaves out the receiver, which may have no hash.
func (m *BoundMethod) Hash(depth Nesting) int { return depth.Hash(m.Method) }

// Call implements Callable.
func (m *BoundMethod) Call(t *Thread, args []any, keywords []Keyword) any {
	all := t.Borrow(len(args) + 1)
	all[0] = m.Self
	copy(all[1:], args)
	result := m.Method.Call(t, all, keywords)
	t.Return(all)
	return result
}
