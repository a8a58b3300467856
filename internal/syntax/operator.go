package syntax

// UnaryOp is an operator with one operand.
type UnaryOp int

// The unary operators. Abs has no syntax, but values take it as they do the others.
const (
	Neg UnaryOp = iota
	Pos
	Invert
	Abs
)

func (op UnaryOp) String() string { return [...]string{"unary -", "unary +", "unary ~", "abs()"}[op] }

// BinaryOp is an arithmetic or bitwise operator.
type BinaryOp int

// The binary operators.
const (
	Add BinaryOp = iota
	Sub
	Mul
	Div
	FloorDiv
	Mod
	Pow
	MatMul
	ShiftLeft
	ShiftRight
	BitAnd
	BitOr
	BitXor
)

func (op BinaryOp) String() string {
	return [...]string{"+", "-", "*", "/", "//", "%", "**", "@", "<<", ">>", "&", "|", "^"}[op]
}

// CompareOp is a comparison.
type CompareOp int

// The comparisons.
const (
	Less CompareOp = iota
	LessEqual
	Greater
	GreaterEqual
	Equal
	NotEqual
	In
	NotIn
	Is
	IsNot
)

func (op CompareOp) String() string {
	return [...]string{"<", "<=", ">", ">=", "==", "!=", "in", "not in", "is", "is not"}[op]
}

// Holds says whether op, one of Less to NotEqual, is true of two values whose
// order is negative, zero or positive.
func (op CompareOp) Holds(order int) bool {
	switch op {
	case Less:
		return order < 0
	case LessEqual:
		return order <= 0
	case Greater:
		return order > 0
	case GreaterEqual:
		return order >= 0
	case Equal:
		return order == 0
	default:
		return order != 0
	}
}
