package re

import (
	"marceau/internal/eval/ir"
	"marceau/internal/eval/primitive"
	"marceau/internal/value"
)

// The fast forms take strs, and leave bytes to the boxed ones.

type formsByName = map[string]value.Intrinsic

func withForms(forms formsByName, b *value.Builtin) *value.Builtin {
	return b.With(forms[b.Name()])
}

// strScan starts a scan of a whole str. It declines a pattern for bytes.
func strScan(p *pattern, subject string, where mode) (s scan, ok bool) {
	return scan{pattern: p, text: text{data: subject}, window: window{0, len(subject)}, mode: where},
		p != nil && !p.source.isBytes
}

// asPattern gives a compiled pattern, or nil.
func asPattern(v primitive.Value) *pattern {
	p, _ := v.Object().(*pattern)
	return p
}

// patternOf is compile, but gives nil for what is neither a str nor a pattern that takes these flags.
func patternOf(v primitive.Value, given int) *pattern {
	if source, ok := v.Object().(string); ok {
		return compileText(text{data: source}, flags(given))
	} else if given != 0 {
		return nil
	}
	return asPattern(v)
}

func firstMatch(where mode) func(*primitive.Machine, *pattern, string) (primitive.Value, bool) {
	return func(m *primitive.Machine, p *pattern, subject string) (found primitive.Value, ok bool) {
		s, ok := strScan(p, subject, where)
		if ok {
			found = primitive.ValueOf(s.nextMatch(m.Thread()))
		}
		return found, ok
	}
}

func allFound(m *primitive.Machine, p *pattern, subject string) ([]string, bool) {
	s, ok := strScan(p, subject, anywhere)
	if !ok || len(p.groups) > 1 {
		return nil, false
	}
	return m.KeepStrs(s.appendAll(m.Thread(), m.RoomForStrs())), true
}

func allBetween(m *primitive.Machine, p *pattern, subject string, limit int) ([]string, bool) {
	s, ok := strScan(p, subject, anywhere)
	if !ok || len(p.groups) > 0 {
		return nil, false
	}
	return m.KeepStrs(s.appendBetween(m.Thread(), m.RoomForStrs(), limit)), true
}

func replaced(m *primitive.Machine, p *pattern, source, subject string, limit int) (string, bool) {
	s, ok := strScan(p, subject, anywhere)
	if !ok {
		return "", false
	}
	built, _ := s.appendReplaced(m.Thread(), m.Scratch(), p.template(text{data: source}), limit)
	return m.Edited(subject, built), true
}

func searchFunction[R any](search func(*primitive.Machine, *pattern, string) (R, bool)) *primitive.Primitive {
	return primitive.Checked3(func(m *primitive.Machine, source primitive.Value, subject string, given int) (R, bool) {
		return search(m, patternOf(source, given), subject)
	})
}

func searchMethod[R any](search func(*primitive.Machine, *pattern, string) (R, bool)) *primitive.Primitive {
	return primitive.Checked2(func(m *primitive.Machine, self primitive.Value, subject string) (R, bool) {
		return search(m, asPattern(self), subject)
	})
}

func subForms(withTemplate *primitive.Primitive, patternIn func(args []any) *pattern) *ir.CallingBack {
	begin := func(t *value.Thread, args []any) ir.Callbacks { return newSubstitution(t, patternIn(args), args[1:]) }
	return &ir.CallingBack{Forms: primitive.Forms{withTemplate}, Parameter: 1, Begin: begin}
}

func functionForms() formsByName {
	split := func(m *primitive.Machine, source primitive.Value, subject string, limit, given int) ([]string, bool) {
		return allBetween(m, patternOf(source, given), subject, limit)
	}
	sub := func(m *primitive.Machine, source primitive.Value, with, subject string, limit, given int) (string, bool) {
		return replaced(m, patternOf(source, given), with, subject, limit)
	}
	return formsByName{
		"search":    primitive.Forms{searchFunction(firstMatch(anywhere))},
		"match":     primitive.Forms{searchFunction(firstMatch(atStart))},
		"fullmatch": primitive.Forms{searchFunction(firstMatch(entire))},
		"findall":   primitive.Forms{searchFunction(allFound).AsList().Guessing()},
		"split":     primitive.Forms{primitive.Checked4(split).AsList().Guessing()},
		"sub":       subForms(primitive.Checked5(sub), func(args []any) *pattern { return compile(args[0], args[4]) }),
	}
}

func patternForms() formsByName {
	split := func(m *primitive.Machine, self primitive.Value, subject string, limit int) ([]string, bool) {
		return allBetween(m, asPattern(self), subject, limit)
	}
	sub := func(m *primitive.Machine, self primitive.Value, with, subject string, limit int) (string, bool) {
		return replaced(m, asPattern(self), with, subject, limit)
	}
	return formsByName{
		"search":    primitive.Forms{searchMethod(firstMatch(anywhere))},
		"match":     primitive.Forms{searchMethod(firstMatch(atStart))},
		"fullmatch": primitive.Forms{searchMethod(firstMatch(entire))},
		"findall":   primitive.Forms{searchMethod(allFound).AsList().Guessing()},
		"split":     primitive.Forms{primitive.Checked3(split).AsList().Guessing()},
		"sub": subForms(primitive.Checked4(sub).Guessing(), func(args []any) *pattern {
			return args[0].(*pattern)
		}),
	}
}

// asMatch gives a match in a str.
func asMatch(v primitive.Value) (*match, bool) {
	found, ok := v.Object().(*match)
	return found, ok && !found.isBytes
}

// ofGroup makes the forms of a method that takes a group's number or name, or else none for the whole match.
func ofGroup[R any](get func(found *match, number int) (R, bool)) primitive.Forms {
	byNumber := func(_ *primitive.Machine, self primitive.Value, number int) (result R, ok bool) {
		found, ok := asMatch(self)
		if !ok || uint(number) >= uint(len(found.spans)/2) {
			return result, false
		}
		return get(found, number)
	}
	byName := func(_ *primitive.Machine, self primitive.Value, name string) (result R, ok bool) {
		if found, ok := asMatch(self); ok {
			if number := found.pattern.names.FindString(name); number != nil {
				return get(found, (*number).(int))
			}
		}
		return result, false
	}
	whole := func(m *primitive.Machine, self primitive.Value) (R, bool) { return byNumber(m, self, 0) }
	return primitive.Forms{
		primitive.Checked1(whole).Guessing(), primitive.Checked2(byNumber).Guessing(),
		primitive.Checked2(byName).Guessing(),
	}
}

// allGroups declines a match in which some group had no part.
func allGroups(m *primitive.Machine, self primitive.Value) ([]string, bool) {
	found, ok := asMatch(self)
	if !ok {
		return nil, false
	}
	parts := m.RoomForStrs()
	for number := 1; number < len(found.spans)/2; number++ {
		part, matched := found.group(found.spans, number)
		if !matched {
			return nil, false
		}
		parts = append(parts, part)
	}
	return m.KeepStrs(parts), true
}

func matchForms() formsByName {
	return formsByName{
		"group":  ofGroup(func(found *match, n int) (string, bool) { return found.group(found.spans, n) }),
		"start":  ofGroup(func(found *match, n int) (int, bool) { return found.position(found.spans[2*n]), true }),
		"end":    ofGroup(func(found *match, n int) (int, bool) { return found.position(found.spans[2*n+1]), true }),
		"groups": primitive.Forms{primitive.Checked1(allGroups).Guessing()},
	}
}
