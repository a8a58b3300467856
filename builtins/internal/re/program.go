package re

import "unicode/utf8"

// program is a pattern as instructions for a matcher, which reads a subject's bytes as they are.
type program struct {
	code    []instruction
	isBytes bool
	// The first registers hold where each group starts and stops. The next has the number of the
	// group that closed last, and then come two for each counted loop.
	spanRegisters, registers int
	hints
}

type opcode uint8

const (
	// opMatch ends the program, and opReturn the body of an opAtomic or an opLook.
	opMatch opcode = iota
	opReturn
	opLiteral
	opChar
	// A run is a repetition of one character, and needs one choice however long it is.
	opGreedyRun
	opLazyRun
	opPossessiveRun
	// opWholeRun is an opPossessiveRun for * or +.
	opWholeRun
	// opChoose goes on to the next instruction, and opPreferJump to its target. Each may come back for the other.
	opChoose
	opPreferJump
	opJump
	opOpen
	opClose
	// A counted loop is opEnter, then opLoop, opIterate, its body, and a jump to opLoop.
	opEnter
	opLoop
	opIterate
	opAtomic
	opLook
	opAssert
	opBackReference
	opIfGroup
)

type instruction struct {
	op       opcode
	target   int
	register int
	// literal, in a run, is what must follow it, if that is known.
	literal string
	table   *charTable
	// next is the lead of the next instruction, and jump that of the target.
	next, jump lead
	*node
}

type compiler struct {
	*program
	tables map[*node]*charTable
	// optional counts the parts, around the present one, that a match can do without.
	optional int
}

func newProgram(tree *node, groups int, isBytes bool) *program {
	spans := 2 * (groups + 1)
	c := compiler{program: &program{isBytes: isBytes, spanRegisters: spans, registers: spans + 1}}
	c.tables = map[*node]*charTable{}
	c.compile(tree, anyLead)
	c.emit(instruction{op: opMatch})
	c.refineRuns()
	c.findHints(c.leadOf(tree, anyLead))
	return c.program
}

// refineRuns tells each run what can be known only once the code is whole.
func (p *program) refineRuns() {
	for address := range p.code {
		in := &p.code[address]
		if in.op == opGreedyRun || in.op == opLazyRun {
			switch next := p.afterGroups(address + 1); {
			case next.op == opLiteral:
				in.literal = next.literal
			case next.op == opMatch && in.op == opGreedyRun:
				in.op = opPossessiveRun // If the longest run is no match, a shorter one is none either.
			}
		}
		if in.op == opPossessiveRun && in.times.min <= 1 && in.times.max == unbounded {
			in.op = opWholeRun
		}
	}
}

// afterGroups gives the first instruction, from an address on, that does more than open or close a group.
func (p *program) afterGroups(address int) *instruction {
	for p.code[address].op == opOpen || p.code[address].op == opClose {
		address++
	}
	return &p.code[address]
}

func (c *compiler) emit(in instruction) (address int) {
	c.code = append(c.code, in)
	return len(c.code) - 1
}

// land makes an earlier instruction's target the next to be emitted.
func (c *compiler) land(address int) { c.code[address].target = len(c.code) }

func (c *compiler) tableOf(n *node) *charTable {
	if c.tables[n] == nil {
		c.tables[n] = newCharTable(n.set, c.isBytes)
	}
	return c.tables[n]
}

// literalOf gives the bytes of a node that is one certain character, or else nothing.
// A str's stray byte does not count, since the same byte may be part of another character.
func (c *compiler) literalOf(n *node) string {
	if n.kind != oneChar {
		return ""
	}
	switch char, ok := n.set.only(); {
	case ok && c.isBytes:
		return string([]byte{byte(char)})
	case ok && utf8.ValidRune(char):
		return string(char)
	}
	return ""
}

// compile emits the code of a node, given the lead of what follows it.
func (c *compiler) compile(n *node, follow lead) {
	switch n.kind {
	case oneChar:
		c.sequence([]*node{n}, follow)
	case sequence:
		c.sequence(n.parts, follow)
	case alternation:
		c.alternation(n.parts, follow)
	case repetition:
		c.repetition(n, follow)
	case capture:
		c.emit(instruction{op: opOpen, register: 2 * n.number})
		c.compile(n.parts[0], follow)
		c.emit(instruction{op: opClose, register: 2*n.number + 1})
	case atomicGroup:
		c.subprogram(opAtomic, n)
	case lookaround:
		c.subprogram(opLook, n)
	case assertion:
		c.emit(instruction{op: opAssert, node: n})
	case backReference:
		c.emit(instruction{op: opBackReference, node: n})
	case conditional:
		test := c.emit(instruction{op: opIfGroup, node: n})
		c.compileOptional(n.parts[0], follow)
		exit := c.emit(instruction{op: opJump})
		c.land(test)
		c.compileOptional(n.parts[1], follow)
		c.land(exit)
	}
}

