package builtins

import (
	"marceau/builtins/internal/scriptargs"
)

func init() { predefine(scriptargs.Add) }
