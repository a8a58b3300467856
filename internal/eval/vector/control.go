package vector

import (
	"maps"

	"marceau/internal/base/odometer"
	"marceau/internal/eval/ir"
	"marceau/internal/value"
)

func (c *compiler) block(b *ir.Block) *term {
	c.run(b.Instrs)
	return c.operand(b.Result)
}

func (c *compiler) run(instrs []*ir.Instr) {
	for _, in := range instrs {
		c.steps++
		require(c.steps <= maxSteps)
		c.values[in] = c.instruction(in)
	}
}

func (c *compiler) instruction(in *ir.Instr) *term {
	switch in.Op {
	case ir.Apply:
		return c.apply(in, c.operands(in.Args))
	case ir.Load:
		c.loaded[in.Var] = true
		if c.vars[in.Var] == nil {
			c.carried[in.Var] = true
			return &term{kind: total, variable: in.Var}
		}
		return c.vars[in.Var]
	case ir.Store:
		c.vars[in.Var], c.storedIn[in.Var] = c.operand(in.Args[0]), len(c.code.parts)
	case ir.If:
		return c.branch(c.operand(in.Args[0]), func() *term { return c.block(in.Blocks[0]) },
			func() *term { return c.block(in.Blocks[1]) })
	case ir.Once:
		return c.block(in.Blocks[0])
	case ir.ForRange, ir.ForEach, ir.ForArrangement:
		return c.unrolled(in)
	case ir.Output:
		for _, field := range c.operands(in.Args) {
			c.outputs = append(c.outputs, c.number(field))
		}
	default:
		require(false)
	}
	return constantOf(true)
}

func (c *compiler) operands(args []*ir.Instr) []*term {
	terms := make([]*term, len(args))
	for i, arg := range args {
		terms[i] = c.operand(arg)
	}
	return terms
}

// branch computes both sides of a condition, and then chooses between their results and their variables.
func (c *compiler) branch(test *term, then, otherwise func() *term) *term {
	if test.kind == constant && test.value == true {
		return then()
	} else if test.kind == constant {
		return otherwise()
	}
	require(test.kind == bools)
	before, gathered := maps.Clone(c.vars), len(c.gathered)
	first, firstVars := then(), c.vars
	require(len(c.gathered) == gathered)
	c.vars = before
	second := otherwise()
	require(len(c.gathered) == gathered)
	for v, held := range firstVars {
		if other := c.vars[v]; other == nil {
			c.vars[v] = unknown()
		} else if other != held {
			c.vars[v] = c.merged(test, held, other)
		}
	}
	for v := range c.vars {
		if firstVars[v] == nil {
			c.vars[v] = unknown()
		}
	}
	return c.choose(test, first, second)
}

// unknown is a variable that nothing may read, as when only one side of a condition has set it.
func unknown() *term { return &term{kind: opaque} }

// merged is choose for a variable. One whose sides do not match is no loss until it is read.
func (c *compiler) merged(test, first, second *term) *term {
	result := unknown()
	_ = value.Try(func() { result = c.choose(test, c.use(first), c.use(second)) })
	return result
}

// iterations calls visit for each iteration of a loop, with its Params set, until that says no.
func (c *compiler) iterations(loop *ir.Instr, visit func() bool) {
	args := c.operands(loop.Args)
	var items []*term
	switch loop.Op {
	case ir.ForRange:
		items = c.itemsOf(constantOf(value.Range{Start: intOf(args[0]), Stop: intOf(args[1]), Step: intOf(args[2])}))
	case ir.ForEach:
		items = c.itemsOf(args[0])
	default:
		sizes := make([]int, len(args))
		for i, arg := range args {
			sizes[i] = intOf(arg)
		}
		for counter, count := odometer.New(loop.Arrangement, sizes), 0; counter.Next(); count++ {
			require(count < 2*maxItems)
			for i, position := range counter.Positions() {
				c.values[loop.Params[i]] = constantOf(position)
			}
			if !visit() {
				return
			}
		}
	}
	for _, item := range items {
		c.values[loop.Params[0]] = item
		if !visit() {
			return
		}
	}
}

func intOf(t *term) int {
	n, ok := t.value.(int)
	require(ok)
	return n
}

// unrolled runs a loop, and gives whether each row reached its end.
func (c *compiler) unrolled(loop *ir.Instr) *term {
	going := constantOf(true)
	c.iterations(loop, func() bool {
		going = c.branch(going, func() *term { return c.block(loop.Blocks[0]) }, func() *term {
			return constantOf(false)
		})
		return going.value != false
	})
	return going
}

// filtering runs a block, and drops a row as soon as the block's result for it is sure to be
// dropped: false for a select, and true, with nothing left to do, for the body of a Loop.
func (c *compiler) filtering(b *ir.Block, dropped bool) {
	last := len(b.Instrs) - 1
	if last < 0 || b.Instrs[last] != b.Result {
		c.finishWith(c.block(b), dropped)
		return
	}
	c.run(b.Instrs[:last])
	switch in := b.Result; {
	case in.Op == ir.If:
		test := c.operand(in.Args[0])
		if test.kind == constant {
			c.filtering(in.Blocks[value.BoolToInt(test.value == false)], dropped)
			return
		}
		for i, side := range in.Blocks {
			if len(side.Instrs) == 0 && side.Result.IsConst(dropped) {
				c.keep(c.negateIf(i == 0, test))
				c.filtering(in.Blocks[1-i], dropped)
				return
			}
		}
	case !dropped && (in.Op == ir.ForRange || in.Op == ir.ForEach || in.Op == ir.ForArrangement):
		c.iterations(in, func() bool {
			c.filtering(in.Blocks[0], dropped)
			return true
		})
		return
	}
	c.run(b.Instrs[last:])
	c.finishWith(c.operand(b.Result), dropped)
}

func (c *compiler) finishWith(result *term, dropped bool) {
	if dropped {
		require(result.value == true)
	} else {
		c.keep(result)
	}
}

// keep drops the rows that fail a test.
func (c *compiler) keep(test *term) {
	if test.value != true || len(c.pending) > 0 {
		require(test.isBool())
		c.finishPart(c.number(test))
	}
}
