package value

import (
	"sync/atomic"
	"unicode"
	"unicode/utf8"
)

func init() {
	StrType.Define(func(m *Members) {
		m.Constructor(Pure("str(object=?, encoding=?, errors=?)", "The text of a value, or of bytes in an encoding.",
			newStr))
		m.Functions(Pure("maketrans(x, y=?, z=?, /)",
			"A table for translate: from a dict, or mapping x's characters to y's and deleting z's.", makeStrTable))
		m.Methods(
			Pure("encode(self, /, encoding=?, errors=?)", "The text as bytes, by default in UTF-8.",
				func(_ *Thread, args []any) any {
					encoding, errors := codecArgs(args[1], args[2])
					return Encode(args[0].(string), encoding, errors)
				}),
			Pure("translate(self, table, /)", "With each character replaced by what a table has for its code.",
				func(t *Thread, args []any) any {
					return string(AppendTranslated(t, make([]byte, 0, 2*shortText), args[0].(string), args[1]))
				}),
		)
	})
}

func newStr(t *Thread, args []any) any {
	if Given(args[0]) && !Given(args[1]) && !Given(args[2]) {
		return t.Walk().Str(args[0])
	}
	encoding, errors := codecArgs(args[1], args[2])
	if !Given(args[0]) {
		return ""
	}
	data, ok := AsBytes(args[0])
	if !ok {
		panic(TypeError.New("decoding to str: need a bytes-like object, %s found", TypeName(args[0])))
	}
	return Decode(data, encoding, errors)
}

func makeStrTable(_ *Thread, args []any) any {
	if !Given(args[1]) {
		return strTableOfDict(args[0])
	}
	from, to := ToStr(args[0], "maketrans() argument 1"), ToStr(args[1], "maketrans() argument 2")
	deleted := ""
	if Given(args[2]) {
		deleted = ToStr(args[2], "maketrans() argument 3")
	}
	latest := latestStrTable.Load()
	if latest == nil || latest.from != from || latest.to != to || latest.deleted != deleted {
		latest = &strTable{from, to, deleted, strTableOf(from, to, deleted)}
		latestStrTable.Store(latest)
	}
	return latest.table.Copy()
}

type strTable struct {
	from, to, deleted string
	table             *Dict
}

// latestStrTable is kept since maketrans is often written inside the call of translate, and so runs for every row.
var latestStrTable atomic.Pointer[strTable]

func strTableOf(from, to, deleted string) *Dict {
	if StrLen(from) != StrLen(to) {
		panic(ValueError.New("the first two maketrans arguments must have equal length"))
	}
	table := DictWithRoom(min(len(from)+len(deleted), utf8.RuneSelf))
	for _, char := range Chars(from) {
		replacement, size := DecodeChar(to)
		place, _ := table.Insert(int(char))
		*place, to = int(replacement), to[size:]
	}
	for _, char := range Chars(deleted) {
		place, _ := table.Insert(int(char))
		*place = nil
	}
	return table
}

func strTableOfDict(v any) *Dict {
	d, ok := AsDict(v)
	if !ok {
		panic(TypeError.New("if you give only one argument to maketrans it must be a dict"))
	}
	table := &Dict{}
	for key, replacement := range d.All() {
		if s, isStr := key.(string); isStr {
			char, ok := OnlyChar(s)
			if !ok {
				panic(ValueError.New("string keys in translate table must be of length 1"))
			}
			key = int(char)
		} else if !TypeOf(key).Is(IntType) {
			panic(TypeError.New("keys in translate table must be strings or integers"))
		}
		table.Set(key, replacement)
	}
	return table
}

// AppendTranslated appends s.translate(table).
func AppendTranslated(t *Thread, text []byte, s string, table any) []byte {
	// As in Python, an ASCII character is looked up once. This holds what it becomes, plus one.
	var known [utf8.RuneSelf]byte
	const deleted = 0xff
	for at := 0; at < len(s); {
		if b := s[at]; b < utf8.RuneSelf && known[b] != 0 {
			if known[b] != deleted {
				text = append(text, known[b]-1)
			}
			at++
			continue
		}
		char, size := DecodeChar(s[at:])
		start := len(text)
		text = appendTranslation(t, text, char, table)
		switch {
		case char >= utf8.RuneSelf:
		case len(text) == start:
			known[char] = deleted
		case len(text) == start+1 && text[start] < utf8.RuneSelf:
			known[char] = text[start] + 1
		}
		at += size
	}
	return text
}

func appendTranslation(t *Thread, text []byte, char rune, table any) []byte {
	replacement, found := translation(t, table, int(char))
	if !found {
		return AppendChar(text, char)
	}
	switch replacement := replacement.(type) {
	case nil:
		return text
	case string:
		CheckSize(len(text)+len(replacement), 1)
		return append(text, replacement...)
	}
	return AppendChar(text, translatedChar(replacement))
}

func translation(t *Thread, table any, code int) (any, bool) {
	if d, ok := table.(*Dict); ok {
		return found(d.FindInt(code))
	}
	var replacement any
	missing := t.Catch(LookupError, func() { replacement = Item(t, table, code) })
	return replacement, missing == nil
}

func translatedChar(v any) rune {
	if !TypeOf(v).Is(IntType) {
		panic(TypeError.New("character mapping must return integer, None or str"))
	}
	code, ok := AsInt(v)
	if !ok || code < 0 || code > unicode.MaxRune {
		panic(ValueError.New("character mapping must be in range(0x110000)"))
	}
	return rune(code)
}
