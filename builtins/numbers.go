package builtins

import (
	"math"
	"math/big"
	"math/bits"

	"marceau/internal/eval/ir"
	"marceau/internal/eval/primitive"
	"marceau/internal/syntax"
	"marceau/internal/value"
)

func init() { predefine(addNumberFunctions) }

func addNumberFunctions(m *value.Module) {
	m.Functions(
		value.Pure("abs(x, /)", "The magnitude of a number.", func(_ *value.Thread, args []any) any {
			return value.Unary(syntax.Abs, args[0])
		}).With(ir.Unary(syntax.Abs)),
		value.Pure("round(number, ndigits=None)",
			"A number rounded to some decimal places; a half goes to the even side.",
			func(_ *value.Thread, args []any) any {
				return value.Round(args[0], args[1])
			}).With(primitive.RoundingForms(math.RoundToEven)),
		value.Pure("divmod(x, y, /)", "The pair x // y, x % y.", func(_ *value.Thread, args []any) any {
			return value.DivMod(args[0], args[1])
		}).With(ir.DivMod),
		value.Pure("pow(base, exp, mod=None)", "base ** exp, modulo mod if that is given.",
			func(t *value.Thread, args []any) any {
				if args[2] == nil {
					return value.Binary(syntax.Pow, args[0], args[1])
				}
				if n, ok := smallModularPower(args[0], args[1], args[2]); ok {
					return n
				}
				return value.FromBig(modularPower(t, value.ToBig(args[0]), value.ToBig(args[1]), value.ToBig(args[2])))
			}).With(ir.Pow),
	)
}

// smallModularPower declines what is large or negative, and a modulus of zero.
func smallModularPower(base, exponent, modulus any) (int, bool) {
	b, smallBase := base.(int)
	e, smallExponent := exponent.(int)
	m, smallModulus := modulus.(int)
	if !smallBase || !smallExponent || !smallModulus || b < 0 || e < 0 || m <= 0 {
		return 0, false
	}
	times := func(x, y int) int {
		high, low := bits.Mul64(uint64(x), uint64(y))
		_, remainder := bits.Div64(high, low, uint64(m))
		return int(remainder)
	}
	result := 1 % m
	for b %= m; e > 0; e /= 2 {
		if e%2 == 1 {
			result = times(result, b)
		}
		b = times(b, b)
	}
	return result, true
}

func modularPower(t *value.Thread, base, exponent, modulus *big.Int) *big.Int {
	if modulus.Sign() == 0 {
		panic(value.ValueError.New("pow() 3rd argument cannot be 0"))
	}
	size := new(big.Int).Abs(modulus)
	base = new(big.Int).Mod(base, size)
	if exponent.Sign() < 0 && base.ModInverse(base, size) == nil {
		panic(value.ValueError.New("base is not invertible for the given modulus"))
	}
	result := interruptibleExp(t, base, new(big.Int).Abs(exponent), size)
	if modulus.Sign() < 0 && result.Sign() != 0 {
		result.Add(result, modulus)
	}
	return result
}

// interruptibleExp is big.Int.Exp, which can take hours, a bit at a time for large numbers.
func interruptibleExp(t *value.Thread, base, exponent, modulus *big.Int) *big.Int {
	const quickBits = 4096
	if max(exponent.BitLen(), modulus.BitLen()) <= quickBits {
		return new(big.Int).Exp(base, exponent, modulus)
	}
	result := big.NewInt(1)
	for bit := exponent.BitLen() - 1; bit >= 0; bit-- {
		t.Poll()
		result.Mul(result, result)
		if exponent.Bit(bit) == 1 {
			result.Mul(result, base)
		}
		result.Mod(result, modulus)
	}
	return result
}
