package re

import (
	"slices"
	"sync"
	"unicode"
	"unicode/utf8"
	"unsafe"

	"marceau/internal/value"
)

// failed is the offset that a failure gives.
const failed = -1

// matcher runs a program by backtracking, in the order that Python does. It polls
// whenever it goes back, so any match can be interrupted.
type matcher struct {
	*program
	thread *value.Thread
	text   string
	from   int
	mode   mode
	values []int // Of the registers.
	trail  []trailEntry
	// matches outlives a match, as the trail's room does.
	matches matchBlock
	// room is for the result of a substitution.
	room [usualText]byte
}

// trailEntry is a choice to come back to, or an old value of a register.
type trailEntry struct {
	// address is an instruction's. If negative, it is the complement of a register.
	address int
	// at is an offset in the text, or the register's old value.
	at int
	// limit is the least offset of a greedy run, or how many more characters a lazy one may take.
	// It is plainChoice if the instruction is simply to be run.
	limit int
}

const (
	plainChoice = -1
	// maxTrail is in bytes.
	maxTrail = 256 << 20
	// keptTrail is how many entries an idle matcher may keep room for.
	keptTrail = 1 << 12
)

var idleMatchers = sync.Pool{New: func() any { return new(matcher) }}

func (p *program) matcher(t *value.Thread, text string) *matcher {
	m := idleMatchers.Get().(*matcher)
	m.program, m.thread, m.text = p, t, text
	if cap(m.values) < p.registers {
		m.values = make([]int, p.registers)
	}
	m.values = m.values[:p.registers]
	return m
}

// release makes the matcher idle.
func (m *matcher) release() {
	m.thread, m.text = nil, ""
	if cap(m.trail) <= keptTrail {
		idleMatchers.Put(m)
	}
}

func (m *matcher) push(address, at, limit int) {
	if len(m.trail) == cap(m.trail) {
		m.growTrail()
	}
	m.trail = append(m.trail, trailEntry{address, at, limit})
}

func (m *matcher) growTrail() {
	const size = int(unsafe.Sizeof(trailEntry{}))
	if len(m.trail) >= maxTrail/size {
		panic(value.MemoryError.New("the match needs more than %d MiB to backtrack", maxTrail>>20))
	}
	m.thread.Poll()
	m.trail = slices.Grow(m.trail, min(max(len(m.trail), 16), maxTrail/size-len(m.trail)))
}

// set changes a register. With no choice to come back to, its old value is of no use.
func (m *matcher) set(register, to int) {
	if len(m.trail) > 0 {
		m.save(register)
	}
	m.values[register] = to
}

// save is a call so that set is none.
//
//go:noinline
func (m *matcher) save(register int) { m.push(^register, m.values[register], 0) }

// run matches from an instruction and an offset, and gives the offset where the match stops.
func (m *matcher) run(address, at int) int {
	code, text, floor := m.code, m.text, len(m.trail)
	for {
		in := &code[address]
		address++
		switch in.op {
		case opMatch:
			if (m.mode != entire || at == len(text)) && (m.mode != advancing || at != m.from) {
				return at
			}
			at = failed
		case opReturn:
			return at
		case opLiteral:
			at = afterLiteral(text, at, in.literal)
		case opChar:
			if in.table.hasByteAt(text, at) {
				at++
			} else {
				at = in.table.step(text, at)
			}
		case opWholeRun:
			start := at
			at = in.table.skipAll(text, at)
			if at-start < in.times.min {
				at = failed
			}
		case opPossessiveRun, opGreedyRun, opLazyRun:
			at = m.startRun(in, address-1, at)
		case opChoose, opPreferJump:
			address = m.choose(in, address, at, in.op == opPreferJump)
		case opJump:
			address = in.target
		case opOpen:
			m.set(in.register, at)
		case opClose:
			m.set(in.register, at)
			m.set(m.spanRegisters, in.register/2)
		case opEnter:
			m.set(in.register, 0)
			m.set(in.register+1, failed)
		case opLoop:
			address = m.loop(in, address, at)
		case opIterate:
			m.set(in.register, m.values[in.register]+1)
			m.set(in.register+1, at)
		case opAtomic:
			address, at = in.target, m.runApart(address, at, true)
		case opLook:
			address, at = in.target, m.look(in, address, at)
		case opAssert:
			if !m.holds(in.node, at) {
				at = failed
			}
		case opBackReference:
			at = m.afterRepeatedGroup(in.node, at)
		case opIfGroup:
			if !spans(m.values).matched(in.number) {
				address = in.target
			}
		}
		if at != failed {
			continue
		}
		if len(m.trail) == floor {
			return failed
		}
		address, at = m.backtrack(floor)
		if at == failed {
			return failed
		}
	}
}

