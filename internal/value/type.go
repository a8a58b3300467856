package value

import (
	"maps"
	"strings"
	"sync"
)

// Type is a Python type. Once defined it never changes, so sessions share it.
type Type struct {
	Name   string
	Module string // Empty for a builtin.
	Base   *Type

	class    *TupleClass
	definers []func(*Members)
	once     sync.Once
	members  Members
}

// Members is what a type offers, inherited members included.
type Members struct {
	owner       *Type
	constructor *Builtin
	named       map[string]member
}

// A member is a method, a property or else a static value.
type member struct {
	method   *Builtin
	property func(t *Thread, self any) any
	static   any
}

// The builtin types.
var (
	ObjectType    = &Type{Name: "object"}
	TypeType      = NewType("type", nil)
	NoneType      = NewType("NoneType", nil)
	IntType       = NewType("int", nil)
	BoolType      = NewType("bool", IntType)
	FloatType     = NewType("float", nil)
	StrType       = NewType("str", nil)
	BytesType     = NewType("bytes", nil)
	TupleType     = NewType("tuple", nil)
	ListType      = NewType("list", nil)
	DictType      = NewType("dict", nil)
	RecordType    = NewType("record", DictType)
	SetType       = NewType("set", nil)
	FrozenSetType = NewType("frozenset", nil)
	RangeType     = NewType("range", nil)
	SliceType     = NewType("slice", nil)
	ModuleType    = NewType("module", nil)
	FunctionType  = NewType("function", nil)
	BuiltinType   = NewType("builtin_function_or_method", nil)
)

// NewType makes a type from a name such as "int" or "datetime.date". A nil
// base is object.
func NewType(name string, base *Type) *Type {
	if base == nil {
		base = ObjectType
	}
	dot := strings.LastIndexByte(name, '.')
	return &Type{Name: name[dot+1:], Module: name[:max(dot, 0)], Base: base}
}

// NewClass makes a type together with its constructor, which is pure and has a
// header such as "itertools.cycle(iterable, /)".
func NewClass(header, help string, construct func(t *Thread, typ *Type, args []any) any) *Type {
	name, params, _ := strings.Cut(header, "(")
	typ := NewType(name, nil)
	typ.Define(func(m *Members) {
		m.Constructor(Pure(typ.Name+"("+params, help, func(t *Thread, args []any) any {
			return construct(t, typ, args)
		}))
	})
	return typ
}

// Define adds members, and must precede the type's first use: call it from
// init. Define only runs when a member is first wanted, to keep start-up quick.
func (typ *Type) Define(define func(*Members)) { typ.definers = append(typ.definers, define) }

// With gives the type's constructor its fast form. Like Define, it must precede the type's first use.
func (typ *Type) With(intrinsic Intrinsic) *Type {
	typ.Define(func(m *Members) { m.constructor.With(intrinsic) })
	return typ
}

func (typ *Type) load() *Members {
	typ.once.Do(func() {
		typ.members = Members{owner: typ, named: map[string]member{}}
		if typ.Base != nil {
			maps.Copy(typ.members.named, typ.Base.load().named)
		}
		for _, define := range typ.definers {
			define(&typ.members)
		}
	})
	return &typ.members
}

// Constructor sets what calling the type does.
func (m *Members) Constructor(b *Builtin) {
	b.module = m.owner.Module
	m.constructor = b
}

// Methods adds methods. The first parameter of each is self, which is sure to
// be an instance of the type or of a subtype.
func (m *Members) Methods(methods ...*Builtin) {
	for _, b := range methods {
		b.owner, b.wantsSelf = m.owner, true
		m.named[b.Name()] = member{method: b}
	}
}

// Functions adds static methods.
func (m *Members) Functions(functions ...*Builtin) {
	for _, b := range functions {
		b.owner = m.owner
		m.Constant(b.Name(), b)
	}
}

// Constant adds a value that the type and its instances share.
func (m *Members) Constant(name string, v any) { m.named[name] = member{static: v} }

// Property adds a computed attribute. If get is not pure it must first call
// Thread.Affect.
func (m *Members) Property(name string, get func(t *Thread, self any) any) {
	m.named[name] = member{property: get}
}

// Constructor is the function behind a call of the type, or nil.
func (typ *Type) Constructor() *Builtin { return typ.load().constructor }

// Method finds a method, or gives nil.
func (typ *Type) Method(name string) *Builtin { return typ.load().named[name].method }

// QualifiedName is the name with its module.
func (typ *Type) QualifiedName() string { return qualify(typ.Module, typ.Name) }

func qualify(prefix, name string) string {
	if prefix == "" {
		return name
	}
	return prefix + "." + name
}

// Is is issubclass(typ, ancestor).
func (typ *Type) Is(ancestor *Type) bool {
	for ; typ != nil; typ = typ.Base {
		if typ == ancestor {
			return true
		}
	}
	return false
}

// Type implements Object.
func (typ *Type) Type() *Type { return TypeType }

// Repr implements Representable.
func (typ *Type) Repr(p *Printer) { p.Text("<class '" + typ.QualifiedName() + "'>") }

// Call implements Callable.
func (typ *Type) Call(t *Thread, args []any, keywords []Keyword) any {
	if constructor := typ.Constructor(); constructor != nil {
		return constructor.Call(t, args, keywords)
	}
	if typ.Is(BaseException) {
		return newException(typ, args)
	}
	panic(TypeError.New("cannot create '%s' instances", typ.Name))
}

// Field implements HasFields: a type's fields are its unbound methods and constants.
func (typ *Type) Field(name string) (any, bool) {
	if name == "__name__" {
		return typ.Name, true
	}
	m, ok := typ.load().named[name]
	if m.method != nil {
		return m.method, true
	}
	return m.static, ok && m.property == nil
}

// FieldNames implements HasFields.
func (typ *Type) FieldNames() []string {
	var names []string
	for name := range typ.load().named {
		names = append(names, name)
	}
	return names
}
