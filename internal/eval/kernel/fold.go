package kernel

import (
	"marceau/internal/eval/engine"
	"marceau/internal/eval/ir"
	"marceau/internal/eval/primitive"
	"marceau/internal/stream"
	"marceau/internal/value"
)

// Fold reduces a column of numbers with a function of the result so far and a number. The
// holder of the interpreter lock uses it.
type Fold struct {
	function *engine.Function
	report   engine.KernelReport
}

// NewFold makes the kernel of a reducing function.
func NewFold(f *engine.Function) *Fold { return &Fold{function: f} }

// Run folds part of a column into a result for as long as it can, and says how many values it took.
func (k *Fold) Run(t *value.Thread, result any, column *stream.Column, from, to int) (folded any, taken int) {
	// None is where every fold starts, and would cost the result its type.
	kind := kindOf(column)
	if result == nil || kind != stream.Ints && kind != stream.Floats || k.report.Refusal != "" {
		return result, 0
	}
	types := [2]primitive.Type{primitive.TypeOf(result), typeOfKind[kind]}
	u := kernelOf(k.function).foldUnit(types)
	for {
		in := k.take(u, types)
		if in == nil {
			return result, 0
		}
		next := from
		err := in.speculate(t, func() { in.fold(result, column, &next, to) })
		if next > from {
			folded = in.folded()
		}
		boxed, outdated := in.version.Params[0].Type == primitive.Boxed, u.put(in)
		switch {
		case err == nil:
		case t.Interrupted() != nil:
			return result, 0
		case outdated:
			continue
		case boxed && next > from:
			// The row that failed may have drawn on an iterator in the result, so stop short of it.
			to = next
			continue
		default:
			k.report.Failures++
			k.report.Refusal = failsTooOften(k.report.Calls, k.report.Failures, err)
		}
		if next == from {
			return result, 0
		}
		k.report.Calls += next - from
		return folded, next - from
	}
}

func (k *kernel) foldUnit(types [2]primitive.Type) *unit {
	k.mutex.Lock()
	defer k.mutex.Unlock()
	if k.folds == nil {
		k.folds = map[[2]primitive.Type]*unit{}
	}
	if k.folds[types] == nil {
		k.folds[types] = &unit{}
	}
	return k.folds[types]
}

func (k *Fold) take(u *unit, types [2]primitive.Type) *instance {
	f := k.function
	return u.take(&client{
		owner: f, env: func() ir.Environment { return ir.EnvironmentOf(f) }, report: &k.report,
		compile: func(feedback *ir.Feedback) (*ir.Program, *ir.Refusal) {
			return ir.CompileFold(f, types[0], types[1],
				ir.Options{Environment: ir.EnvironmentOf(f), Feedback: feedback})
		},
	})
}

func (in *instance) fold(initial any, column *stream.Column, next *int, to int) {
	set(in.params[0], initial)
	typ := in.version.Params[0].Type
	update := types[typ].assign(in.params[0], in.body)
	ints, isInt := in.params[1].(primitive.Operand[int])
	floats, _ := in.params[1].(primitive.Operand[float64])
	for ; *next < to; *next++ {
		if isInt {
			*ints.At = column.Ints[*next]
		} else {
			*floats.At = column.Floats[*next]
		}
		if !typ.IsNumber() { // Only numbers are sure to be quick.
			in.ResetArenas()
			in.Poll()
		}
		update()
	}
	in.ResetArenas()
}

func (in *instance) folded() any {
	switch result := in.params[0].(type) {
	case primitive.Operand[int]:
		return *result.At
	case primitive.Operand[float64]:
		return *result.At
	case primitive.Operand[bool]:
		return *result.At
	case primitive.Operand[string]:
		return *result.At
	}
	return in.Box(*place[primitive.Value](in.params[0]))
}
