// Package builtins is the library that expressions see: Python's builtin
// functions, the shell's own, the importable modules, and the prelude of stored
// pipelines. It serves package shell, and is of no use to other programs.
package builtins

import (
	_ "embed"
	"maps"

	"marceau/internal/value"
)

// Prelude is the source of the stored pipelines that every session starts with.
//
//go:embed prelude.marcel
var Prelude string

// Modules gives the maker of each module, by name. A session calls a maker when
// the module is first imported, so a module costs nothing until then.
func Modules() map[string]func() *value.Module { return maps.Clone(makers) }

var makers = map[string]func() *value.Module{value.BuiltinsModule: newBuiltins}

// register is called by each module's file, from init. Every call of maker must
// make new functions, because sessions share nothing.
func register(name string, maker func() *value.Module) { makers[name] = maker }

// predefiners add the names that need no import.
var predefiners []func(*value.Module)

// predefine is called from init by each file of names that need no import.
// Every session runs add as it starts, so add must be quick.
func predefine(add func(*value.Module)) { predefiners = append(predefiners, add) }

func newBuiltins() *value.Module {
	m := value.NewModule(value.BuiltinsModule)
	for _, add := range predefiners {
		add(m)
	}
	return m
}
