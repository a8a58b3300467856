package native

import (
	"slices"

	"marceau/internal/eval/ir"
	"marceau/internal/eval/primitive"
	"marceau/internal/value"
)

// form emits the usual case of an Apply. It gives the result in any register, so that must be used or kept at once.
type form func(c *compiler, in *ir.Instr) operand

func means(in *ir.Instr, meaning primitive.Meaning) bool {
	return in.Op == ir.Apply && in.Primitive.Meaning == meaning
}

// formOf gives nil for an instruction that has no form, or whose operands are unlikely to suit it.
func formOf(in *ir.Instr) form {
	if in.Op != ir.Apply {
		return nil
	}
	switch in.Primitive.Meaning {
	case primitive.Arithmetic:
		return arithmeticForm(in)
	case primitive.Comparison:
		return comparisonForm(in)
	case primitive.Residue:
		return residue
	case primitive.Sign:
		return when(mayBeNumber(in.Args[0]), sign)
	case primitive.Negation:
		return negation
	case primitive.Truthiness:
		return when(mayBeSequence(in.Args[0]) || mayBe(in.Args[0], value.BoolType, value.IntType), truthiness)
	case primitive.Boxing:
		return func(c *compiler, in *ir.Instr) operand { return c.produce(in.Args[0]) }
	case primitive.Unboxing:
		return unboxing
	case primitive.AsNumber:
		return asNumber
	case primitive.TypeTest:
		return typeTest
	case primitive.Assertion:
		return assertion
	case primitive.SquareRoot:
		return squareRoot
	case primitive.UnboundTest:
		return hasType(typeOf(primitive.Unbound.Object()))
	case primitive.RoomTest:
		return (*compiler).roomFor
	case primitive.CellValue:
		return cellValue
	default:
		return containerForm(in)
	}
}

func containerForm(in *ir.Instr) form {
	switch in.Primitive.Meaning {
	case primitive.Length:
		return when(mayBeSequence(in.Args[0]), length)
	case primitive.Subscript:
		return when(mayBeSequence(in.Args[0]) && mayBeNumber(in.Args[1]), subscript)
	case primitive.Storing:
		return when(mayBeList(in.Args[0]) && mayBeNumber(in.Args[1]), storing)
	case primitive.Opening:
		return when(mayBeSequence(in.Args[0]), opening)
	case primitive.Unpacking:
		return unpacking
	case primitive.MethodTest:
		return when(len(typesWith(in.Primitive.Method)) > 0, methodTest)
	case primitive.Appending:
		return when(mayBeList(in.Args[0]), appending)
	case primitive.GatherPush:
		return gatherPush
	default:
		return nil
	}
}

func when(suits bool, f form) form {
	if suits {
		return f
	}
	return nil
}

// mayBe says whether a value is not known to be unlikely to have one of some types.
func mayBe(in *ir.Instr, types ...*value.Type) bool {
	return in.Likely() == nil || slices.Contains(types, in.Likely())
}

func mayBeNumber(in *ir.Instr) bool { return mayBe(in, value.IntType, value.FloatType) }
func mayBeText(in *ir.Instr) bool   { return mayBe(in, value.StrType) }
func mayBeList(in *ir.Instr) bool   { return mayBe(in, value.ListType) }

func mayBeSequence(in *ir.Instr) bool {
	return mayBe(in, value.ListType, value.TupleType, value.StrType)
}

// isRepeatable says whether an instruction has machine code that changes nothing, so that a closure can do it again.
func isRepeatable(in *ir.Instr) bool {
	return in.Op == ir.Load || formOf(in) != nil && in.Effect == value.NoEffect && !means(in, primitive.GatherPush)
}

// Nests says whether an instruction may evaluate an argument itself, rather than read it from a variable.
// The user is nil for the result of a block.
func Nests(user, arg *ir.Instr) bool {
	switch {
	case user == nil || user.Op == ir.If || user.Op == ir.Store:
		return true
	case isLoop(user) || user.Op == ir.Call || means(user, primitive.Choice):
		return false
	case formOf(user) != nil:
		return isRepeatable(arg)
	}
	return arg.Op == ir.Apply && formOf(arg) == nil && !means(arg, primitive.Choice)
}

// Pays says whether a program is likely to be quicker as machine code, which costs a little to enter and to leave.
func Pays(p *ir.Program) bool {
	gain := -4
	p.Body.Walk(func(in *ir.Instr) {
		switch {
		case isLoop(in) || in.Op == ir.Call:
			gain += 1000
		case in.Op == ir.If || formOf(in) != nil && !means(in, primitive.Boxing):
			gain++
		case in.Op == ir.Apply && !means(in, primitive.Boxing):
			gain--
		}
	})
	return gain > 0
}