func (c *compiler) compileOptional(n *node, follow lead) {
	c.optional++
	c.compile(n, follow)
	c.optional--
}

func (c *compiler) sequence(parts []*node, follow lead) {
	follows := make([]lead, len(parts))
	for i := len(parts) - 1; i >= 0; i-- {
		follows[i] = follow
		follow = c.leadOf(parts[i], follow)
	}
	var literal []byte
	for i, part := range parts {
		if char := c.literalOf(part); char != "" {
			literal = append(literal, char...)
			continue
		}
		c.literal(string(literal))
		literal = literal[:0]
		if part.kind == oneChar {
			c.emit(instruction{op: opChar, table: c.tableOf(part)})
		} else {
			c.compile(part, follows[i])
		}
	}
	c.literal(string(literal))
}

func (c *compiler) literal(literal string) {
	if literal == "" {
		return
	}
	c.emit(instruction{op: opLiteral, literal: literal})
	if c.optional == 0 && len(literal) > len(c.required) {
		c.required = literal
	}
}

func (c *compiler) alternation(branches []*node, follow lead) {
	last := len(branches) - 1
	choices := make([]instruction, len(branches))
	var later lead
	for i := last; i >= 0; i-- {
		choices[i] = instruction{op: opChoose, next: c.leadOf(branches[i], follow), jump: later}
		later = either(later, choices[i].next)
	}
	var exits []int
	for i, branch := range branches[:last] {
		choice := c.emit(choices[i])
		c.compileOptional(branch, follow)
		exits = append(exits, c.emit(instruction{op: opJump}))
		c.land(choice)
	}
	c.compileOptional(branches[last], follow)
	for _, exit := range exits {
		c.land(exit)
	}
}

// subprogram emits what is matched by itself, and never gone back into.
func (c *compiler) subprogram(op opcode, n *node) {
	body := n.parts[0].bare()
	if op == opAtomic && body.kind == repetition && !body.lazy && body.parts[0].bare().kind == oneChar {
		c.emit(instruction{op: opPossessiveRun, table: c.tableOf(body.parts[0].bare()), node: body})
		return
	}
	call := c.emit(instruction{op: op, node: n})
	c.compileOptional(body, anyLead)
	c.emit(instruction{op: opReturn})
	c.land(call)
}

func (c *compiler) repetition(n *node, follow lead) {
	body := n.parts[0].bare()
	again := c.leadOf(body, follow)
	choice := instruction{op: opChoose, next: again, jump: follow}
	if n.lazy {
		choice.op = opPreferJump
	}
	switch {
	case body.kind == oneChar:
		c.run(n, again, follow)
	case n.times == width{0, 1}:
		skip := c.emit(choice)
		c.compileOptional(body, follow)
		c.land(skip)
	case n.times.min <= 1 && n.times.max == unbounded && body.min > 0:
		if n.times.min == 1 {
			c.emit(instruction{op: opJump, target: len(c.code) + 2})
		}
		c.loop(c.emit(choice), body, either(again, follow))
	default:
		counter := c.registers
		c.registers += 2
		c.emit(instruction{op: opEnter, register: counter})
		head := c.emit(instruction{op: opLoop, register: counter, next: again, jump: follow, node: n})
		c.emit(instruction{op: opIterate, register: counter})
		c.loop(head, body, either(again, follow))
	}
}

func (c *compiler) loop(head int, body *node, follow lead) {
	c.compileOptional(body, follow)
	c.emit(instruction{op: opJump, target: head})
	c.land(head)
}

func (c *compiler) run(n *node, own, follow lead) {
	op := opGreedyRun
	switch {
	case n.times.min == n.times.max || !shareBytes(own, follow):
		op = opPossessiveRun // Only the longest run can be followed by the rest.
	case n.lazy:
		op = opLazyRun
	}
	c.emit(instruction{op: op, table: c.tableOf(n.parts[0].bare()), next: follow, node: n})
}
