package builtins

import (
	"marceau/internal/types/decimal"
	"marceau/internal/types/fraction"
	"marceau/internal/value"
)

func init() {
	register("decimal", func() *value.Module {
		m := value.NewModule("decimal")
		m.Types(decimal.Type, decimal.Exception, decimal.InvalidOperation, decimal.Overflow, decimal.DivisionByZero)
		for _, rounding := range decimal.Roundings {
			m.Set(rounding, rounding)
		}
		return m
	})
	register("fractions", func() *value.Module {
		m := value.NewModule("fractions")
		m.Types(fraction.Type)
		return m
	})
}
