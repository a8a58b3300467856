package builtins

import "marceau/builtins/internal/textwrap"

func init() { register("textwrap", textwrap.New) }
