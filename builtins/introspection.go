package builtins

import (
	"reflect"
	"slices"

	"marceau/internal/value"
)

func init() { predefine(addIntrospection) }

func addIntrospection(m *value.Module) {
	m.Functions(
		value.Pure("isinstance(obj, types, /)", "Whether a value has a type, or one of a tuple of types.",
			func(_ *value.Thread, args []any) any {
				return descends(value.TypeOf(args[0]), args[1], "isinstance", value.Nesting{})
			}),
		value.Pure("issubclass(cls, types, /)", "Whether a type is, or derives from, another.",
			func(_ *value.Thread, args []any) any {
				typ, ok := args[0].(*value.Type)
				if !ok {
					panic(value.TypeError.New("issubclass() arg 1 must be a class"))
				}
				return descends(typ, args[1], "issubclass", value.Nesting{})
			}),
		value.Pure("callable(obj, /)", "Whether a value can be called.", func(_ *value.Thread, args []any) any {
			_, ok := args[0].(value.Callable)
			return ok
		}),
		value.Pure("hash(obj, /)", "An integer that is the same for equal values.",
			func(t *value.Thread, args []any) any {
				return value.PublicHash(t, args[0])
			}),
		value.Pure("id(obj, /)", "An integer that tells a value from all others alive.",
			func(_ *value.Thread, args []any) any {
				return identity(args[0])
			}),
		value.Pure("getattr(obj, name, default=?, /)", "An attribute by its name, or a default.", getAttribute),
		value.Pure("hasattr(obj, name, /)", "Whether a value has an attribute.", func(t *value.Thread, args []any) any {
			_, ok := value.FindAttr(t, args[0], attributeName(args[1]))
			return ok
		}),
		value.Mutating("setattr(record, name, value, /)", "Set a field of a record.",
			func(_ *value.Thread, args []any) any {
				recordToChange(args[0], args[1]).Set(args[1], args[2])
				return nil
			}),
		value.Mutating("delattr(record, name, /)", "Remove a field of a record.",
			func(_ *value.Thread, args []any) any {
				if _, ok := recordToChange(args[0], args[1]).Delete(args[1]); !ok {
					panic(value.AttributeError.New("'record' object has no attribute %s", value.Repr(args[1])))
				}
				return nil
			}),
		value.Pure("dir(obj=?, /)", "The names of a value's attributes, or of the variables.", listNames),
		value.Pure("vars(obj, /)", "The fields of a record or a module, as a new dict.", listFields),
	)
}

func descends(typ *value.Type, ancestors any, function string, depth value.Nesting) bool {
	switch ancestors := ancestors.(type) {
	case *value.Type:
		return typ.Is(ancestors)
	case *value.TypeUnion:
		return slices.ContainsFunc(ancestors.Types, typ.Is)
	case value.Tuple:
		return slices.ContainsFunc(ancestors, func(one any) bool {
			return descends(typ, one, function, depth.Deeper())
		})
	}
	panic(value.TypeError.New("%s() arg 2 must be a type, a tuple of types, or a union", function))
}

// identity is an address where there is one. Numbers and strings have none, and
// equal ones are identical, so their type and text stand in.
func identity(v any) int {
	if _, ok := v.(value.Object); ok {
		if r := reflect.ValueOf(v); r.Kind() == reflect.Pointer || r.Kind() == reflect.Slice {
			return int(r.Pointer())
		}
	}
	return int(uint(value.HashString(value.TypeName(v)+value.Repr(v))) >> 1)
}

func attributeName(v any) string { return value.ToStr(v, "attribute name") }

func getAttribute(t *value.Thread, args []any) any {
	name := attributeName(args[1])
	if !value.Given(args[2]) {
		return value.Attr(t, args[0], name)
	}
	if found, ok := value.FindAttr(t, args[0], name); ok {
		return found
	}
	return args[2]
}

func recordToChange(v, name any) *value.Dict {
	field := attributeName(name)
	record, ok := v.(*value.Dict)
	if !ok || !record.Record {
		panic(value.AttributeError.New("cannot change attribute '%s' of a '%s' object", field, value.TypeName(v)))
	}
	return record
}

func listNames(t *value.Thread, args []any) any {
	if value.Given(args[0]) {
		return value.ListOf(value.AttrNames(args[0]))
	}
	t.Affect(value.IOEffect)
	return value.ListOf(t.Host.VariableNames())
}

func listFields(_ *value.Thread, args []any) any {
	holder, ok := args[0].(value.HasFields)
	if typ := value.TypeOf(args[0]); !ok ||
		typ != value.RecordType && typ != value.ModuleType && typ != value.TypeType {
		panic(value.TypeError.New("vars() argument must be a record, a module or a type, not %s", typ.Name))
	}
	return dictOfNames(holder.FieldNames(), holder.Field)
}

func dictOfNames(names []string, find func(name string) (any, bool)) *value.Dict {
	d := &value.Dict{}
	for _, name := range names {
		if v, ok := find(name); ok {
			d.Set(name, v)
		}
	}
	return d
}
