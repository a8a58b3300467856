package ops

import (
	"strings"

	"marceau/internal/pipeline/op"
	"marceau/internal/stage/program"
	"marceau/internal/stream/diag"
	"marceau/internal/syntax"
	"marceau/internal/value"
)

func init() {
	declare(op.Op{
		Name:    "export",
		Summary: "Set environment variables, which programs get.",
		Details: "In a value, `$NAME` and expressions are expanded, and so is `~` at its start or after a colon. " +
			"A NAME alone exports the present value of the shell's variable. Without a SETTING, it emits the " +
			"environment, as pairs. The environment is not saved in a workspace, so export in the startup file " +
			"what every shell needs.",
		Place: op.Source,
		Operands: []op.Operand{{Name: "SETTING", Kind: op.Written, Optional: true, Many: true,
			Help: "`NAME=value`, or `NAME`."}},
		Examples: []op.Example{
			{Run: "export FRUIT=lime\nexport DRINK=$FRUIT-soda\nprintenv DRINK", Want: "lime-soda\n"},
		},
		Start: startExportEnv,
	})
}

func startExportEnv(c *op.Call) (op.Stage, error) {
	environ := c.Shell.Environ()
	if !c.Has("SETTING") {
		return op.Stage{Run: func() error {
			for _, entry := range environ.Entries() {
				name, text, _ := strings.Cut(entry, "=")
				if err := c.EmitValue(value.Tuple{name, text}); err != nil {
					return err
				}
			}
			return nil
		}}, nil
	}
	settings := map[string]string{}
	for _, arg := range c.All("SETTING") {
		name, text, err := readSetting(c, arg.Syntax)
		if err != nil {
			return op.Stage{}, err
		}
		if strings.Contains(text, "\x00") {
			return op.Stage{}, diag.At(arg.Syntax, "an environment variable cannot hold a zero byte")
		}
		settings[name] = text
	}
	return op.Stage{Run: func() error {
		for name, text := range settings {
			environ.Set(name, text)
		}
		return nil
	}}, nil
}

func readSetting(c *op.Call, arg syntax.Arg) (name, text string, err error) {
	const form = "write export NAME=value, without spaces around the ="
	word, ok := arg.(*syntax.Word)
	if !ok {
		return "", "", diag.At(arg, "a setting must start with a name").WithHint(form)
	}
	before, after, hasValue := word.Cut("=")
	name, err = program.SettingText(c, before)
	if err != nil {
		return "", "", err
	}
	name, quoted, hasQuotedValue := strings.Cut(name, "=")
	switch {
	case !isEnvironmentName(name):
		return "", "", diag.At(arg, "%s cannot name an environment variable", value.Repr(name)).WithHint(form)
	case hasQuotedValue && hasValue:
		text, err = program.SettingText(c, after)
		return name, quoted + "=" + text, err
	case hasQuotedValue:
		return name, quoted, nil
	case hasValue:
		text, err = program.SettingText(c, after)
		return name, text, err
	}
	text, ok, err = c.VariableText(arg, name)
	inherited, isInherited := c.Shell.Environ().Lookup(name)
	switch {
	case err != nil:
		return "", "", err
	case isInherited && (!ok || c.Scope.Cell(name).IsGlobal() && !c.Shell.Globals().Assigned(name)):
		return name, inherited, nil
	case !ok:
		return "", "", diag.At(arg, "there is no variable named %s", name).WithHint(form)
	case strings.Contains(text, "$"+name):
		// In sh, PATH=$PATH:x would have been expanded when it was assigned.
		return "", "", diag.At(arg, "%s holds the text %s, in which nothing was expanded", name, value.Repr(text)).
			WithHint("write export " + name + "=" + text)
	}
	return name, text, nil
}

func isEnvironmentName(text string) bool {
	name, _ := syntax.CutVariable(text)
	return name != "" && name == text
}
