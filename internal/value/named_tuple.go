package value

import (
	"slices"

	"marceau/internal/syntax"
)

// TupleClass is a kind of named tuple.
type TupleClass struct {
	Type   *Type
	Fields []string
	// Defaults are for the last fields.
	Defaults []any

	headings *headings // Set for the rows of a table.
}

// NamedTuple is a tuple whose items have names. Unlike a plain tuple, it is one
// field of a row.
type NamedTuple struct {
	Tuple
	Class *TupleClass
}

// NewTupleClass makes a class. Defaults are for the last fields.
func NewTupleClass(name string, fields []string, defaults ...any) *TupleClass {
	class := &TupleClass{Type: NewType(name, TupleType), Fields: fields, Defaults: defaults}
	class.Type.class = class
	class.Type.Define(class.define)
	return class
}

// TupleClass gives the class that NewTupleClass made the type for, or nil.
func (typ *Type) TupleClass() *TupleClass { return typ.class }

// New makes an instance, which keeps items.
func (c *TupleClass) New(items ...any) *NamedTuple { return &NamedTuple{items, c} }

func (c *TupleClass) define(m *Members) {
	signature := c.signature()
	m.Constructor(Pure(c.Type.Name+"(*args, **kwargs)", "A tuple with named fields.", func(_ *Thread, args []any) any {
		items := make(Tuple, len(c.Fields))
		signature.Bind(items, args[0].(Tuple), Keywords(args[1].(*Dict)))
		return c.New(items...)
	}))
	m.Constant("_fields", Tuple(ListOf(c.Fields).Items))
	defaults := &Dict{}
	for i, field := range c.Fields[len(c.Fields)-len(c.Defaults):] {
		defaults.Set(field, c.Defaults[i])
	}
	m.Constant("_field_defaults", defaults)
	m.Functions(Pure("_make(iterable)", "An instance from an iterable.", func(t *Thread, args []any) any {
		return c.Type.Call(t, Collect(t, args[0]), nil)
	}))
	m.Methods(
		Pure("_asdict(self)", "The fields as a dict.", func(_ *Thread, args []any) any {
			d := &Dict{}
			for i, item := range args[0].(*NamedTuple).Tuple {
				d.Set(c.Fields[i], item)
			}
			return d
		}),
		Pure("_replace(self, /, **fields)", "A copy with some fields changed.", func(_ *Thread, args []any) any {
			items := slices.Clone(args[0].(*NamedTuple).Tuple)
			for _, change := range Keywords(args[1].(*Dict)) {
				i := c.Index(change.Name)
				if i < 0 {
					panic(ValueError.New("Got unexpected field names: [%s]", Repr(change.Name)))
				}
				items[i] = change.Value
			}
			return c.New(items...)
		}),
	)
}

func (c *TupleClass) signature() *Signature {
	signature := &Signature{Function: c.Type.Name}
	for i, name := range c.Fields {
		var byDefault any = Required
		if j := i - len(c.Fields) + len(c.Defaults); j >= 0 {
			byDefault = c.Defaults[j]
		}
		signature.Add(name, syntax.Ordinary, byDefault)
	}
	return signature
}

// Type implements Object.
func (n *NamedTuple) Type() *Type { return n.Class.Type }

// Field implements HasFields.
func (n *NamedTuple) Field(name string) (any, bool) {
	if i := n.Class.Index(name); i >= 0 {
		return n.Tuple[i], true
	}
	return nil, false
}

// FieldNames implements HasFields.
func (n *NamedTuple) FieldNames() []string { return n.Class.Fields }

// Repr implements Representable.
func (n *NamedTuple) Repr(p *Printer) {
	p.Text(n.Class.Type.QualifiedName() + "(")
	for i, item := range n.Tuple {
		if i > 0 {
			p.Text(", ")
		}
		p.Text(n.Class.Fields[i] + "=")
		p.Repr(item)
	}
	p.Text(")")
}
