package re

import (
	"fmt"
	"math"
	"strconv"
	"strings"

	"marceau/internal/value"
)

const (
	// maxGroupDepth limits how deep the groups of a pattern are nested.
	maxGroupDepth = 500
	unbounded     = math.MaxInt32
)

// translator rewrites a Python pattern in regexp2's syntax. It spells out what
// the flags mean as it goes, so the result needs no options, and it numbers
// every group, since regexp2 would count the named ones last.
type translator struct {
	reader
	flags flags
	// forASCII says that the subject is ASCII, where regexp2's own \b is Python's.
	forASCII bool
	depth    int
	names    *value.Dict
	groups   []group // From group 1.
	closed   int
	// beforeLookbehind is how many groups precede the look-behind that is open, or -1.
	beforeLookbehind int
	// highestCondition may name a group that is still to come.
	highestCondition int
}

type group struct {
	width
	// closing is 1 for the first group to close, and zero while it is open.
	closing int
}

// width is the fewest and the most characters that something can match.
type width struct{ min, max int }

// piece is a translated part of a pattern.
type piece struct {
	text string
	width
	kind pieceKind
}

type pieceKind int

const (
	atom pieceKind = iota
	anchor
	repeated
)

func oneChar(text string) piece { return piece{text: text, width: width{1, 1}} }

func translate(source text, given flags, forASCII bool) (string, *translator) {
	tr := &translator{reader: newReader(source), flags: given, forASCII: forASCII, names: &value.Dict{},
		beforeLookbehind: -1}
	whole, _ := tr.alternatives()
	if tr.peek() != end {
		panic(tr.errorAt(tr.at, "unbalanced parenthesis"))
	}
	if tr.highestCondition > len(tr.groups) {
		panic(errorType.New("invalid group reference %d", tr.highestCondition))
	}
	return whole.text, tr
}

func (tr *translator) has(f flags) bool { return tr.flags&f != 0 }
func (tr *translator) asciiOnly() bool  { return tr.isBytes || tr.has(asciiClasses) }

func (tr *translator) alternatives() (whole piece, count int) {
	whole = tr.sequence(tr.depth == 0)
	texts := []string{whole.text}
	for tr.skip('|') {
		branch := tr.sequence(false)
		texts = append(texts, branch.text)
		whole.width = width{min(whole.min, branch.min), max(whole.max, branch.max)}
	}
	whole.text = strings.Join(texts, "|")
	return whole, len(texts)
}

// sequence reads one alternative. Only the very first may set global flags.
func (tr *translator) sequence(isFirst bool) piece {
	var pieces []piece
	for c := tr.peek(); c != end && c != '|' && c != ')'; c = tr.peek() {
		if tr.skipIgnored() {
			continue
		}
		start := tr.at
		if times, ok := tr.quantifier(); ok {
			tr.repeatLast(pieces, times, start)
		} else if next := tr.item(isFirst && len(pieces) == 0); next.text != "" {
			pieces = append(pieces, next)
		}
	}
	var text strings.Builder
	var total width
	for _, p := range pieces {
		text.WriteString(p.text)
		total = width{min(total.min+p.min, unbounded), min(total.max+p.max, unbounded)}
	}
	return piece{text: text.String(), width: total}
}

// skipIgnored skips the white space or the comment of a verbose pattern.
func (tr *translator) skipIgnored() bool {
	if !tr.has(verbose) {
		return false
	}
	if !tr.skip('#') {
		return tr.run(" \t\n\r\v\f", unbounded) != ""
	}
	for c := tr.next(); c != end && c != '\n'; {
		c = tr.next()
	}
	return true
}

