package ops

import (
	"cmp"
	"strings"

	"marceau/internal/pipeline/op"
	"marceau/internal/value"
)

func init() {
	declare(op.Op{
		Name:    "import",
		Summary: "Make a module, or names from it, available to expressions.",
		Place:   op.Source,
		Flags:   []op.Flag{{Short: 'a', Long: "as", Value: "NAME", Help: "Bind it under this name."}},
		Operands: []op.Operand{
			{Name: "MODULE", Help: "The module. A dotted one binds its first part, as in Python."},
			{Name: "SYMBOL", Optional: true, Help: "One name from the module, or `*` for all."},
		},
		Examples: []op.Example{
			{Run: "import math\n(math.isqrt(17))", Want: "4\n"},
			{Run: "import --as fact math factorial\ngen 2 3 | map fact", Want: "6\n24\n"},
		},
		Start: startImport,
	})
}

func startImport(c *op.Call) (op.Stage, error) {
	name := c.Text("MODULE")
	symbol := c.Text("SYMBOL")
	alias := c.Text("as")
	if symbol == "*" && c.Has("as") {
		return op.Stage{}, c.UsageError("--as cannot go with *")
	}
	return op.Stage{Run: func() error {
		module := c.Shell.Import(name)
		switch {
		case symbol == "*":
			return importAll(c, module)
		case symbol != "":
			return c.Shell.SetVariable(cmp.Or(alias, symbol), value.Attr(c.Thread, module, symbol))
		case alias != "":
			return c.Shell.SetVariable(alias, module)
		}
		top, _, _ := strings.Cut(name, ".")
		return c.Shell.SetVariable(top, c.Shell.Import(top))
	}}, nil
}

func importAll(c *op.Call, module *value.Module) error {
	for _, name := range module.FieldNames() {
		if strings.HasPrefix(name, "_") {
			continue
		}
		if err := c.Shell.SetVariable(name, value.Attr(c.Thread, module, name)); err != nil {
			return err
		}
	}
	return nil
}
