package native

import (
	"marceau/internal/base/x86"
	"marceau/internal/eval/ir"
	"marceau/internal/eval/primitive"
)

// target is where the value of an instruction goes. The zero target drops it.
type target struct {
	variable primitive.Code
	// branches makes a bool jump to a label if it has a certain value, and otherwise go on.
	branches bool
	when     bool
	label    x86.Label
}

func jumpWhen(truth bool, label x86.Label) target {
	return target{branches: true, when: truth, label: label}
}

func (c *compiler) block(b *ir.Block, to target) {
	for _, in := range b.Instrs {
		switch {
		case !c.host.IsStatement(in):
		case in.Uses > 0:
			c.statement(in, target{variable: c.host.Place(in)})
		default:
			c.statement(in, target{})
		}
	}
	c.send(b.Result, to)
}

// send gives an argument to a target.
func (c *compiler) send(in *ir.Instr, to target) {
	switch {
	case c.host.IsNested(in):
		c.statement(in, to)
	case in.Op == ir.Const && in.Type == primitive.Bool:
		c.sendTruth(in.Value == true, to)
	case to.branches || to.variable != nil:
		c.attempt(c.closure(in.Type, c.host.Place(in), to), to, func() operand { return c.produce(in) })
	}
}

func (c *compiler) sendTruth(truth bool, to target) {
	if to.branches && to.when == truth {
		c.Jump(to.label)
	} else if to.variable != nil {
		c.assign(to.variable, truthOperand(truth))
	}
}

// statement evaluates an instruction, with all that is nested in it.
func (c *compiler) statement(in *ir.Instr, to target) {
	switch {
	case in.Op == ir.Store:
		c.send(in.Args[0], target{variable: c.host.Variable(in.Var)})
		c.sendTruth(true, to)
	case in.Op == ir.If:
		c.conditional(in, to)
	case isLoop(in) && c.loops < mostLoops:
		c.loop(in, to)
	case in.Op == ir.Call:
		c.callProcedure(in, to)
	case means(in, primitive.Choice):
		c.choice(in, to)
	case in.Op == ir.Load || formOf(in) != nil:
		c.attempt(c.closure(in.Type, c.host.Evaluation(in), to), to, func() operand { return c.compute(in) })
	default:
		c.delegate(c.closure(in.Type, c.host.Evaluation(in), to), to)
	}
}

// closure gives one that sends some code's value to a variable, or else gives it if it is a bool.
func (c *compiler) closure(typ primitive.Type, code primitive.Code, to target) func() bool {
	switch {
	case to.variable != nil:
		return c.host.Assignment(typ, to.variable, code)
	case typ == primitive.Bool:
		return code.(primitive.Operand[bool]).Eval
	}
	return code.Discard()
}

func (c *compiler) delegate(closure func() bool, to target) {
	c.call(closure)
	if to.branches {
		c.TestByte(x86.AX, 1)
		c.branch(x86.NotEqual, to)
	}
}

// branch takes the condition under which a bool is true.
func (c *compiler) branch(holds x86.Cond, to target) {
	if !to.when {
		holds = holds.Not()
	}
	c.JumpIf(holds, to.label)
}

// attempt emits the usual case of an instruction, with its closure for the others.
func (c *compiler) attempt(closure func() bool, to target, usual func() operand) {
	done := c.NewLabel()
	c.unusual = c.aside(func() {
		c.delegate(closure, to)
		c.Jump(done)
	})
	result := usual()
	if to.branches {
		c.branch(c.condition(result), to)
	} else if to.variable != nil {
		c.assign(to.variable, c.keep(result, 0))
	}
	c.Place(done)
	c.used = 0
}

func (c *compiler) conditional(in *ir.Instr, to target) {
	done := c.NewLabel()
	for i, b := range in.Blocks {
		// One that only gives a constant, as "and" and "or" have, needs no code.
		if len(b.Instrs) == 0 && b.Result.Op == ir.Const && to.variable == nil {
			label := done
			if to.branches && b.Result.IsConst(to.when) {
				label = to.label
			}
			c.send(in.Args[0], jumpWhen(i == 0, label))
			c.block(in.Blocks[1-i], to)
			c.Place(done)
			return
		}
	}
	otherwise := c.NewLabel()
	c.send(in.Args[0], jumpWhen(false, otherwise))
	c.block(in.Blocks[0], to)
	c.Jump(done)
	c.Place(otherwise)
	c.block(in.Blocks[1], to)
	c.Place(done)
}

// choice gives the argument after the first whose position the first gives.
func (c *compiler) choice(in *ir.Instr, to target) {
	position, done := c.evaluate(in.Args[0]), c.NewLabel()
	var among func(choices []*ir.Instr, first int)
	among = func(choices []*ir.Instr, first int) {
		if len(choices) == 1 {
			c.send(choices[0], to)
			c.Jump(done)
			return
		}
		half, later := len(choices)/2, c.NewLabel()
		c.compare(position.at, x86.Imm(first+half))
		c.JumpIf(x86.GreaterEqual, later)
		among(choices[:half], first)
		c.Place(later)
		among(choices[half:], first+half)
	}
	among(in.Args[1:], 0)
	c.Place(done)
}
