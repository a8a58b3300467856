package re

import (
	"math"
	"strconv"

	"marceau/internal/value"
)

// maxGroupDepth limits how deep the groups of a pattern are nested.
const maxGroupDepth = 500

// parser makes a tree of a pattern, and finds the faults that Python would.
type parser struct {
	reader
	flags  flags
	depth  int
	names  *value.Dict
	groups []group // From group 1.
	// beforeLookbehind is how many groups precede the look-behind that is open, or -1.
	beforeLookbehind int
	// highestCondition may name a group that is still to come.
	highestCondition int
}

type group struct {
	width
	closed bool
}

func parse(source text, given flags) (*node, *parser) {
	p := &parser{reader: newReader(source), flags: given, names: &value.Dict{}, beforeLookbehind: -1}
	whole := p.alternatives()
	if p.peek() != end {
		panic(p.errorAt(p.at, "unbalanced parenthesis"))
	}
	if p.highestCondition > len(p.groups) {
		panic(errorType.New("invalid group reference %d", p.highestCondition))
	}
	return whole, p
}

func (p *parser) has(f flags) bool { return p.flags&f != 0 }
func (p *parser) asciiOnly() bool  { return p.isBytes || p.has(asciiClasses) }

// alternatives gives an alternation, or else the only sequence.
func (p *parser) alternatives() *node {
	first := p.sequence(p.depth == 0)
	if p.peek() != '|' {
		return first
	}
	whole := around(alternation, first)
	for p.skip('|') {
		branch := p.sequence(false)
		whole.parts = append(whole.parts, branch)
		whole.width = width{min(whole.min, branch.min), max(whole.max, branch.max)}
	}
	return whole
}

// sequence reads one alternative. Only the very first may set global flags.
func (p *parser) sequence(isFirst bool) *node {
	whole := &node{kind: sequence}
	for c := p.peek(); c != end && c != '|' && c != ')'; c = p.peek() {
		if p.skipIgnored() {
			continue
		}
		start := p.at
		if times, ok := p.quantifier(); ok {
			p.repeatLast(whole.parts, times, start)
		} else if next := p.item(isFirst && len(whole.parts) == 0); next != nil {
			whole.parts = append(whole.parts, next)
		}
	}
	for _, part := range whole.parts {
		whole.width = width{min(whole.min+part.min, unbounded), min(whole.max+part.max, unbounded)}
	}
	return whole
}

// skipIgnored skips the white space or the comment of a verbose pattern.
func (p *parser) skipIgnored() bool {
	if !p.has(verbose) {
		return false
	}
	if !p.skip('#') {
		return p.run(" \t\n\r\v\f", unbounded) != ""
	}
	for c := p.next(); c != end && c != '\n'; {
		c = p.next()
	}
	return true
}

func (p *parser) quantifier() (times width, ok bool) {
	start := p.at
	switch p.next() {
	case '?':
		return width{0, 1}, true
	case '*':
		return width{0, unbounded}, true
	case '+':
		return width{1, unbounded}, true
	case '{':
		low := p.run(decimalDigits, unbounded)
		high := low
		if p.skip(',') {
			high = p.run(decimalDigits, unbounded)
		}
		if p.at > start+1 && p.skip('}') {
			return width{repeatCount(low, 0), repeatCount(high, unbounded)}, true
		}
	}
	p.at = start
	return width{}, false
}

func repeatCount(digits string, byDefault int) int {
	if digits == "" {
		return byDefault
	}
	n, err := strconv.Atoi(digits)
	if err != nil || n >= math.MaxUint32 {
		panic(value.OverflowError.New("the repetition number is too large"))
	}
	return min(n, unbounded-1)
}

func (p *parser) repeatLast(parts []*node, times width, at int) {
	last := len(parts) - 1
	switch {
	case times.min > times.max:
		panic(p.errorAt(at+1, "min repeat greater than max repeat"))
	case last < 0 || parts[last].kind == assertion:
		panic(p.errorAt(at, "nothing to repeat"))
	case parts[last].kind == repetition || parts[last].kind == atomicGroup && parts[last].parts[0].kind == repetition:
		panic(p.errorAt(at, "multiple repeat"))
	}
	repeated := around(repetition, parts[last])
	repeated.times = times
	repeated.width = width{min(repeated.min*times.min, unbounded), min(repeated.max*times.max, unbounded)}
	repeated.lazy = p.skip('?')
	if !repeated.lazy && p.skip('+') {
		repeated = around(atomicGroup, repeated)
	}
	parts[last] = repeated
}

// item reads what a quantifier may follow. A comment or global flags give nil.
func (p *parser) item(atStart bool) *node {
	switch c := p.next(); {
	case c == '.' && p.has(dotAll):
		return charNode(&charSet{negated: true})
	case c == '.':
		return charNode(&charSet{ranges: []charRange{{'\n', '\n'}}, negated: true})
	case c == '^' && p.has(multiline):
		return p.assertion(lineStart)
	case c == '^':
		return p.assertion(textStart)
	case c == '$' && p.has(multiline):
		return p.assertion(lineEnd)
	case c == '$':
		return p.assertion(lastLineEnd)
	case c == '[':
		return p.class()
	case c == '(':
		return p.parenthesis(atStart)
	case c == '\\':
		return p.escape()
	default:
		return p.literal(c)
	}
}

func (p *parser) assertion(at anchor) *node {
	return &node{kind: assertion, anchor: at, asciiOnly: p.asciiOnly()}
}

func (p *parser) escape() *node {
	letter := p.afterBackslash()
	set := &charSet{}
	switch {
	case letter == 'A':
		return p.assertion(textStart)
	case letter == 'Z':
		return p.assertion(textEnd)
	case letter == 'b':
		return p.assertion(wordEdge)
	case letter == 'B':
		return p.assertion(noWordEdge)
	case set.addCategory(letter, p.asciiOnly()):
		return charNode(set)
	case isDigit(letter):
		if number, ok := p.reference(); ok {
			return p.backReference(number)
		}
	}
	return p.literal(p.escapedChar(letter))
}

func (p *parser) backReference(number int) *node {
	p.checkClosed(number)
	return &node{kind: backReference, width: p.groups[number-1].width, number: number, folds: p.has(ignoreCase),
		asciiOnly: p.asciiOnly()}
}

func (p *parser) checkClosed(number int) {
	switch {
	case number > len(p.groups):
		panic(p.errorAt(p.at-1, "invalid group reference %d", number))
	case !p.groups[number-1].closed:
		panic(p.errorAt(p.at-1, "cannot refer to an open group"))
	case p.beforeLookbehind >= 0 && number > p.beforeLookbehind:
		panic(p.errorAt(p.at, "cannot refer to group defined in the same lookbehind subpattern"))
	}
}
