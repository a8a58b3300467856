package database

import (
	"errors"
	"fmt"

	"marceau/internal/database/sqltext"
	"marceau/internal/stream/diag"
	"marceau/internal/value"
)

// Arguments gives a value for each of a script's parameters, from the fields of a
// row. A lone named tuple gives its items, and any record answers to %(name)s.
func Arguments(t *value.Thread, script *sqltext.Script, fields []any) (args []any, err error) {
	var record any
	if len(fields) == 1 {
		record = fields[0]
	}
	if len(script.Names) > 0 {
		err = t.Try(func() { args = byName(t, script.Names, record) })
		return args, err
	}
	if named, ok := record.(*value.NamedTuple); ok {
		fields = named.Tuple
	}
	if len(fields) == script.Parameters {
		return fields, nil
	}
	failure := &diag.Error{Cause: errors.New("the statement takes " + values(script.Parameters) + ", but got " +
		values(len(fields)))}
	if _, isDict := value.AsDict(record); isDict {
		failure.Hint = "write %(name)s for a key of a dict"
	} else if len(fields) > script.Parameters {
		failure.Hint = "write %s for each value, outside any quotes"
	}
	return nil, failure
}

func values(count int) string {
	if count == 1 {
		return "1 value"
	}
	return fmt.Sprint(count, " values")
}

func byName(t *value.Thread, names []string, record any) []any {
	named, isNamed := record.(*value.NamedTuple)
	if _, isDict := value.AsDict(record); !isDict && !isNamed {
		panic(value.TypeError.New("%%(%s)s needs one dict or named tuple", names[0]))
	}
	args := make([]any, len(names))
	for i, name := range names {
		if isNamed && !named.Class.IsTable() {
			args[i] = value.Attr(t, record, name)
		} else {
			args[i] = value.Item(t, record, name)
		}
	}
	return args
}
