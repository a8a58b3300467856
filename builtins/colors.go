package builtins

import (
	"marceau/internal/types/color"
	"marceau/internal/value"
)

func init() { predefine(addColors) }

func addColors(m *value.Module) {
	scheme := color.NewScheme()
	m.Types(color.Type)
	m.Set("BOLD", color.Bold)
	m.Set("ITALIC", color.Italic)
	m.Set(color.Variable, scheme)
	m.Functions(
		value.Mutating("set_color(key, color)", "Give a key of COLOR_SCHEME a Color, or None.",
			func(_ *value.Thread, args []any) any {
				scheme.Set(value.ToStr(args[0], "the key"), args[1])
				return nil
			}),
		value.Mutating("set_extension_color(ext, color)", "Show the names of files with an extension in a Color.",
			func(_ *value.Thread, args []any) any {
				scheme.SetExtension(value.ToStr(args[0], "the extension"), args[1])
				return nil
			}),
	)
}
