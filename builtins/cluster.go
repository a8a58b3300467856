package builtins

import (
	"marceau/internal/remote/cluster"
	"marceau/internal/value"
)

func init() { predefine(func(m *value.Module) { m.Functions(cluster.Functions()...) }) }
