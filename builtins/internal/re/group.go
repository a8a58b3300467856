package re

import "marceau/internal/value"

// parenthesis reads what starts with the "(" that was just read.
func (p *parser) parenthesis(atStart bool) *node {
	start := p.at - 1
	if !p.skip('?') {
		return p.capture(start)
	}
	switch c := p.next(); {
	case c == ':':
		return p.inside(start)
	case c == '>':
		return around(atomicGroup, p.inside(start))
	case c == '=' || c == '!':
		return &node{kind: lookaround, parts: []*node{p.inside(start)}, negated: c == '!'}
	case c == '<' && (p.peek() == '=' || p.peek() == '!'):
		return p.lookbehind(start)
	case c == 'P' && p.skip('<'):
		p.nameNextGroup(p.name('>'))
		return p.capture(start)
	case c == 'P' && p.skip('='):
		return p.backReference(p.named(p.name(')')))
	case c == '(':
		return p.conditional(start)
	case c == '#':
		p.skipComment(start)
		return nil
	case c == '-' || flagOf(c) != 0:
		p.at--
		return p.inlineFlags(start, atStart)
	case c == end:
		panic(p.errorAt(p.at, "unexpected end of pattern"))
	case c == '<':
		panic(p.errorAt(start+1, "unknown extension ?<").WithHint("a named group is written (?P<name>...)"))
	}
	panic(p.errorAt(start+1, "unknown extension %s", p.since(start+1)))
}

func (p *parser) skipComment(start int) {
	for c := p.next(); c != ')'; c = p.next() {
		if c == end {
			panic(p.errorAt(start, "missing ), unterminated comment"))
		} else if c == '\\' {
			p.next()
		}
	}
}

// inside reads the rest of the group that opened at start.
func (p *parser) inside(start int) *node {
	p.depth++
	if p.depth > maxGroupDepth {
		panic(value.RecursionError.New("the pattern's groups are nested over %d deep", maxGroupDepth))
	}
	body := p.alternatives()
	p.depth--
	if !p.skip(')') {
		panic(p.errorAt(start, "missing ), unterminated subpattern"))
	}
	return body
}

func (p *parser) capture(start int) *node {
	i := len(p.groups)
	p.groups = append(p.groups, group{})
	body := around(capture, p.inside(start))
	body.number = i + 1
	p.groups[i] = group{body.width, true}
	return body
}

func (p *parser) nameNextGroup(name string) {
	if !isIdentifier(name) {
		panic(p.errBadName(name))
	}
	if earlier, taken := p.names.Get(name); taken {
		panic(p.errorAt(p.at-1-value.StrLen(name), "redefinition of group name %s as group %d; was group %d",
			value.Repr(name), len(p.groups)+1, earlier))
	}
	p.names.Set(name, len(p.groups)+1)
}

func (p *parser) named(name string) int {
	number, ok := p.names.Get(name)
	if !ok {
		panic(p.errorAt(p.at-1-value.StrLen(name), "unknown group name %s", value.Repr(name)))
	}
	return number.(int)
}

func (p *parser) lookbehind(start int) *node {
	negated := p.next() == '!'
	outer := p.beforeLookbehind
	if outer < 0 {
		p.beforeLookbehind = len(p.groups)
	}
	body := p.inside(start)
	p.beforeLookbehind = outer
	if body.min != body.max {
		panic(errorType.New("look-behind requires fixed-width pattern"))
	}
	return &node{kind: lookaround, parts: []*node{body}, behind: true, negated: negated}
}

func (p *parser) conditional(start int) *node {
	var number int
	if name := p.name(')'); isIdentifier(name) {
		number = p.named(name)
	} else {
		number = p.groupNumber(name)
		if number == 0 {
			panic(p.errorAt(start+3, "bad group number"))
		}
	}
	if p.beforeLookbehind >= 0 {
		p.checkClosed(number)
	}
	p.highestCondition = max(p.highestCondition, number)
	body := p.inside(start)
	if body.kind != alternation {
		body = &node{width: width{0, body.max}, parts: []*node{body, {kind: sequence}}}
	}
	if len(body.parts) > 2 {
		panic(p.errorAt(start, "conditional backref with more than two branches"))
	}
	body.kind, body.number = conditional, number
	return body
}

func (p *parser) flagLetters() flags {
	var f flags
	for flagOf(p.peek()) != 0 {
		f |= flagOf(p.next())
	}
	return f
}

// inlineFlags reads (?i), which is for the whole pattern, or (?i-s:...).
func (p *parser) inlineFlags(start int, atStart bool) *node {
	on, off := p.flagLetters(), flags(0)
	if class := on & classFlags; class&(class-1) != 0 || p.isBytes && class == unicodeClasses ||
		!p.isBytes && class == locale {
		panic(p.errorAt(p.at, "bad inline flags: only one of 'a', 'u' (for str) and 'L' (for bytes) may be used"))
	}
	if p.skip(')') {
		if !atStart {
			panic(p.errorAt(start, "global flags not at the start of the expression"))
		}
		p.flags |= on
		return nil
	}
	if p.skip('-') {
		off = p.flagLetters()
		if off == 0 || off&(on|classFlags) != 0 {
			panic(p.errorAt(p.at,
				"bad inline flags: only 'i', 'm', 's' and 'x' can be turned off, unless also turned on"))
		}
	}
	if !p.skip(':') {
		panic(p.errorAt(p.at, "unknown flag, or missing -, : or )"))
	}
	outer := p.flags
	if on&classFlags != 0 {
		off |= classFlags
	}
	p.flags = outer&^off | on
	body := p.inside(start)
	p.flags = outer
	return body
}
