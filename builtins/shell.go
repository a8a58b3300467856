package builtins

import (
	"time"

	"marceau/internal/eval/ir"
	"marceau/internal/syntax"
	"marceau/internal/value"
)

func init() { predefine(addShellFunctions) }

// addShellFunctions adds the names that Python lacks.
func addShellFunctions(m *value.Module) {
	m.Functions(
		value.IO("now()", "The seconds since 1970.", func(*value.Thread, []any) any {
			return float64(time.Now().UnixNano()) / float64(time.Second)
		}),
		inSeconds("minutes", 60), inSeconds("hours", 60*60), inSeconds("days", 24*60*60),
		value.IO("epoch(year, month, day, hour=0, minute=0, sec=0, usec=0)", "A local time as seconds since 1970.",
			func(t *value.Thread, args []any) any {
				moment := value.Call(t, value.Attr(t, t.Host.Import("datetime"), "datetime"), args...)
				return value.Call(t, value.Attr(t, moment, "timestamp"))
			}),
		value.IO("pos()", "How many rows this stage received before the current one.",
			func(t *value.Thread, _ []any) any {
				return t.Pos
			}),
		value.IO("status()", "The status of the last command.", func(t *value.Thread, _ []any) any {
			return *t.LastStatus
		}),
		value.Pure("o(**fields)", "A record: a dict whose keys are attributes too.",
			func(_ *value.Thread, args []any) any {
				record := args[0].(*value.Dict)
				record.Record = true
				return record
			}).With(ir.Record),
	)
}

func inSeconds(unit string, seconds int) *value.Builtin {
	return value.Pure(unit+"(n)", "The seconds in n "+unit+".", func(_ *value.Thread, args []any) any {
		if _, isText := args[0].(string); isText {
			panic(value.TypeError.New("%s() takes a number, not str", unit).
				WithHint("convert the text with int() or float() first"))
		}
		return value.Binary(syntax.Mul, args[0], seconds)
	})
}
