package kernel

import (
	"marceau/internal/eval/ir"
	"marceau/internal/eval/native"
	"marceau/internal/eval/primitive"
)

// statement is code that is run for what it does. Most give true, so that one can be a loop's whole body.
type statement = func() bool

// lowering turns a program into the closures of one instance. Its variables are Go variables
// that the closures point to.
type lowering struct {
	*schedule
	machine *primitive.Machine
	// held has the variable of each instruction that is not nested, and vars that of each Var.
	held map[*ir.Instr]primitive.Code
	vars map[*ir.Var]primitive.Code
	// output, if set, lowers the Output instruction.
	output func(fields []primitive.Code) statement

	// applied has the latest lowering of each Apply.
	applied    map[*ir.Instr]*primitive.Call
	procedures map[*ir.Procedure]*procedure
	savers     []saver
	// refused is set if the system has not let some machine code be installed.
	refused bool
}

// typed is the lowering that depends on a Go type.
type typed interface {
	variable() primitive.Code
	assign(variable, from primitive.Code) statement
	// after runs statements before some code.
	after(statements []statement, code primitive.Code) primitive.Code
	choose(test primitive.Operand[bool], first, second primitive.Code) primitive.Code
	// entered runs machine code, which leaves its result in a variable.
	entered(code *native.Code, result primitive.Code) primitive.Code
	saver(variable primitive.Code) saver
	// late gives a place for code that fill puts there afterwards.
	late() primitive.Code
	fill(late, code primitive.Code)
	// pass evaluates an argument, runs inner, and only then sets the parameter.
	pass(param, argument primitive.Code, inner func()) func()
	invoke(call *invocation) primitive.Code
}

type of[T any] struct{}

var types = [...]typed{
	primitive.Boxed: of[primitive.Value]{}, primitive.Int: of[int]{}, primitive.Float: of[float64]{},
	primitive.Bool: of[bool]{}, primitive.Str: of[string]{}, primitive.Ints: of[[]int]{},
	primitive.Floats: of[[]float64]{}, primitive.Strs: of[[]string]{}, primitive.Items: of[[]any]{},
}

func (of[T]) variable() primitive.Code {
	padded := new(struct {
		v T
		_ [primitive.CacheLine]byte
	})
	return primitive.Reading(&padded.v)
}

//go:noinline
func (of[T]) assign(variable, from primitive.Code) statement {
	at, x := place[T](variable), from.(primitive.Operand[T])
	return func() bool {
		*at = x.Get()
		return true
	}
}

func (of[T]) after(statements []statement, code primitive.Code) primitive.Code {
	x, first := code.(primitive.Operand[T]), statements[0]
	switch len(statements) {
	case 1:
		return primitive.Computed(func() T { first(); return x.Get() })
	case 2:
		second := statements[1]
		return primitive.Computed(func() T { first(); second(); return x.Get() })
	}
	return primitive.Computed(func() T {
		for _, run := range statements {
			run()
		}
		return x.Get()
	})
}

//go:noinline
func (of[T]) choose(test primitive.Operand[bool], first, second primitive.Code) primitive.Code {
	x, y := first.(primitive.Operand[T]), second.(primitive.Operand[T])
	return primitive.Computed(func() T {
		if test.Get() {
			return x.Get()
		}
		return y.Get()
	})
}

// place gives the Go variable that some code reads.
func place[T any](code primitive.Code) *T { return code.(primitive.Operand[T]).At }

// variableOf gives the variable that holds an instruction's value.
func (l *lowering) variableOf(in *ir.Instr) primitive.Code {
	if l.isAlias(in) {
		return l.variable(in.Var)
	}
	if l.held[in] == nil {
		l.held[in] = types[in.Type].variable()
	}
	return l.held[in]
}

func (l *lowering) variable(v *ir.Var) primitive.Code {
	if l.vars[v] == nil {
		l.vars[v] = types[v.Type].variable()
	}
	return l.vars[v]
}

// operand gives the code that reads an argument.
func (l *lowering) operand(in *ir.Instr) primitive.Code {
	switch {
	case in.Op == ir.Const:
		return constant(in)
	case l.nested[in]:
		return l.instruction(in)
	}
	return l.variableOf(in)
}