// backtrack goes back to the latest choice, above a length of the trail, that has a way left.
func (m *matcher) backtrack(floor int) (address, at int) {
	m.thread.Poll()
	for len(m.trail) > floor {
		entry := m.trail[len(m.trail)-1]
		m.trail = m.trail[:len(m.trail)-1]
		switch {
		case entry.address < 0:
			m.values[^entry.address] = entry.at
			continue
		case entry.limit == plainChoice:
			return entry.address, entry.at
		case m.code[entry.address].op == opGreedyRun:
			at = m.shortenRun(entry.address, m.before(entry.at), entry.limit)
		default:
			at = m.lengthenRun(entry.address, entry.at, entry.limit, true)
		}
		if at != failed {
			return entry.address + 1, at
		}
	}
	return 0, failed
}

// startsWith is strings.HasPrefix without a call, which costs more than a literal's few bytes do.
func startsWith(text, literal string) bool {
	if len(text) < len(literal) {
		return false
	}
	for i := range len(literal) {
		if text[i] != literal[i] {
			return false
		}
	}
	return true
}

func afterLiteral(text string, at int, literal string) int {
	if startsWith(text[at:], literal) {
		return at + len(literal)
	}
	return failed
}

func (m *matcher) startRun(in *instruction, address, at int) int {
	for range in.times.min {
		if in.table.hasByteAt(m.text, at) {
			at++
			continue
		}
		at = in.table.step(m.text, at)
		if at == failed {
			return failed
		}
	}
	if in.times.min == in.times.max {
		return at
	}
	spare := unbounded
	if in.times.max != unbounded {
		spare = in.times.max - in.times.min
	}
	if in.op == opLazyRun {
		return m.lengthenRun(address, at, spare, false)
	}
	stop := in.table.skip(m.text, at, spare)
	if in.op == opPossessiveRun {
		return stop
	}
	return m.shortenRun(address, stop, at)
}

// mayEndRun says whether what follows a run has a chance at an offset.
func (in *instruction) mayEndRun(text string, at int) bool {
	return in.next.admits(text, at) && (len(in.literal) < 2 || startsWith(text[at:], in.literal))
}

// shortenRun ends a greedy run at the last offset, down to the least, where the rest has a chance.
func (m *matcher) shortenRun(address, at, least int) int {
	in, text := &m.code[address], m.text
	for ; !in.mayEndRun(text, at); at = m.before(at) {
		for at > least && text[at-1] < utf8.RuneSelf && !in.next.has(text[at-1]) {
			at--
		}
		if at == least {
			return failed
		}
	}
	if at > least {
		m.push(address, at, least)
	}
	return at
}

// lengthenRun ends a lazy run at the first offset where the rest has a chance, unless that has been tried.
func (m *matcher) lengthenRun(address, at, spare int, tried bool) int {
	for in, text := &m.code[address], m.text; tried || !in.mayEndRun(text, at); tried = false {
		at = in.table.step(text, at)
		if at == failed || spare == 0 {
			return failed
		}
		if spare != unbounded {
			spare--
			continue
		}
		for at < len(text) && !in.next.has(text[at]) && in.table.bytes[text[at]] == inside {
			at++
		}
	}
	m.push(address, at, spare)
	return at
}

// choose gives the address to go on from: next, or the target. It comes back for the other if both have a chance.
func (m *matcher) choose(in *instruction, next, at int, prefersJump bool) int {
	switch {
	case !in.next.admits(m.text, at):
		return in.target
	case !in.jump.admits(m.text, at):
		return next
	case prefersJump:
		m.push(next, at, plainChoice)
		return in.target
	}
	m.push(in.target, at, plainChoice)
	return next
}

