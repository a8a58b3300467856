package kernel

import (
	"math"
	"math/bits"
	"strconv"
	"strings"
	"unicode/utf8"

	"marceau/internal/base/libm"
	"marceau/internal/syntax"
	"marceau/internal/value"
)

// builtin gives the specialised form of a call of a builtin, or nil.
func (c *compiler) builtin(site syntax.Node, name string, args []node) node {
	if method, ok := strings.CutPrefix(name, "str."); ok && len(args) > 0 && is[string](args[0]) {
		return c.method(args[0], method, args[1:])
	}
	if op, ok := operatorFunctions[name]; ok && len(args) == 2 {
		return c.binary(site, op, args[0], args[1])
	}
	switch {
	case name == "range":
		return c.makeRange(site, args)
	case len(args) == 1:
		return c.ofOne(site, name, args[0])
	case name == "min" || name == "max":
		return c.extremeOf(site, name == "min", args)
	case name == "divmod" && len(args) == 2 && is[int](args[0]) && is[int](args[1]):
		pair, setup := c.settleAll(args)
		quotient, remainder := c.binary(site, syntax.FloorDiv, pair[0], pair[1]), c.binary(site, syntax.Mod, pair[0], pair[1])
		return c.groupOf(tupleForm, quotient, remainder).after(setup)
	case name == "math.gcd" && len(args) == 2 && is[int](args[0]) && is[int](args[1]):
		return checked(args[0].(*of[int]).operand, args[1].(*of[int]).operand, gcd, c.escape(site))
	case name == "math.hypot" && len(args) == 2:
		return hypot(args[0], args[1])
	case name == "pow" && len(args) == 3 && is[int](args[0]) && is[int](args[1]) && is[int](args[2]):
		return modularPower(args[0].(*of[int]), args[1].(*of[int]), args[2].(*of[int]), c.escape(site))
	}
	return nil
}

var operatorFunctions = map[string]syntax.BinaryOp{
	"operator.add": syntax.Add, "operator.sub": syntax.Sub, "operator.mul": syntax.Mul, "pow": syntax.Pow,
	"operator.and_": syntax.BitAnd, "operator.or_": syntax.BitOr, "operator.xor": syntax.BitXor,
}

func (c *compiler) makeRange(site syntax.Node, args []node) node {
	if len(args) == 0 || len(args) > 3 {
		return nil
	}
	bounds := []node{fixed(0), nil, fixed(1)}
	for i, arg := range args {
		bounds[i+value.BoolToInt(len(args) == 1)] = unboxInt(arg, c.escape(site))
	}
	g := c.groupOf(rangeForm, bounds...)
	if step := g.items[2].(*of[int]); !step.constant || *step.at == 0 {
		g.setup = inOrder(g.setup, func() {
			if *step.at == 0 {
				giveUp()
			}
		})
	}
	return g
}

func (c *compiler) extremeOf(site syntax.Node, least bool, args []node) node {
	if len(args) == 0 {
		return nil
	}
	op := syntax.Greater
	if least {
		op = syntax.Less
	}
	best := args[0]
	for _, arg := range args[1:] {
		pair, setup := c.settleAll([]node{best, arg})
		best = c.either(c.compare(site, op, pair[1], pair[0]), pair[1], pair[0]).after(setup)
	}
	return best
}

func (c *compiler) ofOne(site syntax.Node, name string, x node) node {
	switch name {
	case "abs":
		return c.unary(site, syntax.Abs, x)
	case "bool":
		return truth(x)
	case "len":
		return length(x)
	case "str":
		return c.str(x)
	}
	if text, ok := x.(*of[string]); ok {
		return ofText(name, text, c.escape(site))
	}
	if n, ok := asInt(x); ok {
		if special := c.ofInt(name, n); special != nil {
			return special
		}
	}
	if f, ok := asFloat(x); ok {
		return ofFloat(name, f, c.escape(site))
	}
	return nil
}

func length(x node) node {
	if g, ok := asSequence(x); ok {
		return fixed(len(g.items)).after(g.setup)
	}
	if all, ok := asItems(x); ok {
		return all.length()
	}
	if text, ok := x.(*of[string]); ok {
		return through(text, value.StrLen)
	}
	return through(boxed(x), value.Len)
}

