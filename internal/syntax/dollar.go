package syntax

import "strings"

// DollarNames lists the variables that $NAME and ${NAME} stand for in a word.
func (w *Word) DollarNames() []string {
	var names []string
	for _, part := range w.Parts {
		if part.Quoting != Bare && part.Quoting != DoubleQuoted {
			continue
		}
		for _, after := range strings.Split(part.Text, "$")[1:] {
			if name, _ := CutVariable(after); name != "" {
				names = append(names, name)
			}
		}
	}
	return names
}

// CutVariable takes NAME or {NAME} from the start of text, if it is there.
func CutVariable(text string) (name, rest string) {
	inside, braced := strings.CutPrefix(text, "{")
	rest = strings.TrimLeftFunc(inside, func(c rune) bool {
		return c == '_' || 'a' <= c && c <= 'z' || 'A' <= c && c <= 'Z' || '0' <= c && c <= '9'
	})
	name, closed := inside[:len(inside)-len(rest)], true
	if braced {
		rest, closed = strings.CutPrefix(rest, "}")
	}
	if name == "" || name[0] <= '9' || !closed {
		return "", text
	}
	return name, rest
}
