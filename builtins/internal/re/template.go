package re

import (
	"strings"

	"marceau/internal/value"
)

// template is a parsed replacement: text before each group, and after the last.
type template struct {
	source string
	parts  []templatePart
	tail   string
}

type templatePart struct {
	before string
	group  int
}

func (p *pattern) replacementText(v any) text {
	x, ok := asText(v)
	if !ok || x.isBytes != p.source.isBytes {
		panic(value.TypeError.New("the replacement must be %s, not %s", value.TypeName(p.source.like("")),
			value.TypeName(v)))
	}
	return x
}

func (p *pattern) template(source text) *template {
	latest := p.latestTemplate.Load()
	if latest == nil || latest.source != source.data {
		latest = p.parseTemplate(source)
		p.latestTemplate.Store(latest)
	}
	return latest
}

func (p *pattern) parseTemplate(source text) *template {
	if !strings.Contains(source.data, `\`) {
		return &template{source: source.data, tail: source.data}
	}
	r := newReader(source)
	var parts []templatePart
	var literal []byte
	for c := r.next(); c != end; c = r.next() {
		if c != '\\' {
			literal = r.appendChar(literal, c)
			continue
		}
		letter := r.afterBackslash()
		if number, ok := p.templateGroup(&r, letter); ok {
			parts, literal = append(parts, templatePart{string(literal), number}), literal[:0]
		} else {
			literal = r.appendTemplateEscape(literal, letter)
		}
	}
	return &template{source.data, parts, string(literal)}
}

// templateGroup reads the rest of \1 or \g<name>, if the escape is such.
func (p *pattern) templateGroup(r *reader, letter rune) (number int, ok bool) {
	switch {
	case isDigit(letter):
		number, ok = r.reference()
	case letter != 'g':
	case !r.skip('<'):
		panic(r.errorAt(r.at, "missing <"))
	default:
		name := r.name('>')
		if !isIdentifier(name) {
			number, ok = r.groupNumber(name), true
		} else if known, found := p.names.Get(name); found {
			number, ok = known.(int), true
		} else {
			panic(value.IndexError.New("unknown group name %s", value.Repr(name)))
		}
	}
	if number > len(p.groups) {
		panic(r.errorAt(r.at-1, "invalid group reference %d", number))
	}
	return number, ok
}

func (r *reader) appendTemplateEscape(literal []byte, letter rune) []byte {
	switch char, isControl := control(letter); {
	case isControl:
		return r.appendChar(literal, char)
	case isDigit(letter):
		return r.appendChar(literal, r.octal())
	case isASCIILetter(letter):
		panic(r.errorAt(r.at-2, `bad escape \%c`, letter))
	}
	return r.appendChar(append(literal, '\\'), letter)
}

func (r *reader) appendChar(literal []byte, c rune) []byte {
	if r.isBytes {
		return append(literal, byte(c))
	}
	return value.AppendChar(literal, c)
}

func (tpl *template) expand(built []byte, subject string, found spans) []byte {
	for _, part := range tpl.parts {
		built = append(built, part.before...)
		if start, stop := found.of(part.group); found.matched(part.group) {
			built = append(built, subject[start:stop]...)
			value.CheckSize(len(built), 1)
		}
	}
	return append(built, tpl.tail...)
}
