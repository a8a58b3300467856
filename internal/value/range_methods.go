package value

import "math/big"

func init() {
	RangeType.Define(defineRange)
	SliceType.Define(defineSlice)
}

func defineRange(m *Members) {
	m.Constructor(Pure("range(start, stop=?, step=1, /)", "Evenly spaced integers; one argument is the stop.",
		newRange))
	m.Property("start", func(_ *Thread, self any) any { return self.(Range).Start })
	m.Property("stop", func(_ *Thread, self any) any { return self.(Range).Stop })
	m.Property("step", func(_ *Thread, self any) any { return self.(Range).Step })
	m.ContainerMethods()
	m.Methods(
		Pure("count(self, value, /)", "How many items equal a value: 0 or 1.", func(_ *Thread, args []any) any {
			return BoolToInt(args[0].(Range).Contains(args[1]))
		}),
		Pure("index(self, value, /)", "The position of a value.", func(_ *Thread, args []any) any {
			r := args[0].(Range)
			if !r.Contains(args[1]) {
				panic(errNotIn(args[1], r))
			}
			return Range{r.Start, Int(args[1]).(int), r.Step}.Len()
		}),
	)
}

func newRange(_ *Thread, args []any) any {
	if !Given(args[1]) {
		return Range{0, rangeBound(args[0]), 1}
	}
	r := Range{rangeBound(args[0]), rangeBound(args[1]), rangeBound(args[2])}
	if r.Step == 0 {
		panic(ValueError.New("range() arg 3 must not be zero"))
	}
	return r
}

func rangeBound(v any) int {
	if _, huge := v.(*big.Int); huge {
		panic(OverflowError.New("a range of integers beyond 64 bits is not supported").WithHint("use itertools.count"))
	}
	return ToInt(v)
}

func defineSlice(m *Members) {
	m.Constructor(Pure("slice(start, stop=?, step=None, /)",
		"What [start:stop:step] stands for; one argument is the stop.",
		func(_ *Thread, args []any) any {
			if !Given(args[1]) {
				return &Slice{Stop: args[0]}
			}
			return &Slice{args[0], args[1], args[2]}
		}))
	m.Property("start", func(_ *Thread, self any) any { return self.(*Slice).Start })
	m.Property("stop", func(_ *Thread, self any) any { return self.(*Slice).Stop })
	m.Property("step", func(_ *Thread, self any) any { return self.(*Slice).Step })
	m.Methods(Pure("indices(self, length, /)", "The start, stop and step within a sequence of some length.",
		func(_ *Thread, args []any) any {
			length := ToInt(args[1])
			if length < 0 {
				panic(ValueError.New("length should not be negative"))
			}
			r := args[0].(*Slice).Over(length)
			return Tuple{r.Start, r.Stop, r.Step}
		}))
}
