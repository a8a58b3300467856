package builtins

import (
	"strings"

	"marceau/internal/value"
)

func init() {
	register("string", newStringModule)
	templateType.Define(defineTemplate)
}

const (
	asciiLowercase = "abcdefghijklmnopqrstuvwxyz"
	asciiUppercase = "ABCDEFGHIJKLMNOPQRSTUVWXYZ"
	asciiLetters   = asciiLowercase + asciiUppercase
	asciiDigits    = "0123456789"
)

func newStringModule() *value.Module {
	const punctuation, whitespace = "!\"#$%&'()*+,-./:;<=>?@[\\]^_`{|}~", " \t\n\r\v\f"
	m := value.NewModule("string",
		value.Pure("capwords(s, sep=None)", "With each word capitalised, and single spaces between.", capitalizeWords))
	m.Types(templateType)
	m.Set("ascii_lowercase", asciiLowercase)
	m.Set("ascii_uppercase", asciiUppercase)
	m.Set("ascii_letters", asciiLetters)
	m.Set("digits", asciiDigits)
	m.Set("hexdigits", asciiDigits+"abcdefABCDEF")
	m.Set("octdigits", "01234567")
	m.Set("punctuation", punctuation)
	m.Set("whitespace", whitespace)
	m.Set("printable", asciiDigits+asciiLetters+punctuation+whitespace)
	return m
}

func capitalizeWords(_ *value.Thread, args []any) any {
	s, separator := value.ToStr(args[0], "capwords() argument"), " "
	var words []string
	if args[1] == nil {
		words = value.SplitFields(nil, s, -1)
	} else {
		separator = value.ToStr(args[1], "sep")
		words = value.Split(nil, s, separator, -1)
	}
	for i, word := range words {
		words[i] = value.Capitalized.Of(word)
	}
	return strings.Join(words, separator)
}

// stringTemplate is a string.Template.
type stringTemplate struct{ text string }

var templateType = value.NewType("string.Template", nil)

// Type implements value.Object.
func (*stringTemplate) Type() *value.Type { return templateType }

func defineTemplate(m *value.Members) {
	m.Constructor(value.Pure("Template(template)", "Text with $name or ${name} placeholders.",
		func(_ *value.Thread, args []any) any {
			return &stringTemplate{value.ToStr(args[0], "the template")}
		}))
	m.Property("template", func(_ *value.Thread, self any) any { return self.(*stringTemplate).text })
	m.Methods(
		value.Pure("substitute(self, mapping=?, /, **kws)", "The text with every placeholder filled.",
			substituter(true)),
		value.Pure("safe_substitute(self, mapping=?, /, **kws)", "Like substitute, but leaving what cannot be filled.",
			substituter(false)),
		value.Pure("is_valid(self)", "Whether every $ starts a placeholder or is doubled.",
			func(_ *value.Thread, args []any) any {
				valid := true
				args[0].(*stringTemplate).expand(func(p placeholder) string {
					valid = valid && p.name != ""
					return ""
				})
				return valid
			}),
		value.Pure("get_identifiers(self)", "The names of the placeholders, in order.",
			func(t *value.Thread, args []any) any {
				names := value.SetOf()
				args[0].(*stringTemplate).expand(func(p placeholder) string {
					if p.name != "" {
						names.Add(p.name)
					}
					return ""
				})
				return &value.List{Items: value.Collect(t, names)}
			}),
	)
}

// placeholder is a $ and what it governs. A stray $ has no name.
type placeholder struct {
	name, written string
	offset        int
}

func (s *stringTemplate) expand(fill func(placeholder) string) string {
	var text strings.Builder
	for rest := s.text; ; {
		before, after, found := strings.Cut(rest, "$")
		text.WriteString(before)
		if !found {
			return text.String()
		}
		rest, found = strings.CutPrefix(after, "$")
		if found {
			text.WriteByte('$')
			continue
		}
		p := placeholder{offset: len(s.text) - len(after) - 1}
		p.name, rest = cutPlaceholderName(after)
		p.written = s.text[p.offset : len(s.text)-len(rest)]
		text.WriteString(fill(p))
		value.CheckSize(text.Len(), 1)
	}
}

func cutPlaceholderName(s string) (name, rest string) {
	inside, braced := strings.CutPrefix(s, "{")
	rest = strings.TrimLeft(inside, asciiLetters+asciiDigits+"_")
	name = inside[:len(inside)-len(rest)]
	closed := true
	if braced {
		rest, closed = strings.CutPrefix(rest, "}")
	}
	if !closed || !value.IsIdentifier(name) {
		return "", s
	}
	return name, rest
}

func substituter(strict bool) value.Body {
	return func(t *value.Thread, args []any) any {
		template, keywords := args[0].(*stringTemplate), args[2].(*value.Dict)
		return template.expand(func(p placeholder) string {
			if p.name == "" && strict {
				lines := value.SplitLines(template.text[:p.offset+1], true)
				panic(value.ValueError.New("Invalid placeholder in string: line %d, col %d", len(lines),
					value.StrLen(lines[len(lines)-1])))
			} else if p.name == "" {
				return p.written
			}
			source, filled := args[1], p.written
			if !value.Given(source) || keywords.Contains(p.name) {
				source = keywords
			}
			if missing := t.Catch(value.KeyError, func() {
				filled = value.Str(value.Item(t, source, p.name))
			}); missing != nil && strict {
				panic(missing)
			}
			return filled
		})
	}
}
