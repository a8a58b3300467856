// Package re is Python's re module. A pattern is parsed to a tree, compiled to a program, and run by a
// backtracking matcher. Go's regexp lacks Python's syntax, and no library that has it can be interrupted
// or reads UTF-8 in place.
package re

import (
	"strings"

	"marceau/internal/eval/ir"
	"marceau/internal/value"
)

// searches are both functions and methods. As methods they take pos and endpos.
var searches = [...]struct {
	name, help string
	run        func(t *value.Thread, p *pattern, subject text, w window) any
}{
	{"search", "The first match anywhere in a string, or None.", finder(anywhere)},
	{"match", "The match at the start of a string, or None.", finder(atStart)},
	{"fullmatch", "The match of a whole string, or None.", finder(entire)},
	{"findall", "A list of the text of each match, or of its groups.", findAll},
	{"finditer", "Each match in turn.", findIter},
}

// edits are both functions and methods too.
var edits = [...]struct {
	name, params, help string
	run                func(t *value.Thread, p *pattern, args []any) any
}{
	{"split", "string, maxsplit=0", "The parts between the matches, and what their groups matched.", split},
	{"sub", "repl, string, count=0", "Replace each match with a template, or with what a function makes of it.",
		func(t *value.Thread, p *pattern, args []any) any {
			result, _ := substitute(t, p, args)
			return result
		}},
	{"subn", "repl, string, count=0", "As sub, with the number of replacements.",
		func(t *value.Thread, p *pattern, args []any) any {
			result, count := substitute(t, p, args)
			return value.Tuple{result, count}
		}},
}

// New makes the module.
func New() *value.Module {
	m := value.NewModule("re",
		value.Pure("compile(pattern, flags=0)", "A pattern, ready to match.", func(_ *value.Thread, args []any) any {
			return compile(args[0], args[1])
		}),
		value.Pure("escape(pattern)", "A pattern that matches just this text.", escape),
		value.Pure("purge()", "Forget the compiled patterns.", func(*value.Thread, []any) any {
			purge()
			return nil
		}),
	)
	forms := functionForms()
	for _, search := range searches {
		m.Functions(withForms(forms, value.Pure(search.name+"(pattern, string, flags=0)", search.help,
			func(t *value.Thread, args []any) any {
				return search.run(t, compile(args[0], args[2]), toText(args[1]), everywhere)
			})))
	}
	for _, edit := range edits {
		m.Functions(withForms(forms, value.Pure(edit.name+"(pattern, "+edit.params+", flags=0)", edit.help,
			func(t *value.Thread, args []any) any {
				return edit.run(t, compile(args[0], args[len(args)-1]), args[1:])
			})))
	}
	for _, known := range flagNames {
		m.Set(known.name, int(known.flag))
		m.Set(strings.ToUpper(string(known.letter)), int(known.flag))
	}
	m.Set("NOFLAG", 0)
	m.Types(patternType, matchType, errorType)
	return m
}

func init() {
	patternType.Define(definePattern)
	ir.Expect(patternType, matchType)
}

func definePattern(m *value.Members) {
	const params = "(self, /, string, pos=0, endpos=0x7fffffffffffffff)"
	forms := patternForms()
	for _, search := range searches {
		m.Methods(withForms(forms, value.Pure(search.name+params, search.help, func(t *value.Thread, args []any) any {
			within := window{value.ToInt(args[2]), value.ToInt(args[3])}
			return search.run(t, args[0].(*pattern), toText(args[1]), within)
		})))
	}
	for _, edit := range edits {
		m.Methods(withForms(forms, value.Pure(edit.name+"(self, /, "+edit.params+")", edit.help,
			func(t *value.Thread, args []any) any { return edit.run(t, args[0].(*pattern), args[1:]) })))
	}
	m.Property("flags", func(_ *value.Thread, self any) any { return int(self.(*pattern).flags) })
	m.Property("groups", func(_ *value.Thread, self any) any { return len(self.(*pattern).groups) })
	m.Property("groupindex", func(_ *value.Thread, self any) any { return self.(*pattern).names.Copy() })
	m.Property("pattern", func(_ *value.Thread, self any) any {
		source := self.(*pattern).source
		return source.like(source.data)
	})
}

func escape(_ *value.Thread, args []any) any {
	x := toText(args[0])
	var escaped []byte
	for _, c := range []byte(x.data) {
		if strings.IndexByte("\\.^$*+?{}[]()|-&~# \t\n\r\v\f", c) >= 0 {
			escaped = append(escaped, '\\')
		}
		escaped = append(escaped, c)
	}
	return x.like(string(escaped))
}
