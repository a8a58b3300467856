package native

import (
	"slices"
	"unsafe"

	"marceau/internal/base/x86"
	"marceau/internal/eval/ir"
	"marceau/internal/eval/primitive"
)

// A call of a procedure is a jump. The place to come back to goes on the machine's stack of words,
// with the caller's numbers and loops. Each variable that holds a pointer has a stack of its own.

// Linkage is what one call of a procedure has to do.
type Linkage struct {
	// Saved are the variables that the caller needs afterwards.
	Saved []Saved
	// Moves set the parameters, in order.
	Moves []Move
	// Callee is filled in before any code runs, and leaves its result in Result.
	Callee *Code
	Result primitive.Code
}

// Saved is a variable with a stack, which is a slice of its type.
type Saved struct {
	Type          primitive.Type
	Variable      primitive.Code
	Stack         unsafe.Pointer
	Save, Restore func() bool
}

// Move is an assignment of one variable to another.
type Move struct {
	Type     primitive.Type
	To, From primitive.Code
}

var sizes = [...]int{
	primitive.Boxed: valueSize, primitive.Str: 2 * word,
	primitive.Ints: 3 * word, primitive.Floats: 3 * word, primitive.Strs: 3 * word, primitive.Items: 3 * word,
}

func (c *compiler) callProcedure(in *ir.Instr, to target) {
	link, m := c.host.Linkage(in), c.machine
	base := c.memory(unsafe.Pointer(&m.Base))
	if !m.Exact {
		c.JumpIf(c.condition(c.roomFor(in)).Not(), c.aside(func() {
			c.call(func() bool {
				primitive.GiveUp()
				return true
			})
		}))
	}
	c.spend()
	var words []x86.Mem
	for offset := 0; offset < c.loops*loopSize; offset += word {
		words = append(words, inFrame(loopsFrom+offset))
	}
	for _, s := range link.Saved {
		if s.Type.IsNumber() { // Every variable has room for a word.
			words = append(words, c.memory(s.Variable.Address()))
		} else {
			c.save(s)
		}
	}
	back := c.NewLabel()
	c.pushWords(words, back)
	for _, move := range link.Moves {
		c.move(move.Type, move.From, target{variable: move.To})
	}
	// Only a call inside a generator makes a difference to an exception.
	noted := m.Exact && in.Site.Consumer != nil
	callers := c.memory(unsafe.Pointer(&m.Callers))
	if noted {
		c.noteCaller(callers, in.Site)
	}
	c.Apply(x86.Add, base, x86.Imm(in.Site.Depth))
	c.JumpTo(c.memory(unsafe.Pointer(&link.Callee.body)))

	c.Place(back)
	c.Apply(x86.Sub, base, x86.Imm(in.Site.Depth))
	if noted {
		c.Apply(x86.Sub, callers.Plus(word), x86.Imm(1))
	}
	c.popWords(words)
	for _, s := range link.Saved {
		if !s.Type.IsNumber() {
			c.restore(s)
		}
	}
	c.move(in.Type, link.Result, to)
}

// roomFor tests that the procedure of an instruction can be called without meeting the limit on calls.
func (c *compiler) roomFor(in *ir.Instr) operand {
	c.Move(x86.AX, c.memory(unsafe.Pointer(&c.machine.Base)))
	c.Apply(x86.Add, x86.AX, x86.Imm(in.Site.Depth+in.Procedure.Depth))
	c.Apply(x86.Compare, x86.AX, c.memory(unsafe.Pointer(&c.machine.DepthLimit)))
	return flagsOperand(x86.LessEqual)
}

func (c *compiler) move(typ primitive.Type, from primitive.Code, to target) {
	if to.branches || to.variable != nil {
		c.attempt(c.closure(typ, from, to), to, func() operand { return c.variable(from, typ) })
	}
}

// extend adds some words to a slice, which grow gives more room if need be, and gives the first. CX is free.
func (c *compiler) extend(header x86.Mem, count int, grow func() bool) x86.Mem {
	again := c.NewLabel()
	c.Place(again)
	c.Move(x86.DX, header.Plus(word))
	c.LoadAddress(x86.CX, x86.At(x86.DX).Plus(count))
	c.Apply(x86.Compare, x86.CX, header.Plus(2*word))
	c.JumpIf(x86.Above, c.aside(func() {
		c.call(grow)
		c.Jump(again)
	}))
	c.Move(header.Plus(word), x86.CX)
	c.Move(x86.AX, header)
	return x86.Indexed(x86.AX, x86.DX, word)
}

func (c *compiler) words() x86.Mem { return c.memory(unsafe.Pointer(&c.machine.Words)) }

// pushWords saves some, and then a label.
func (c *compiler) pushWords(words []x86.Mem, back x86.Label) {
	m, count := c.machine, len(words)+1
	first := c.extend(c.words(), count, func() bool {
		m.Words = slices.Grow(m.Words, count)
		return true
	})
	for i, from := range words {
		c.Move(x86.CX, from)
		c.Move(first.Plus(i*word), x86.CX)
	}
	c.LoadLabel(x86.CX, back)
	c.Move(first.Plus(len(words)*word), x86.CX)
}

// topWords gives the first of the latest words, and leaves its position in DX.
func (c *compiler) topWords(count int) x86.Mem {
	c.Move(x86.AX, c.words())
	c.Move(x86.DX, c.words().Plus(word))
	c.Apply(x86.Sub, x86.DX, x86.Imm(count))
	return x86.Indexed(x86.AX, x86.DX, word)
}

// leave ends a procedure, by going to the label that was saved last.
func (c *compiler) leave() { c.JumpTo(c.topWords(1)) }

// popWords undoes pushWords.
func (c *compiler) popWords(words []x86.Mem) {
	first := c.topWords(len(words) + 1)
	c.Move(c.words().Plus(word), x86.DX)
	for i, to := range words {
		c.Move(x86.CX, first.Plus(i*word))
		c.Move(to, x86.CX)
	}
}

// noteCaller need not tell the collector, since the program keeps all its sites alive.
func (c *compiler) noteCaller(callers x86.Mem, site *primitive.Site) {
	m := c.machine
	c.Move(c.extend(callers, 1, func() bool {
		m.Callers = slices.Grow(m.Callers, 1)
		return true
	}), x86.Imm(c.address(unsafe.Pointer(site))))
}

// slot gives the item of a variable's stack whose position is in CX.
func (c *compiler) slot(s Saved) x86.Mem {
	at := c.register()
	c.Multiply(x86.CX, x86.Imm(sizes[s.Type]))
	c.Move(at, c.memory(s.Stack))
	c.Apply(x86.Add, at, x86.CX)
	return x86.At(at)
}

func (c *compiler) save(s Saved) {
	header := c.memory(s.Stack)
	c.attempt(s.Save, target{}, func() operand {
		c.Move(x86.CX, header.Plus(word))
		c.Apply(x86.Compare, x86.CX, header.Plus(2*word))
		c.require(x86.Below)
		c.store(c.slot(s), s.Type, c.variable(s.Variable, s.Type))
		c.Apply(x86.Add, header.Plus(word), x86.Imm(1))
		return operand{}
	})
}

func (c *compiler) restore(s Saved) {
	length := c.memory(s.Stack).Plus(word)
	c.attempt(s.Restore, target{}, func() operand {
		c.Move(x86.CX, length)
		c.Apply(x86.Sub, x86.CX, x86.Imm(1))
		c.assign(s.Variable, c.stored(c.slot(s), s.Type))
		c.Apply(x86.Sub, length, x86.Imm(1))
		return operand{}
	})
}
