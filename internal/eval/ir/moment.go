package ir

import (
	"marceau/internal/eval/primitive"
	"marceau/internal/types/datetime"
	"marceau/internal/value"
)

// constantMoment gives the likes of date(2025, 3, 1) as a constant, and nil for any other call.
func constantMoment(callee operand, args arguments) (moment *Instr) {
	v, _ := known(callee)
	typ, _ := v.(*value.Type)
	if typ != datetime.DateType && typ != datetime.DateTimeType && typ != datetime.DeltaType {
		return nil
	}
	var numbers []any
	for _, arg := range args.values {
		n, ok := knownInt(arg)
		if !ok {
			return nil
		}
		numbers = append(numbers, n)
	}
	// One that raises does so when it is reached.
	_ = value.Try(func() { moment = constant(primitive.CallWith(&value.Thread{}, typ, numbers, args.names)) })
	return moment
}
