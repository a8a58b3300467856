package builtins

import (
	"slices"

	"marceau/internal/value"
)

func init() {
	predefine(func(m *value.Module) {
		m.Functions(value.Mutating("set_prompt(*pieces)",
			"Set PROMPT. A piece is text, a Color for the pieces after it, or a function that gives either.",
			setPrompt))
	})
}

func setPrompt(t *value.Thread, args []any) any {
	if err := t.Host.SetVariable("PROMPT", &value.List{Items: slices.Clone(args[0].(value.Tuple))}); err != nil {
		panic(value.ValueError.New("%v", err))
	}
	return nil
}
