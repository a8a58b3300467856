package value

import (
	"math"
	"slices"

	"marceau/internal/syntax"
)

// The operators of the builtin types, as methods: filter((0).__lt__, numbers).

func init() {
	IntType.Define(defineIntOperators)
	FloatType.Define(defineFloatOperators)
	for _, typ := range []*Type{StrType, BytesType, ByteArrayType, ListType, TupleType} {
		typ.Define(defineSequenceOperators)
	}
	for _, typ := range []*Type{SetType, FrozenSetType} {
		typ.Define(func(m *Members) {
			sets := operands{SetType, FrozenSetType}
			m.comparisons(sets, syntax.Less)
			m.arithmetic(sets, syntax.Sub, syntax.BitAnd, syntax.BitOr, syntax.BitXor)
		})
	}
	DictType.Define(func(m *Members) {
		m.comparisons(operands{DictType}, syntax.Equal)
		m.arithmetic(operands{DictType}, syntax.BitOr)
	})
	RangeType.Define(func(m *Members) { m.comparisons(operands{RangeType}, syntax.Equal) })
}

// operands are the types that a special method takes. It gives NotImplemented for others.
type operands []*Type

func (types operands) method(name, meaning string, apply func(t *Thread, self, other any) any) *Builtin {
	return Pure("__"+name+"__(self, other, /)", "The same as "+meaning+".", func(t *Thread, args []any) any {
		if !slices.ContainsFunc(types, TypeOf(args[1]).Is) {
			return NotImplemented
		}
		return apply(t, args[0], args[1])
	})
}

var binaryNames = [...]string{
	syntax.Add: "add", syntax.Sub: "sub", syntax.Mul: "mul", syntax.Div: "truediv", syntax.FloorDiv: "floordiv",
	syntax.Mod: "mod", syntax.Pow: "pow", syntax.MatMul: "matmul", syntax.ShiftLeft: "lshift",
	syntax.ShiftRight: "rshift", syntax.BitAnd: "and", syntax.BitOr: "or", syntax.BitXor: "xor",
}

func (types operands) binary(op syntax.BinaryOp) *Builtin {
	return types.method(binaryNames[op], "self "+op.String()+" other", func(_ *Thread, self, other any) any {
		return Binary(op, self, other)
	})
}

func (types operands) reflected(op syntax.BinaryOp) *Builtin {
	return types.method("r"+binaryNames[op], "other "+op.String()+" self", func(_ *Thread, self, other any) any {
		return Binary(op, other, self)
	})
}

func (m *Members) arithmetic(types operands, ops ...syntax.BinaryOp) {
	for _, op := range ops {
		m.Methods(types.binary(op), types.reflected(op))
	}
}

// comparisons adds all six from Less, or the last two from Equal.
func (m *Members) comparisons(types operands, from syntax.CompareOp) {
	for op := from; op <= syntax.NotEqual; op++ {
		name := [...]string{"lt", "le", "gt", "ge", "eq", "ne"}[op]
		m.Methods(types.method(name, "self "+op.String()+" other", func(t *Thread, self, other any) any {
			return Compare(t, op, self, other)
		}))
	}
}

func (m *Members) unary(name, meaning string, apply func(self any) any) {
	m.Methods(Pure("__"+name+"__(self, /)", "The same as "+meaning+".", func(_ *Thread, args []any) any {
		return apply(args[0])
	}))
}

func defineNumberOperators(m *Members, types operands) {
	m.comparisons(types, syntax.Less)
	m.arithmetic(types, syntax.Add, syntax.Sub, syntax.Mul, syntax.Div, syntax.FloorDiv, syntax.Mod, syntax.Pow)
	m.unary("neg", "-self", func(x any) any { return Unary(syntax.Neg, x) })
	m.unary("pos", "+self", func(x any) any { return Unary(syntax.Pos, x) })
	m.unary("abs", "abs(self)", func(x any) any { return Unary(syntax.Abs, x) })
	m.unary("bool", "bool(self)", func(x any) any { return Truth(x) })
	m.unary("float", "float(self)", func(x any) any { return Float(x) })
	m.unary("int", "int(self)", Int)
	m.unary("trunc", "math.trunc(self)", Int)
	m.Methods(
		types.method("divmod", "divmod(self, other)", func(_ *Thread, self, other any) any {
			return DivMod(self, other)
		}),
		types.method("rdivmod", "divmod(other, self)", func(_ *Thread, self, other any) any {
			return DivMod(other, self)
		}),
		Pure("__round__(self, ndigits=None, /)", "The same as round(self, ndigits).", func(_ *Thread, args []any) any {
			return Round(args[0], args[1])
		}),
	)
}

func defineIntOperators(m *Members) {
	defineNumberOperators(m, operands{IntType})
	m.arithmetic(operands{IntType}, syntax.ShiftLeft, syntax.ShiftRight, syntax.BitAnd, syntax.BitOr, syntax.BitXor)
	m.unary("invert", "~self", func(n any) any { return Unary(syntax.Invert, n) })
	for _, name := range []string{"index", "floor", "ceil"} {
		m.unary(name, "int(self)", Int)
	}
}

func defineFloatOperators(m *Members) {
	defineNumberOperators(m, operands{IntType, FloatType})
	m.unary("floor", "math.floor(self)", func(x any) any { return Truncate(math.Floor(x.(float64))) })
	m.unary("ceil", "math.ceil(self)", func(x any) any { return Truncate(math.Ceil(x.(float64))) })
}

// A sequence raises for a wrong operand of + or *, where a number would decline it.
func defineSequenceOperators(m *Members) {
	anything, alike := operands{ObjectType}, operands{m.owner}
	if m.owner == ByteArrayType {
		m.comparisons(operands{ByteArrayType, BytesType}, syntax.Less)
	} else {
		m.comparisons(alike, syntax.Less)
	}
	m.Methods(anything.binary(syntax.Add))
	m.arithmetic(anything, syntax.Mul)
	if m.owner != ListType && m.owner != TupleType {
		m.Methods(anything.binary(syntax.Mod), alike.reflected(syntax.Mod))
	}
}
