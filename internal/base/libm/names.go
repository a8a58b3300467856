package libm

import "math"

// Functions holds, by Python's name, functions of one float. Where the result is
// not finite Python may raise instead.
var Functions = map[string]func(float64) float64{
	"math.fabs": math.Abs, "math.exp": Exp, "math.log": Log, "math.log2": Log2, "math.log10": Log10,
	"math.sin": Sin, "math.cos": Cos, "math.tan": Tan, "math.atan": Atan,
}

// Roundings holds, by Python's name, the functions from a float to an int.
var Roundings = map[string]func(float64) float64{
	"int": math.Trunc, "math.trunc": math.Trunc, "math.floor": math.Floor, "math.ceil": math.Ceil,
	"round": math.RoundToEven,
}
