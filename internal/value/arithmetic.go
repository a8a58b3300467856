package value

import (
	"math"
	"math/big"
	"strings"

	"marceau/internal/syntax"
)

// Binary is x op y.
func Binary(op syntax.BinaryOp, x, y any) any {
	if result, ok := primitiveBinary(op, x, y); ok {
		return result
	}
	if left, ok := x.(Operand); ok && !yieldsToSubclass(x, y) {
		if result, ok := left.Binary(op, y, false); ok {
			return result
		}
	}
	if right, ok := y.(Operand); ok {
		if result, ok := right.Binary(op, x, true); ok {
			return result
		}
	}
	panic(TypeError.New("unsupported operand type(s) for %s: '%s' and '%s'", op, TypeName(x), TypeName(y)))
}

// yieldsToSubclass says whether y's own operator goes first, as in {} | defaultdict().
func yieldsToSubclass(x, y any) bool {
	if _, plain := x.(*Dict); !plain {
		return false
	}
	_, isDict := AsDict(y)
	return isDict
}

// DivMod is divmod(x, y).
func DivMod(x, y any) Tuple { return Tuple{Binary(syntax.FloorDiv, x, y), Binary(syntax.Mod, x, y)} }

func primitiveBinary(op syntax.BinaryOp, x, y any) (any, bool) {
	switch a := x.(type) {
	case int:
		if b, ok := y.(int); ok {
			return intBinary(op, a, b)
		}
	case string:
		return strBinary(op, a, y)
	case bool:
		if b, ok := y.(bool); ok && op >= syntax.BitAnd {
			result, _ := intBinary(op, BoolToInt(a), BoolToInt(b))
			return result != 0, true
		}
	case *big.Int:
		if b, ok := y.(int); ok && b > 0 && op == syntax.Mod {
			return bigModInt(a, b), true
		}
	case float64:
	default:
		return nil, false
	}
	switch b := y.(type) {
	case string:
		if op == syntax.Mul {
			return strBinary(op, b, x)
		}
	case float64:
		if op < syntax.MatMul {
			a, _ := AsFloat(x)
			return floatBinary(op, a, b)
		}
	case int, bool, *big.Int:
		if a, ok := x.(float64); !ok {
			return bigBinary(op, ToBig(x), ToBig(y))
		} else if op < syntax.MatMul {
			b, _ := AsFloat(y)
			return floatBinary(op, a, b)
		}
	}
	return nil, false
}

func strBinary(op syntax.BinaryOp, s string, other any) (any, bool) {
	switch op {
	case syntax.Add:
		if tail, ok := other.(string); ok {
			return Concat(s, tail), true
		}
	case syntax.Mul:
		if n, ok := repeatCount(other); ok {
			return Repeat(s, n), true
		}
	case syntax.Mod:
		return PercentFormat(s, other), true
	default:
	}
	return nil, false
}

// Concat is head + tail.
func Concat(head, tail string) string {
	CheckSize(len(head)+len(tail), 1)
	return head + tail
}

// Repeat is s * n.
func Repeat(s string, n int) string {
	CheckSize(n, len(s))
	return strings.Repeat(s, max(n, 0))
}

func repeatCount(v any) (int, bool) {
	if _, huge := v.(*big.Int); huge {
		panic(OverflowError.New("cannot fit 'int' into an index-sized integer"))
	}
	n, ok := AsInt(v)
	return max(n, 0), ok
}

// Unary is op x.
func Unary(op syntax.UnaryOp, x any) any {
	switch x := x.(type) {
	case bool:
		return Unary(op, BoolToInt(x))
	case int:
		if x == math.MinInt {
			return bigUnary(op, big.NewInt(int64(x)))
		}
		return [...]int{syntax.Neg: -x, syntax.Pos: x, syntax.Invert: ^x, syntax.Abs: max(x, -x)}[op]
	case *big.Int:
		return bigUnary(op, x)
	case float64:
		if op != syntax.Invert {
			return [...]float64{syntax.Neg: -x, syntax.Pos: x, syntax.Abs: math.Abs(x)}[op]
		}
	case UnaryOperand:
		if result, ok := x.Unary(op); ok {
			return result
		}
	}
	panic(TypeError.New("bad operand type for %s: '%s'", op, TypeName(x)))
}
