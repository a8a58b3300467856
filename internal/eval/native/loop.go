package native

import (
	"unicode/utf8"
	"unsafe"

	"marceau/internal/base/x86"
	"marceau/internal/eval/ir"
	"marceau/internal/eval/primitive"
)

func isLoop(in *ir.Instr) bool { return in.Op == ir.ForRange || in.Op == ir.ForEach }

// loop gives its target whether it ran to its end.
func (c *compiler) loop(in *ir.Instr, to target) {
	state := inFrame(loopsFrom + c.loops*loopSize)
	finished, stopped, done := c.NewLabel(), c.NewLabel(), c.NewLabel()
	body := func() {
		c.spend()
		c.block(in.Blocks[0], jumpWhen(false, stopped))
	}
	c.loops++
	if in.Op == ir.ForRange {
		c.forRange(in, state, body, finished)
	} else {
		c.forEach(in, state, body, finished)
	}
	c.loops--
	c.Place(finished)
	c.sendTruth(true, to)
	c.Jump(done)
	c.Place(stopped)
	c.sendTruth(false, to)
	c.Place(done)
}

// spend counts an iteration. A poll is also the runtime's chance to stop the goroutine.
func (c *compiler) spend() {
	m, back := c.machine, c.NewLabel()
	c.Apply(x86.Sub, c.memory(m.Layout().Fuel), x86.Imm(1))
	c.JumpIf(x86.Negative, c.aside(func() {
		c.call(func() bool {
			m.Poll()
			return true
		})
		c.Jump(back)
	}))
	c.Place(back)
}

func (c *compiler) forRange(in *ir.Instr, state x86.Mem, body func(), finished x86.Label) {
	var bounds [3]x86.Operand
	for i, arg := range in.Args {
		bounds[i] = c.evaluate(arg).at
		if _, fixed := bounds[i].(x86.Imm); !fixed || i == 0 {
			c.copy(state.Plus(i*word), bounds[i])
			bounds[i] = state.Plus(i * word)
		}
	}
	next, stop, step := bounds[0], bounds[1], bounds[2]
	top, test := c.NewLabel(), c.NewLabel()
	c.Move(x86.AX, next)
	c.Jump(test)
	c.Place(top)
	c.Move(next, x86.AX)
	c.Move(c.memory(c.host.Place(in.Params[0]).Address()), x86.AX)
	body()
	c.Move(x86.AX, next)
	c.Apply(x86.Add, x86.AX, step)
	c.JumpIf(x86.Overflow, finished)
	c.Place(test)
	goOnWhile := func(beforeStop x86.Cond) {
		c.Apply(x86.Compare, x86.AX, stop)
		c.JumpIf(beforeStop, top)
	}
	switch fixed, isFixed := step.(x86.Imm); {
	case isFixed && fixed < 0:
		goOnWhile(x86.Greater)
	case isFixed:
		goOnWhile(x86.Less)
	default:
		c.Apply(x86.Compare, step, x86.Imm(0))
		c.JumpIf(x86.Less, c.aside(func() {
			goOnWhile(x86.Greater)
			c.Jump(finished)
		}))
		goOnWhile(x86.Less)
	}
}

func (c *compiler) forEach(in *ir.Instr, position x86.Mem, body func(), finished x86.Label) {
	top, fetched := c.NewLabel(), c.NewLabel()
	c.Move(position, x86.Imm(0))
	c.Place(top)
	c.unusual = c.aside(func() {
		c.advanceByClosure(in, position)
		c.JumpIf(x86.Equal, finished)
		c.Jump(fetched)
	})
	// The body may change a list, so its items are found afresh each time.
	over, index := c.evaluate(in.Args[0]), c.register()
	if over.typ == primitive.Boxed {
		over = c.items(over, c.unusual)
	}
	c.Move(index, position)
	c.Apply(x86.Compare, index, over.length)
	c.JumpIf(x86.AboveEqual, finished)
	item := c.element(over, index)
	if over.typ == primitive.Str {
		c.TestByte(x86.At(x86.AX), utf8.RuneSelf)
		c.require(x86.Equal)
	}
	c.assign(c.host.Place(in.Params[0]), c.keep(item, 0))
	c.Apply(x86.Add, position, x86.Imm(1))
	c.used = 0
	c.Place(fetched)
	body()
	c.Jump(top)
}

// advanceByClosure leaves the flags Equal if there was no item.
func (c *compiler) advanceByClosure(loop *ir.Instr, position x86.Mem) {
	advance := c.host.Advance(loop)
	// Go may move the frame, so it is given a copy.
	passed := new(struct {
		position int
		_        [primitive.CacheLine]byte
	})
	copied := c.memory(unsafe.Pointer(&passed.position))
	c.copy(copied, position)
	c.call(func() bool {
		passed.position = advance(passed.position)
		return true
	})
	c.copy(position, copied)
	c.Apply(x86.Compare, position, x86.Imm(-1))
}