func (tr *translator) quantifier() (times width, ok bool) {
	start := tr.at
	switch tr.next() {
	case '?':
		return width{0, 1}, true
	case '*':
		return width{0, unbounded}, true
	case '+':
		return width{1, unbounded}, true
	case '{':
		low := tr.run(decimalDigits, unbounded)
		high := low
		if tr.skip(',') {
			high = tr.run(decimalDigits, unbounded)
		}
		if tr.at > start+1 && tr.skip('}') {
			return width{repeatCount(low, 0), repeatCount(high, unbounded)}, true
		}
	}
	tr.at = start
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

func (tr *translator) repeatLast(pieces []piece, times width, at int) {
	switch {
	case times.min > times.max:
		panic(tr.errorAt(at+1, "min repeat greater than max repeat"))
	case len(pieces) == 0 || pieces[len(pieces)-1].kind == anchor:
		panic(tr.errorAt(at, "nothing to repeat"))
	case pieces[len(pieces)-1].kind == repeated:
		panic(tr.errorAt(at, "multiple repeat"))
	}
	last := &pieces[len(pieces)-1]
	if times.max == unbounded {
		last.text += fmt.Sprintf("{%d,}", times.min)
	} else {
		last.text += fmt.Sprintf("{%d,%d}", times.min, times.max)
	}
	if tr.skip('?') {
		last.text += "?"
	} else if tr.skip('+') {
		last.text = "(?>" + last.text + ")"
	}
	last.width = width{min(last.min*times.min, unbounded), min(last.max*times.max, unbounded)}
	last.kind = repeated
}

// item reads what a quantifier may follow. A comment or global flags give no text.
func (tr *translator) item(atStart bool) piece {
	choose := func(f flags, with, without string) string {
		if tr.has(f) {
			return with
		}
		return without
	}
	switch c := tr.next(); c {
	case '.':
		return oneChar(choose(dotAll, `(?s:.)`, `.`))
	case '^':
		return piece{text: choose(multiline, `(?m:^)`, `\A`), kind: anchor}
	case '$':
		return piece{text: choose(multiline, `(?m:$)`, `\Z`), kind: anchor}
	case '[':
		return tr.class()
	case '(':
		return tr.parenthesis(atStart)
	case '\\':
		return tr.escape()
	default:
		return tr.literal(c)
	}
}

func (tr *translator) escape() piece {
	letter := tr.afterBackslash()
	var set charSet
	switch {
	case letter == 'A':
		return piece{text: `\A`, kind: anchor}
	case letter == 'Z':
		return piece{text: `\z`, kind: anchor}
	case letter == 'b':
		return piece{text: tr.boundary(), kind: anchor}
	case letter == 'B':
		return piece{text: `(?!\A\z|` + tr.boundary() + `)`, kind: anchor}
	case set.addCategory(letter, tr.asciiOnly()):
		return oneChar(set.text(false))
	case isDigit(letter):
		if number, ok := tr.reference(); ok {
			return tr.backReference(number)
		}
	}
	return tr.literal(tr.escapedChar(letter))
}

func (tr *translator) boundary() string {
	if tr.forASCII {
		return `\b`
	}
	var word charSet
	word.addCategory('w', tr.asciiOnly())
	return strings.ReplaceAll(`(?:(?<=w)(?!w)|(?<!w)(?=w))`, "w", word.text(false))
}

func (tr *translator) backReference(number int) piece {
	tr.checkClosed(number)
	text := fmt.Sprintf(`\k<%d>`, number)
	if tr.has(ignoreCase) {
		text = "(?i:" + text + ")"
	}
	return piece{text: text, width: tr.groups[number-1].width}
}

func (tr *translator) checkClosed(number int) {
	switch {
	case number > len(tr.groups):
		panic(tr.errorAt(tr.at-1, "invalid group reference %d", number))
	case tr.groups[number-1].closing == 0:
		panic(tr.errorAt(tr.at-1, "cannot refer to an open group"))
	case tr.beforeLookbehind >= 0 && number > tr.beforeLookbehind:
		panic(tr.errorAt(tr.at, "cannot refer to group defined in the same lookbehind subpattern"))
	}
}
