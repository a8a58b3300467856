package re

import (
	"fmt"

	"marceau/internal/value"
)

// parenthesis translates what starts with the "(" that was just read.
func (tr *translator) parenthesis(atStart bool) piece {
	start := tr.at - 1
	if !tr.skip('?') {
		return tr.capture(start)
	}
	switch c := tr.next(); {
	case c == ':' || c == '>':
		return tr.enclose("(?"+string(c), start)
	case c == '=' || c == '!':
		return piece{text: tr.enclose("(?"+string(c), start).text}
	case c == '<' && (tr.skip('=') || tr.skip('!')):
		return tr.lookbehind(start)
	case c == 'P' && tr.skip('<'):
		tr.nameNextGroup(tr.name('>'))
		return tr.capture(start)
	case c == 'P' && tr.skip('='):
		return tr.backReference(tr.named(tr.name(')')))
	case c == '(':
		return tr.conditional(start)
	case c == '#':
		tr.skipComment(start)
		return piece{}
	case c == '-' || flagOf(c) != 0:
		tr.at--
		return tr.inlineFlags(start, atStart)
	case c == end:
		panic(tr.errorAt(tr.at, "unexpected end of pattern"))
	case c == '<':
		panic(tr.errorAt(start+1, "unknown extension ?<").WithHint("a named group is written (?P<name>...)"))
	}
	panic(tr.errorAt(start+1, "unknown extension %s", tr.since(start+1)))
}

func (tr *translator) skipComment(start int) {
	for c := tr.next(); c != ')'; c = tr.next() {
		if c == end {
			panic(tr.errorAt(start, "missing ), unterminated comment"))
		} else if c == '\\' {
			tr.next()
		}
	}
}

// inside reads the rest of the group that opened at start.
func (tr *translator) inside(start int) (body piece, alternatives int) {
	tr.depth++
	if tr.depth > maxGroupDepth {
		panic(value.RecursionError.New("the pattern's groups are nested over %d deep", maxGroupDepth))
	}
	body, alternatives = tr.alternatives()
	tr.depth--
	if !tr.skip(')') {
		panic(tr.errorAt(start, "missing ), unterminated subpattern"))
	}
	return body, alternatives
}

func (tr *translator) enclose(opening string, start int) piece {
	body, _ := tr.inside(start)
	body.text = opening + body.text + ")"
	return body
}

func (tr *translator) capture(start int) piece {
	i := len(tr.groups)
	tr.groups = append(tr.groups, group{})
	body := tr.enclose("(", start)
	tr.closed++
	tr.groups[i] = group{body.width, tr.closed}
	return body
}

func (tr *translator) nameNextGroup(name string) {
	if !isIdentifier(name) {
		panic(tr.errBadName(name))
	}
	if earlier, taken := tr.names.Get(name); taken {
		panic(tr.errorAt(tr.at-1-value.StrLen(name), "redefinition of group name %s as group %d; was group %d",
			value.Repr(name), len(tr.groups)+1, earlier))
	}
	tr.names.Set(name, len(tr.groups)+1)
}

func (tr *translator) named(name string) int {
	number, ok := tr.names.Get(name)
	if !ok {
		panic(tr.errorAt(tr.at-1-value.StrLen(name), "unknown group name %s", value.Repr(name)))
	}
	return number.(int)
}

func (tr *translator) lookbehind(start int) piece {
	outer := tr.beforeLookbehind
	if outer < 0 {
		tr.beforeLookbehind = len(tr.groups)
	}
	body := tr.enclose(tr.since(start), start)
	tr.beforeLookbehind = outer
	if body.min != body.max {
		panic(errorType.New("look-behind requires fixed-width pattern"))
	}
	return piece{text: body.text}
}

func (tr *translator) conditional(start int) piece {
	var number int
	if name := tr.name(')'); isIdentifier(name) {
		number = tr.named(name)
	} else {
		number = tr.groupNumber(name)
		if number == 0 {
			panic(tr.errorAt(start+3, "bad group number"))
		}
	}
	if tr.beforeLookbehind >= 0 {
		tr.checkClosed(number)
	}
	tr.highestCondition = max(tr.highestCondition, number)
	body, alternatives := tr.inside(start)
	if alternatives > 2 {
		panic(tr.errorAt(start, "conditional backref with more than two branches"))
	} else if alternatives == 1 {
		body.text, body.min = body.text+"|", 0
	}
	body.text = fmt.Sprintf("(?(%d)%s)", number, body.text)
	return body
}

func (tr *translator) flagLetters() flags {
	var f flags
	for flagOf(tr.peek()) != 0 {
		f |= flagOf(tr.next())
	}
	return f
}

// inlineFlags reads (?i), which is for the whole pattern, or (?i-s:...).
func (tr *translator) inlineFlags(start int, atStart bool) piece {
	on, off := tr.flagLetters(), flags(0)
	if class := on & classFlags; class&(class-1) != 0 || tr.isBytes && class == unicodeClasses ||
		!tr.isBytes && class == locale {
		panic(tr.errorAt(tr.at, "bad inline flags: only one of 'a', 'u' (for str) and 'L' (for bytes) may be used"))
	}
	if tr.skip(')') {
		if !atStart {
			panic(tr.errorAt(start, "global flags not at the start of the expression"))
		}
		tr.flags |= on
		return piece{}
	}
	if tr.skip('-') {
		off = tr.flagLetters()
		if off == 0 || off&(on|classFlags) != 0 {
			panic(tr.errorAt(tr.at,
				"bad inline flags: only 'i', 'm', 's' and 'x' can be turned off, unless also turned on"))
		}
	}
	if !tr.skip(':') {
		panic(tr.errorAt(tr.at, "unknown flag, or missing -, : or )"))
	}
	outer := tr.flags
	if on&classFlags != 0 {
		off |= classFlags
	}
	tr.flags = outer&^off | on
	body := tr.enclose("(?:", start)
	tr.flags = outer
	return body
}
