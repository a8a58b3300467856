package value

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"marceau/internal/base/textual"
	"marceau/internal/syntax"
)

// headings is what the class of a table's rows knows beyond its field names.
type headings struct {
	written []string
	keys    []string
	// exact finds a heading as written, and loose one in its loose form. A form
	// that fits several columns gives -1.
	exact, loose map[string]int
	// asciiNames are field names with _ for each other letter, which scripts may use.
	asciiNames []string
	// blank gives a record with the keys, for NewRecord to copy.
	blank func() *Dict
}

// NewTableClass makes the class of a table's rows. Whatever the headings are,
// each field gets a name of its own that can be typed as an attribute.
func NewTableClass(written []string) *TupleClass {
	class := NewTupleClass("csvtuple", fieldNames(written, isNameCharacter))
	h := &headings{written: written, keys: slices.Clone(written), exact: map[string]int{}, loose: map[string]int{}}
	for i, heading := range slices.Backward(written) {
		h.exact[heading] = i
	}
	for i, heading := range written {
		if h.exact[heading] != i {
			heading = class.Fields[i]
			h.keys[i], h.exact[heading] = heading, i
		}
		form := string(appendLoose(nil, heading))
		if _, taken := h.loose[form]; taken || form == "" {
			h.loose[form] = -1
		} else {
			h.loose[form] = i
		}
	}
	h.asciiNames = fieldNames(written, func(char rune) bool { return char < utf8.RuneSelf && isNameCharacter(char) })
	h.blank = sync.OnceValue(func() *Dict { return blankRecord(h.keys) })
	class.headings = h
	class.Type.Define(defineMapping)
	return class
}

// fieldNames names the columns. A heading that is already a good name has first claim to it.
func fieldNames(written []string, keep func(rune) bool) []string {
	names, taken := make([]string, len(written)), map[string]bool{}
	for i, heading := range written {
		if name := strings.TrimSpace(heading); name == fieldName(name, i, keep) && !taken[name] {
			names[i], taken[name] = name, true
		}
	}
	repeats := map[string]int{}
	for i, heading := range written {
		if names[i] != "" {
			continue
		}
		stem := fieldName(strings.TrimSpace(heading), i, keep)
		for names[i] = stem; taken[names[i]]; names[i] = stem + "_" + strconv.Itoa(repeats[stem]+1) {
			repeats[stem]++
		}
		taken[names[i]] = true
	}
	return names
}

func isNameCharacter(char rune) bool { return syntax.IsIdentifier("_" + string(char)) }

func fieldName(heading string, position int, keep func(rune) bool) string {
	switch {
	case heading == "":
		return "_" + strconv.Itoa(position)
	case syntax.IsKeyword(heading):
		return heading + "_"
	case syntax.IsIdentifier(heading):
		return heading
	}
	name := strings.Map(func(char rune) rune {
		if keep(char) {
			return char
		}
		return '_'
	}, heading)
	if !syntax.IsIdentifier(name) {
		return "_" + name
	}
	return name
}

// appendLoose appends a name without its case, spaces and punctuation.
func appendLoose(form []byte, name string) []byte {
	if !IsASCII(name) {
		name = norm.NFC.String(name)
	}
	for _, char := range name {
		if unicode.IsLetter(char) || unicode.IsNumber(char) || char >= utf8.RuneSelf && unicode.IsMark(char) {
			form = utf8.AppendRune(form, unicode.ToLower(char))
		}
	}
	return form
}

func (h *headings) findLoosely(name string) int {
	var space [64]byte
	if i, ok := h.loose[string(appendLoose(space[:0], name))]; ok {
		return i
	}
	return -1
}

// IsTable says whether NewTableClass made the class.
func (c *TupleClass) IsTable() bool { return c.headings != nil }

// Headings gives a table's headings as they were written, or else the field
// names. They must not be changed.
func (c *TupleClass) Headings() []string {
	if c.IsTable() {
		return c.headings.written
	}
	return c.Fields
}

// Keys is Headings for where no two may be alike: a repeat gives its field's name.
func (c *TupleClass) Keys() []string {
	if c.IsTable() {
		return c.headings.keys
	}
	return c.Fields
}

// Index is the position of the field that an attribute names, or -1.
func (c *TupleClass) Index(name string) int {
	i := slices.Index(c.Fields, name)
	if i >= 0 || !c.IsTable() || name == "_fields" || name == "_asdict" || name == "_replace" || name == "_make" {
		return i
	}
	if i := slices.Index(c.headings.asciiNames, name); i >= 0 {
		return i
	}
	return c.headings.findLoosely(name)
}

// Column is the position of the field that a string in brackets names, or -1.
// Only a table's rows take one.
func (c *TupleClass) Column(heading string) int {
	if !c.IsTable() {
		return -1
	}
	if i, ok := c.headings.exact[heading]; ok {
		return i
	}
	return c.Index(heading)
}

// Item implements Indexable.
func (n *NamedTuple) Item(t *Thread, key any) any {
	heading, named := key.(string)
	if !named || !n.Class.IsTable() {
		return n.Tuple.Item(t, key)
	}
	i := n.Class.Column(heading)
	if i < 0 {
		panic(n.Class.errNoColumn(KeyError, heading, n.Class.Headings()))
	}
	return n.Tuple[i]
}

// NoColumn is the error for a name that fits no one column of a table.
func (c *TupleClass) NoColumn(class *Type, name string) *Exception {
	return c.errNoColumn(class, name, c.Headings())
}

func (c *TupleClass) errNoColumn(class *Type, name string, known []string) *Exception {
	fault := "there is no column"
	if form := string(appendLoose(nil, name)); form != "" && c.headings.loose[form] < 0 {
		fault = "more than one column fits"
	}
	listed := Repr(ListOf(c.Headings()))
	return class.New("%s %s; the headings are %s", fault, Repr(name), listed[1:len(listed)-1]).
		WithHint(cmp.Or(textual.Suggest(name, known), c.SuggestColumn(name)))
}

// SuggestColumn gives a hint with the heading whose loose form is nearest to a name's, or "".
func (c *TupleClass) SuggestColumn(name string) string {
	var forms []string
	for _, heading := range c.Headings() {
		forms = append(forms, string(appendLoose(nil, heading)))
	}
	hint := textual.Suggest(string(appendLoose(nil, name)), forms)
	for i, form := range forms {
		if quoted := "'" + form + "'"; strings.Contains(hint, quoted) {
			return strings.Replace(hint, quoted, Repr(c.Headings()[i]), 1)
		}
	}
	return ""
}