func operandOf[T any](l *lowering, in *ir.Instr) primitive.Operand[T] {
	return l.operand(in).(primitive.Operand[T])
}

func (l *lowering) operands(args []*ir.Instr) []primitive.Code {
	codes := make([]primitive.Code, len(args))
	for i, arg := range args {
		codes[i] = l.operand(arg)
	}
	return codes
}

func constant(in *ir.Instr) primitive.Code {
	if v, ok := in.Value.(primitive.Value); ok {
		return primitive.Reading(&v)
	} else if in.Type == primitive.Boxed {
		v = primitive.ValueOf(in.Value)
		return primitive.Reading(&v)
	}
	switch v := in.Value.(type) {
	case int:
		return primitive.Reading(&v)
	case float64:
		return primitive.Reading(&v)
	case bool:
		return primitive.Reading(&v)
	}
	text := in.Value.(string)
	return primitive.Reading(&text)
}

func (l *lowering) block(b *ir.Block) primitive.Code {
	var statements []statement
	lastIsTrue := false
	for _, in := range b.Instrs {
		switch {
		case !l.isStatement(in):
		case in.Uses > 0:
			statements, lastIsTrue = append(statements,
				types[in.Type].assign(l.variableOf(in), l.instruction(in))), true
		case in.Type == primitive.Bool:
			statements, lastIsTrue = append(statements, l.instruction(in).(primitive.Operand[bool]).Eval), givesTrue(in)
		default:
			statements, lastIsTrue = append(statements, l.instruction(in).Discard()), true
		}
	}
	result := l.operand(b.Result)
	if last := len(statements) - 1; lastIsTrue && b.Result.IsConst(true) {
		statements, result = statements[:last], primitive.Computed(statements[last])
	}
	if len(statements) == 0 {
		return result
	}
	return types[b.Result.Type].after(statements, result)
}

func givesTrue(in *ir.Instr) bool {
	return in.Op == ir.Store || in.Op == ir.Output || in.Op == ir.Apply && in.Primitive.Meaning == primitive.GatherPush
}

func (l *lowering) instruction(in *ir.Instr) primitive.Code {
	switch in.Op {
	case ir.Apply:
		return l.apply(in)
	case ir.Load:
		return l.variable(in.Var)
	case ir.Store:
		return primitive.Computed(types[in.Var.Type].assign(l.variable(in.Var), l.operand(in.Args[0])))
	case ir.If:
		return l.conditional(in)
	case ir.Once:
		return l.once(in)
	case ir.Lazy:
		return l.lazy(in)
	case ir.Yield:
		return l.yield(in)
	case ir.Call:
		return l.call(in)
	case ir.Output:
		return primitive.Computed(l.output(l.operands(in.Args)))
	default:
		return primitive.Computed(l.loop(in))
	}
}

func (l *lowering) apply(in *ir.Instr) primitive.Code {
	call := &primitive.Call{
		M: l.machine, Site: in.Site, Args: l.operands(in.Args), Constants: make([]any, len(in.Args)),
		Fallback: in.Fallback,
	}
	if l.machine.Exact { // Any effect of other code is one that its user can take back.
		call.Effect = in.Effect
	}
	for i, arg := range in.Args {
		if arg.Op == ir.Const && arg.Type.IsScalar() {
			call.Constants[i] = arg.Value
		}
	}
	l.applied[in] = call
	return in.Primitive.Bind(call)
}

func (l *lowering) conditional(in *ir.Instr) primitive.Code {
	test, blocks := in.Args[0], in.Blocks
	if l.nested[test] && test.Op == ir.Apply && test.Primitive.Meaning == primitive.Negation {
		test, blocks = test.Args[0], []*ir.Block{blocks[1], blocks[0]}
	}
	return types[in.Type].choose(operandOf[bool](l, test), l.block(blocks[0]), l.block(blocks[1]))
}

//go:noinline
func (l *lowering) once(in *ir.Instr) primitive.Code {
	at, build := place[primitive.Value](l.variable(in.Var)), l.block(in.Blocks[0]).(primitive.Operand[primitive.Value])
	return primitive.Computed(func() primitive.Value {
		if at.IsUnbound() {
			*at = build.Get()
		}
		return *at
	})
}