// through applies a Go function to a node.
//
//go:noinline
func through[From, To any](n *of[From], convert func(From) To) *of[To] {
	x := n.operand
	return computed(func() To { return convert(x.get()) })
}

func ofText(name string, text *of[string], other func()) node {
	x := text.operand
	switch name {
	case "int":
		if text.constant {
			if n, ok := value.ParseSmallInt(*x.at); ok {
				return fixed(n)
			}
		}
		return computed(func() int {
			s := x.get()
			if len(s) == 1 && s[0]-'0' <= 9 {
				return int(s[0] - '0')
			}
			n, ok := value.ParseSmallInt(s)
			if !ok {
				n = unusualInt(s, other)
			}
			return n
		})
	case "float":
		return through(text, func(s string) float64 {
			f, ok := value.ParseFloat(s)
			if !ok {
				giveUp()
			}
			return f
		})
	case "ord":
		return through(text, func(s string) int {
			if s == "" || charSize(s) != len(s) {
				giveUp()
			}
			char, _ := value.DecodeChar(s)
			return int(char)
		})
	}
	return nil
}

func unusualInt(text string, huge func()) int {
	n, ok := value.Int(text).(int)
	if !ok {
		huge()
	}
	return n
}

func (c *compiler) ofInt(name string, n *of[int]) node {
	switch name {
	case "int", "round", "math.floor", "math.ceil", "math.trunc":
		return n
	case "math.isqrt":
		return through(n, isqrt)
	case "chr":
		memory := &c.run.texts
		return through(n, func(char int) string {
			if char != int(rune(char)) || !utf8.ValidRune(rune(char)) {
				giveUp()
			}
			return memory.of(utf8.AppendRune(memory.scratch, rune(char)))
		})
	case "bin":
		memory := &c.run.texts
		return through(n, func(a int) string {
			prefix, size := "0b", uint64(a)
			if a < 0 {
				prefix, size = "-0b", -size
			}
			return memory.of(strconv.AppendUint(append(memory.scratch, prefix...), size, 2))
		})
	}
	return nil
}

func ofFloat(name string, f *of[float64], huge func()) node {
	x := f.operand
	if round, ok := libm.Roundings[name]; ok {
		return computed(func() int {
			whole := round(x.get())
			if math.Abs(whole) < 1<<63 {
				return int(whole)
			}
			huge()
			return 0
		})
	}
	switch name {
	case "float":
		return f
	case "math.sqrt":
		return computed(func() float64 {
			a := x.get()
			if a < 0 {
				giveUp()
			}
			return math.Sqrt(a)
		})
	}
	if function, ok := libm.Functions[name]; ok {
		return computed(func() float64 {
			// Tier 1 knows which of the results that are not finite are errors.
			result := function(x.get())
			if !libm.IsFinite(result) {
				giveUp()
			}
			return result
		})
	}
	return nil
}

func hypot(first, second node) node {
	x, xOK := asFloat(first)
	y, yOK := asFloat(second)
	if !xOK || !yOK {
		return nil
	}
	return computed(func() float64 {
		length := libm.Hypot(x.get(), y.get())
		if !libm.IsFinite(length) {
			giveUp()
		}
		return length
	})
}

func isqrt(n int) int {
	if n < 0 {
		giveUp()
	}
	root := uint(math.Sqrt(float64(n)))
	if root*root > uint(n) {
		root--
	} else if (root+1)*(root+1) <= uint(n) {
		root++
	}
	return int(root)
}

func gcd(a, b int) (int, bool) {
	for b != 0 {
		a, b = b, a%b
	}
	a = max(a, -a)
	return a, a >= 0
}

//go:noinline
func modularPower(base, exponent, modulus *of[int], other func()) node {
	return computed(func() int {
		a, n, m := base.get(), exponent.get(), modulus.get()
		if n < 0 || m <= 0 {
			other()
		}
		times := func(x, y uint64) uint64 {
			high, low := bits.Mul64(x, y)
			_, remainder := bits.Div64(high, low, uint64(m))
			return remainder
		}
		result, square := uint64(1%m), uint64(value.ModInts(a, m))
		for ; n > 0; n >>= 1 {
			if n&1 == 1 {
				result = times(result, square)
			}
			square = times(square, square)
		}
		return int(result)
	})
}
