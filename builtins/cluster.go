package builtins

import (
	"marceau/internal/cluster"
	"marceau/internal/value"
)

func init() { predefine(func(m *value.Module) { m.Functions(cluster.Functions()...) }) }
