package ops

import (
	"maps"
	"slices"
	"strings"

	"marceau/internal/base/textual"
	"marceau/internal/pipeline/op"
	"marceau/internal/stream/diag"
	"marceau/internal/value"
)

func init() {
	declare(op.Op{
		Name:    "env",
		Summary: "Emit variables, as pairs of a name and a value.",
		Details: "Without NAME, `--pattern` or `--delete`, of which one may be given, it emits them all, sorted by name. " +
			"For the program of the same name, write `^env`.",
		Place: op.Source,
		Flags: []op.Flag{
			{Short: 'p', Long: "pattern", Value: "TEXT", Help: "Emit those whose names contain TEXT."},
			{Short: 'd', Long: "delete", Value: "VARIABLE", Help: "Emit the variable, if there is one, and remove it."},
			{Short: 'o', Long: "os", Help: "Look at the environment variables that programs get."},
			{Short: 'b', Long: "builtins", Help: "List `__builtins__` too."},
		},
		Exclusive:       [][]string{{"pattern", "delete"}, {"os", "delete"}, {"os", "builtins"}},
		Operands:        []op.Operand{{Name: "NAME", Optional: true, Help: "The one variable to emit."}},
		MeantForProgram: runsInEnvironment,
		Examples: []op.Example{
			{Run: "cup_size = (3)\ncup_name = tea\nenv --pattern cup_", Want: "('cup_name', 'tea')\n('cup_size', 3)\n"},
		},
		Start: startEnv,
	})
}

func startEnv(c *op.Call) (op.Stage, error) {
	if c.Has("NAME") && (c.Has("pattern") || c.Has("delete")) {
		return op.Stage{}, c.UsageError("NAME cannot go with --pattern or --delete")
	}
	return op.Stage{Run: func() error {
		variables := visibleVariables(c)
		switch {
		case c.Has("delete"):
			return deleteVariable(c, variables, c.Text("delete"))
		case c.Has("NAME"):
			return emitVariable(c, variables, c.Text("NAME"))
		}
		for _, name := range slices.Sorted(maps.Keys(variables)) {
			if !strings.Contains(name, c.Text("pattern")) {
				continue
			}
			if err := emitVariable(c, variables, name); err != nil {
				return err
			}
		}
		return nil
	}}, nil
}

func visibleVariables(c *op.Call) map[string]any {
	variables := map[string]any{}
	if c.Has("os") {
		for _, entry := range c.Shell.Environ().Entries() {
			name, text, _ := strings.Cut(entry, "=")
			variables[name] = text
		}
		return variables
	}
	names := c.Shell.VariableNames()
	for _, parameter := range c.Scope.Locals() {
		names = append(names, parameter.Name())
	}
	for _, name := range names {
		if v, defined := c.Scope.Cell(name).Value(); defined {
			variables[name] = v
		}
	}
	if c.Has("builtins") {
		variables["__builtins__"] = c.Shell.Import(value.BuiltinsModule)
	}
	return variables
}

func emitVariable(c *op.Call, variables map[string]any, name string) error {
	v, defined := variables[name]
	if !defined {
		return diag.At(c.Arg("NAME").Syntax, "there is no variable named %s", value.Repr(name)).
			WithHint(textual.Suggest(name, slices.Sorted(maps.Keys(variables))))
	}
	return c.EmitValue(value.Tuple{name, v})
}

func deleteVariable(c *op.Call, variables map[string]any, name string) error {
	switch _, defined := variables[name]; {
	case !defined:
		return nil
	case !c.Scope.Cell(name).IsGlobal():
		return diag.At(c.Arg("delete").Syntax, "%s is a parameter, and cannot be deleted", name)
	case !c.Shell.Globals().Assigned(name):
		return diag.At(c.Arg("delete").Syntax, "%s belongs to the shell, and cannot be deleted", name)
	}
	c.Shell.Globals().Delete(name)
	return emitVariable(c, variables, name)
}
