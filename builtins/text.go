package builtins

import (
	"marceau/internal/eval/ir"
	"marceau/internal/eval/primitive"
	"marceau/internal/value"
)

func init() { predefine(addTextFunctions) }

func addTextFunctions(m *value.Module) {
	m.Types(value.ByteArrayType)
	m.Functions(
		value.Pure("repr(obj, /)", "A value as it would be written in an expression.",
			func(t *value.Thread, args []any) any {
				return t.Walk().Repr(args[0])
			}).With(primitive.Forms{primitive.Quoted()}),
		value.Pure("ascii(obj, /)", "Like repr, with escapes for what is not ASCII.",
			func(_ *value.Thread, args []any) any {
				return value.ASCII(args[0])
			}),
		value.Pure("format(value, format_spec='', /)", "A value as text, laid out by a format spec.",
			func(_ *value.Thread, args []any) any {
				return value.Format(args[0], value.ToStr(args[1], "format() argument 2"))
			}).With(ir.Format),
		value.Pure("chr(i, /)", "The character with a code.", func(_ *value.Thread, args []any) any {
			code := value.ToInt(args[0])
			if code != int(int32(code)) {
				panic(value.OverflowError.New("chr() arg not in range(0x110000)"))
			}
			return value.BoxChar(value.Chr(code))
		}).With(primitive.Forms{primitive.Checked1(primitive.Chr)}),
		value.Pure("ord(c, /)", "The code of a character.",
			charCode).With(primitive.Forms{primitive.Checked1(primitive.Ord)}),
		value.Pure("bin(number, /)", "An integer in binary, after 0b.",
			integerInBase("#b")).With(primitive.InBase("0b", 2)),
		value.Pure("oct(number, /)", "An integer in octal, after 0o.",
			integerInBase("#o")).With(primitive.InBase("0o", 8)),
		value.Pure("hex(number, /)", "An integer in hexadecimal, after 0x.",
			integerInBase("#x")).With(primitive.InBase("0x", 16)),
	)
}

func charCode(_ *value.Thread, args []any) any {
	if s, ok := args[0].(string); ok {
		if char, ok := value.OnlyChar(s); ok {
			return int(char)
		}
	} else if data, ok := value.AsBytes(args[0]); !ok {
		panic(value.TypeError.New("ord() expected string of length 1, but %s found", value.TypeName(args[0])))
	} else if len(data) == 1 {
		return int(data[0])
	}
	panic(value.TypeError.New("ord() expected a character, but string of length %d found", value.Len(args[0])))
}

func integerInBase(spec string) value.Body {
	return func(_ *value.Thread, args []any) any { return value.Format(toInteger(args[0]), spec) }
}
