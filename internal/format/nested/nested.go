// Package nested is what the formats of nested values share: one view of the shell's containers, and --at.
package nested

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"marceau/internal/base/textual"
	"marceau/internal/format"
	"marceau/internal/stream/diag"
	"marceau/internal/value"
)

// Mapping gives a dict of any class as it is, and a named tuple as a record.
func Mapping(v any) (*value.Dict, bool) {
	named, ok := v.(*value.NamedTuple)
	if !ok {
		return value.AsDict(v)
	}
	record := value.DictWithRoom(len(named.Tuple))
	record.Record = true
	for i, key := range named.Class.Keys() {
		record.Set(key, named.Tuple[i])
	}
	return record, true
}

// Items gives those of a list, a tuple or a set. They must not be changed.
func Items(v any) ([]any, bool) {
	set, ok := v.(*value.Set)
	if !ok {
		return value.AsItems(v)
	}
	items := make([]any, 0, set.Len())
	for item := range set.All() {
		items = append(items, item)
	}
	return items, true
}

// CheckDepth raises if a value that is being written is too deep, as one that holds itself is.
func CheckDepth(depth, limit int) {
	if depth > limit {
		panic(value.ValueError.New("the value holds itself, or is nested deeper than the limit of %d", limit))
	}
}

// CannotHold is raised for a value of a type that a format lacks.
func CannotHold(formatName string, v any) *value.Exception {
	return value.TypeError.New("%s cannot hold a value of type %s", formatName, value.TypeName(v)).
		WithHint("make text of it with str(), or use --rows")
}

// AtFlag is --at.
func AtFlag(help string) format.Flag { return format.Flag{Name: "at", Value: "PATH", Help: help} }

// At gives the part of a document that a path of keys and positions names.
func At(document any, path string) (any, error) {
	for rest := path; rest != ""; {
		step, after, _ := strings.Cut(rest, ".")
		if whole, ok := child(document, rest); ok {
			return whole, nil // The key has dots in it.
		}
		next, ok := child(document, step)
		if !ok {
			return nil, &diag.Error{Cause: fmt.Errorf("there is nothing at %s", path), Hint: suggest(document, step)}
		}
		document, rest = next, after
	}
	return document, nil
}

func child(parent any, step string) (any, bool) {
	position, err := strconv.Atoi(step)
	switch parent := parent.(type) {
	case *value.Dict:
		if v, ok := parent.Get(step); ok || err != nil {
			return v, ok
		}
		return parent.Get(position)
	case *value.List:
		if err == nil && 0 <= position && position < len(parent.Items) {
			return parent.Items[position], true
		}
	}
	return nil, false
}

func suggest(parent any, step string) string {
	dict, ok := parent.(*value.Dict)
	if !ok || dict.Len() == 0 {
		return ""
	}
	var keys []string
	for key := range dict.All() {
		keys = append(keys, value.Str(key))
	}
	return Choices("keys there", step, keys)
}

// Choices is a hint for a name that is not among some.
func Choices(what, name string, names []string) string {
	const most = 12
	if nearest := textual.Suggest(name, names); nearest != "" {
		return nearest
	} else if len(names) > most {
		names = append(slices.Clip(names[:most]), "...")
	}
	return fmt.Sprintf("the %s are %s", what, strings.Join(names, ", "))
}

// Emit emits the elements of a list, and anything else as it is.
func Emit(in format.Input, v any) error {
	list, ok := v.(*value.List)
	if !ok {
		return in.Emit(0, v)
	}
	for _, item := range list.Items {
		if err := in.Emit(0, item); err != nil {
			return err
		}
	}
	return nil
}