// loop decides whether a counted loop goes round again. As in Python, a round
// that it could do without may match nothing, but is then the last.
func (m *matcher) loop(in *instruction, iterate, at int) int {
	m.thread.Poll()
	count, latest := m.values[in.register], m.values[in.register+1]
	switch {
	case count < in.times.min:
		m.set(in.register, count+1)
		return iterate + 1
	case count == in.times.max && count != unbounded || at == latest:
		return in.target
	}
	return m.choose(in, iterate, at, in.lazy)
}

// runApart runs a subprogram, and forgets its choices. The groups that it sets are kept or not.
func (m *matcher) runApart(address, at int, keepsGroups bool) int {
	m.thread.Poll()
	floor := len(m.trail)
	m.push(0, 0, plainChoice) // Never come back to, but it makes set keep old values.
	stop := m.run(address, at)
	made := m.trail[floor:]
	m.trail = m.trail[:floor]
	if keepsGroups && floor > 0 {
		for _, entry := range made {
			if entry.address < 0 {
				m.trail = append(m.trail, entry)
			}
		}
	} else if !keepsGroups {
		for _, entry := range slices.Backward(made) {
			if entry.address < 0 {
				m.values[^entry.address] = entry.at
			}
		}
	}
	return stop
}

func (m *matcher) look(in *instruction, address, at int) int {
	start := at
	for back := 0; in.behind && back < in.parts[0].min && start >= 0; back++ {
		start = m.before(start)
	}
	found := start >= 0 && m.runApart(address, start, !in.negated) != failed
	if found == in.negated {
		return failed
	}
	return at
}

// charAt gives the character at an offset before the end.
func (m *matcher) charAt(at int) (char rune, size int) {
	if b := m.text[at]; b < utf8.RuneSelf || m.isBytes {
		return rune(b), 1
	}
	return value.DecodeChar(m.text[at:])
}

// before gives the offset of the character before another, or -1.
func (m *matcher) before(at int) int {
	if at == 0 || m.text[at-1] < utf8.RuneSelf || m.isBytes {
		return at - 1
	}
	_, size := utf8.DecodeLastRuneInString(m.text[:at])
	return at - size
}

func (m *matcher) holds(assertion *node, at int) bool {
	switch rest := m.text[at:]; assertion.anchor {
	case textStart:
		return at == 0
	case lineStart:
		return at == 0 || m.text[at-1] == '\n'
	case textEnd:
		return rest == ""
	case lastLineEnd:
		return rest == "" || rest == "\n"
	case lineEnd:
		return rest == "" || rest[0] == '\n'
	}
	if text := m.text; 0 < at && at < len(text) && text[at-1]|text[at] < utf8.RuneSelf {
		return isWordByte(text[at-1]) != isWordByte(text[at]) == (assertion.anchor == wordEdge)
	}
	isEdge := m.isWordAt(m.before(at), assertion.asciiOnly) != m.isWordAt(at, assertion.asciiOnly)
	return m.text != "" && isEdge == (assertion.anchor == wordEdge)
}

func (m *matcher) isWordAt(at int, asciiOnly bool) bool {
	if at < 0 || at == len(m.text) {
		return false
	}
	if b := m.text[at]; b < utf8.RuneSelf || asciiOnly {
		return isWordByte(b)
	}
	char, _ := m.charAt(at)
	return isWordChar(char)
}

func (m *matcher) afterRepeatedGroup(reference *node, at int) int {
	groups := spans(m.values)
	if !groups.matched(reference.number) {
		return failed
	}
	for from, stop := groups.of(reference.number); from < stop; {
		if at == len(m.text) {
			return failed
		}
		if a, b := m.text[from], m.text[at]; a|b < utf8.RuneSelf && (a == b || !reference.folds) {
			if a != b {
				return failed
			}
			from, at = from+1, at+1
			continue
		}
		wanted, wantedSize := m.charAt(from)
		char, size := m.charAt(at)
		folds := reference.folds && (!reference.asciiOnly || max(char, wanted) < utf8.RuneSelf)
		if char != wanted && (!folds || unicode.ToLower(char) != unicode.ToLower(wanted)) {
			return failed
		}
		from, at = from+wantedSize, at+size
	}
	return at
}
