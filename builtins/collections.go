package builtins

import (
	"slices"
	"strconv"
	"strings"

	"marceau/internal/syntax"
	"marceau/internal/types/collections"
	"marceau/internal/value"
)

func init() { register("collections", newCollections) }

func newCollections() *value.Module {
	m := value.NewModule("collections",
		value.Pure("namedtuple(typename, field_names, *, rename=False, defaults=None, module=None)",
			"A type of tuple whose items have names.", newTupleClass))
	m.Types(collections.CounterType, collections.DefaultDictType, collections.OrderedDictType, collections.DequeType,
		collections.ChainMapType)
	return m
}

func newTupleClass(t *value.Thread, args []any) any {
	name, fields := value.Str(args[0]), tupleFields(t, args[1], value.Truth(args[2]))
	if !isUsableName(t, name) {
		panic(value.ValueError.New("a type name must be an identifier and no keyword: %s", value.Repr(name)))
	}
	var defaults []any
	if args[3] != nil {
		defaults = value.Collect(t, args[3])
	}
	if len(defaults) > len(fields) {
		panic(value.TypeError.New("Got more default values than field names"))
	}
	return value.NewTupleClass(name, fields, defaults...).Type
}

func tupleFields(t *value.Thread, names any, rename bool) []string {
	if text, ok := names.(string); ok {
		names = value.ListOf(strings.Fields(strings.ReplaceAll(text, ",", " ")))
	}
	var fields []string
	for name := range value.Each(t, names) {
		field, fault := value.Str(name), ""
		switch {
		case !isUsableName(t, field):
			fault = "must be an identifier and no keyword"
		case field[0] == '_':
			fault = "cannot start with an underscore"
		case slices.Contains(fields, field):
			fault = "cannot be repeated"
		}
		if fault != "" && !rename {
			panic(value.ValueError.New("a field name %s: %s", fault, value.Repr(field)).
				WithHint("rename=True replaces such names"))
		} else if fault != "" {
			field = "_" + strconv.Itoa(len(fields))
		}
		fields = append(fields, field)
	}
	return fields
}

func isUsableName(t *value.Thread, name string) bool {
	return value.Truth(value.Call(t, value.StrType.Method("isidentifier"), name)) && !syntax.IsKeyword(name)
}
