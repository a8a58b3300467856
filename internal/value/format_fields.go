package value

import "strings"

// FormatFields is template.format(*args, **named). Named is any mapping, or nil.
func FormatFields(t *Thread, template string, args []any, named any) string {
	f := fieldFormatter{thread: t, args: args, named: named}
	return string(f.appendTemplate(make([]byte, 0, shortText), template, 0))
}

// TemplatePart is text of a template for str.format, or else a field.
type TemplatePart struct {
	Text string
	// A field has a Name, or else a Position among the arguments.
	IsField    bool
	Name       string
	Position   int
	Conversion byte
	Spec       string
}

// SimpleTemplate parses a template for str.format, unless it is wrong, or has a field
// that is more than an argument with a fixed spec.
func SimpleTemplate(template string) (parts []TemplatePart, simple bool) {
	automatic, manual := 0, false
	simple = true
	wrong := Try(func() {
		for rest := cursor(template); rest != ""; {
			text, field, isField := rest.templatePart()
			if !isField {
				parts = append(parts, TemplatePart{Text: text})
				continue
			}
			part := TemplatePart{IsField: true, Conversion: field.conversion, Spec: field.spec}
			switch position, numbered := fieldNumber(field.name); {
			case numbered:
				part.Position, manual = position, true
			case field.name == "":
				part.Position = automatic
				automatic++
			default:
				part.Name = field.name
			}
			parts = append(parts, part)
			simple = simple && !strings.ContainsAny(field.name, ".[") && !strings.Contains(field.spec, "{")
		}
	})
	return parts, simple && wrong == nil && (automatic == 0 || !manual)
}

// fieldFormatter is the state of one str.format.
type fieldFormatter struct {
	thread    *Thread
	args      []any
	named     any
	onlyNamed bool // For format_map.
	automatic int  // How many fields have had no number.
	manual    bool // Whether a field has had one.
}

// replacementField is what stands between a pair of braces.
type replacementField struct {
	name       string
	conversion byte
	spec       string
}

func (f *fieldFormatter) appendTemplate(text []byte, template string, depth int) []byte {
	if depth > 1 {
		panic(ValueError.New("Max string recursion exceeded"))
	}
	for rest := cursor(template); rest != ""; {
		literal, field, isField := rest.templatePart()
		if !isField {
			text = append(text, literal...)
			continue
		}
		v := Convert(f.resolve(field.name), field.conversion)
		if strings.Contains(field.spec, "{") {
			field.spec = string(f.appendTemplate(nil, field.spec, depth+1))
		}
		text = AppendFormat(text, v, field.spec)
		CheckSize(len(text), 1)
	}
	return text
}

// templatePart takes some text, or a field.
func (c *cursor) templatePart() (text string, field replacementField, isField bool) {
	start := string(*c)
	switch brace := c.acceptAny("{}"); {
	case brace == 0:
		return c.until("{}"), field, false
	case c.accept(brace):
		return start[:1], field, false
	case brace == '}' || *c == "":
		panic(ValueError.New("Single '%c' encountered in format string", brace))
	}
	return "", c.replacementField(), true
}

// replacementField takes what follows an opening brace, and the closing one.
func (c *cursor) replacementField() (field replacementField) {
	start := string(*c)
	for c.until("[{}:!"); c.accept('['); c.until("[{}:!") {
		c.until("]")
	}
	field.name = start[:len(start)-len(*c)]
	if c.accept('!') {
		field.conversion = c.acceptAny("rsa")
		if field.conversion == 0 {
			panic(ValueError.New("expected r, s or a after '!' in format string"))
		}
	}
	switch {
	case c.accept('}'):
	case c.accept(':'):
		field.spec = c.nestedSpec()
	case *c == "":
		panic(ValueError.New("expected '}' before end of string"))
	case field.conversion != 0:
		panic(ValueError.New("expected ':' after conversion specifier"))
	default:
		panic(ValueError.New("unexpected '{' in field name"))
	}
	return field
}

func (c *cursor) nestedSpec() string {
	spec, ok := c.balanced("{}")
	if !ok {
		panic(ValueError.New("unmatched '{' in format spec"))
	}
	return spec
}

// resolve finds the value of a field name such as "0.real" or "row[2]".
func (f *fieldFormatter) resolve(name string) any {
	rest := cursor(name)
	v := f.argument(rest.until(".["))
	for rest != "" {
		switch rest.acceptAny(".[") {
		case '.':
			v = Attr(f.thread, v, nonEmptyPart(rest.until(".[")))
		case '[':
			key := nonEmptyPart(rest.until("]"))
			if !rest.accept(']') {
				panic(ValueError.New("Missing ']' in format string"))
			}
			if position, ok := fieldNumber(key); ok {
				v = Item(f.thread, v, position)
			} else {
				v = Item(f.thread, v, key)
			}
		default:
			panic(ValueError.New("Only '.' or '[' may follow ']' in format field specifier"))
		}
	}
	return v
}

func nonEmptyPart(part string) string {
	if part == "" {
		panic(ValueError.New("Empty attribute in format string"))
	}
	return part
}

func fieldNumber(name string) (int, bool) {
	rest := cursor(name)
	n, ok := rest.number()
	return n, ok && rest == ""
}

func (f *fieldFormatter) argument(name string) any {
	position, numbered := fieldNumber(name)
	switch {
	case numbered:
		f.manual = true
	case name == "":
		position = f.automatic
		f.automatic++
	case f.named == nil && !f.onlyNamed:
		panic(NewKeyError(name))
	default:
		return Item(f.thread, f.named, name)
	}
	switch {
	case f.manual && f.automatic > 0:
		panic(ValueError.New("cannot switch between automatic field numbering and manual field specification"))
	case f.onlyNamed:
		panic(ValueError.New("Format string contains positional fields"))
	case position >= len(f.args):
		panic(IndexError.New("Replacement index %d out of range for positional args tuple", position))
	}
	return f.args[position]
}

func init() {
	StrType.Define(func(m *Members) {
		m.Methods(
			Pure("format(self, /, *args, **kwargs)", "The text with each {field} replaced by an argument.",
				func(t *Thread, args []any) any {
					return FormatFields(t, args[0].(string), args[1].(Tuple), args[2])
				}),
			Pure("format_map(self, mapping, /)", "The text with each {name} replaced from a mapping.",
				func(t *Thread, args []any) any {
					f := fieldFormatter{thread: t, named: args[1], onlyNamed: true}
					return string(f.appendTemplate(nil, args[0].(string), 0))
				}),
		)
	})
}
