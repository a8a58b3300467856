package syntax

import "unicode"

// IsIdentifier says whether text can name a variable.
func IsIdentifier(text string) bool {
	for i, c := range text {
		if c != '_' && !unicode.IsLetter(c) &&
			(i == 0 || !unicode.In(c, unicode.Nd, unicode.Mn, unicode.Mc, unicode.Pc)) {
			return false
		}
	}
	return text != ""
}

// IsKeyword says whether Python reserves a name.
func IsKeyword(name string) bool {
	switch name {
	case "False", "None", "True", "and", "as", "assert", "async", "await", "break", "class", "continue",
		"def", "del", "elif", "else", "except", "finally", "for", "from", "global", "if", "import", "in",
		"is", "lambda", "nonlocal", "not", "or", "pass", "raise", "return", "try", "while", "with", "yield":
		return true
	}
	return false
}
