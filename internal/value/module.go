package value

import (
	"maps"
	"slices"

	"marceau/internal/base/textual"
)

// Module is an importable namespace. Each session makes its own, so a module
// may have state.
type Module struct {
	Name string
	// Attach, if set, is called once with the session that imports the module.
	Attach  func(Host)
	members map[string]any
}

// NewModule makes a module of functions.
func NewModule(name string, functions ...*Builtin) *Module {
	m := &Module{Name: name, members: make(map[string]any, len(functions))}
	m.Functions(functions...)
	return m
}

// Functions adds functions that belong to no other module.
func (m *Module) Functions(functions ...*Builtin) {
	for _, b := range functions {
		if m.Name != BuiltinsModule {
			b.module = m.Name
		}
		m.members[b.Name()] = b
	}
}

// Types adds types under their own names.
func (m *Module) Types(types ...*Type) {
	for _, typ := range types {
		m.members[typ.Name] = typ
	}
}

// Set adds any other member.
func (m *Module) Set(name string, v any) { m.members[name] = v }

// BuiltinsModule names the module whose members need no import.
const BuiltinsModule = "builtins"

// Type implements Object.
func (m *Module) Type() *Type { return ModuleType }

// Repr implements Representable.
func (m *Module) Repr(p *Printer) { p.Text("<module '" + m.Name + "'>") }

// Field implements HasFields.
func (m *Module) Field(name string) (any, bool) {
	if name == "__name__" {
		return m.Name, true
	}
	v, ok := m.members[name]
	return v, ok
}

// FieldNames implements HasFields.
func (m *Module) FieldNames() []string { return slices.Sorted(maps.Keys(m.members)) }

// MissingAttr implements ExplainsMissing.
func (m *Module) MissingAttr(name string) *Exception {
	return AttributeError.New("module '%s' has no attribute '%s' in marceau", m.Name, name).
		WithHint(textual.Suggest(name, m.FieldNames()))
}
