package builtins

import (
	"errors"
	"io"
	"strings"

	"marceau/internal/sys/process"
	"marceau/internal/value"
)

func init() { predefine(addSessionFunctions) }

// addSessionFunctions adds the builtins that reach the session's streams and variables.
func addSessionFunctions(m *value.Module) {
	m.Functions(
		value.IO(`print(*values, sep=' ', end='\n', file=None, flush=False)`,
			"Write values as a line of output, outside the rows.", printValues),
		value.IO("input(prompt='', /)", "Read a line of standard input.", inputLine),
		value.IO("eval(source, globals=None, locals=None, /)", "Evaluate the text of an expression.", evalText),
		value.IO("globals()", "The session's variables, as a new dict.", func(t *value.Thread, _ []any) any {
			return dictOfNames(t.Host.VariableNames(), t.Host.Variable)
		}),
		value.IO("__import__(name)", "A module, without the import command.", func(t *value.Thread, args []any) any {
			name := value.ToStr(args[0], "module name")
			t.Host.Import(name)
			outermost, _, _ := strings.Cut(name, ".")
			return t.Host.Import(outermost)
		}),
	)
	for _, name := range []string{"exit", "quit"} {
		m.Functions(value.IO(name+"(code=None)", "The same as sys.exit.", func(t *value.Thread, args []any) any {
			return value.Call(t, value.Attr(t, t.Host.Import("sys"), "exit"), args[0])
		}))
	}
}

func printValues(t *value.Thread, args []any) any {
	separator := textOr(args[1], "sep", " ")
	end := textOr(args[2], "end", "\n")
	file := args[3]
	var text []byte
	for i, v := range args[0].(value.Tuple) {
		if i > 0 {
			text = append(text, separator...)
		}
		text = value.AppendStr(text, v)
		value.CheckSize(len(text), 1)
	}
	text = append(text, end...)
	if file == nil {
		writeOutput(t, text, value.Truth(args[4]))
		return nil
	}
	value.Call(t, value.Attr(t, file, "write"), string(text))
	if value.Truth(args[4]) {
		value.Call(t, value.Attr(t, file, "flush"))
	}
	return nil
}

func textOr(v any, what, byDefault string) string {
	if v == nil {
		return byDefault
	}
	return value.ToStr(v, what)
}

func writeOutput(t *value.Thread, text []byte, flush bool) {
	output := t.Host.Stdout()
	_, err := output.Write(text)
	if buffered, ok := output.(interface{ Flush() error }); ok && flush && err == nil {
		err = buffered.Flush()
	}
	if err != nil {
		panic(value.NewOSError(err))
	}
}

func inputLine(t *value.Thread, args []any) any {
	writeOutput(t, value.AppendStr(nil, args[0]), true)
	var line []byte
	var err error
	input := t.Host.Stdin()
	t.Wait(func() {
		err = process.AwaitInput(t.Context(), input)
		if err == nil {
			line, err = readLineOnly(input)
		}
	})
	t.Poll()
	switch {
	case errors.Is(err, io.EOF) && len(line) == 0:
		panic(value.EOFError.New("EOF when reading a line"))
	case err != nil && !errors.Is(err, io.EOF):
		panic(value.NewOSError(err))
	}
	return string(line)
}

// readLineOnly reads byte by byte, because what follows the line belongs to
// the next reader.
func readLineOnly(input io.Reader) (line []byte, err error) {
	next := make([]byte, 1)
	for {
		if _, err := io.ReadFull(input, next); err != nil || next[0] == '\n' {
			return line, err
		}
		value.CheckSize(len(line), 1)
		line = append(line, next[0])
	}
}

func evalText(t *value.Thread, args []any) any {
	source, ok := value.AsBytes(args[0])
	if !ok {
		source = value.ToStr(args[0], "eval() arg 1")
	}
	names := map[string]any{}
	for _, scope := range args[1:] {
		if d, ok := value.AsDict(scope); ok {
			for _, binding := range value.Keywords(d) {
				names[binding.Name] = binding.Value
			}
		} else if scope != nil {
			panic(value.TypeError.New("eval() globals and locals must be dicts, not %s", value.TypeName(scope)))
		}
	}
	return t.Host.Eval(t, strings.TrimSpace(source), names)
}
