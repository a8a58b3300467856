package ops

import (
	"slices"

	"marceau/internal/base/textual"
	"marceau/internal/pipeline/op"
	"marceau/internal/stream"
	"marceau/internal/stream/diag"
	"marceau/internal/value"
)

func init() {
	declare(op.Op{
		Name:    "cast",
		Summary: "Convert each field to a type.",
		Details: "None stays None, and fields beyond the last TYPE stay as they are. A row that cannot be converted is an error row.",
		Operands: []op.Operand{{Name: "TYPE", Kind: op.Written, Many: true,
			Help: "The name of a builtin, such as `int`, `float` or `str`, for each field."}},
		Examples: []op.Example{{Run: "('007', '2.50', 'tea') | cast int float", Want: "(7, 2.5, 'tea')\n"}},
		Start:    startCast,
	})
}

func startCast(c *op.Call) (op.Stage, error) {
	var types []any
	builtins := c.Shell.Import(value.BuiltinsModule)
	for _, argument := range c.All("TYPE") {
		name, isWord := literalWord(argument.Syntax)
		if !isWord {
			return op.Stage{}, diag.At(argument.Syntax, "TYPE must be the name of a builtin").
				WithHint("to apply a function of your own, use map")
		}
		found, _ := builtins.Field(name)
		if _, ok := found.(value.Callable); !ok {
			return op.Stage{}, diag.At(argument.Syntax, "there is no builtin type or function named %s",
				value.Repr(name)).
				WithHint(textual.Suggest(name, builtins.FieldNames()))
		}
		types = append(types, found)
	}
	stage := c.MapRows(func(t *value.Thread, row stream.Row) any {
		fields := slices.Clone(row.Fields())
		for i, field := range fields[:min(len(fields), len(types))] {
			if field != nil {
				fields[i] = value.Call(t, types[i], field)
			}
		}
		return fields
	})
	byRows := stage.NewTransform
	stage.NewTransform = func() op.Transform {
		return &columnCast{types: types, rows: byRows(), converted: make([]stream.Column, len(types))}
	}
	return stage, nil
}
