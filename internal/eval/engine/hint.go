package engine

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"marceau/internal/syntax"
)

// NumberHint explains a type error in code that names a variable holding a
// number as text, which is how every word arrives. Otherwise it gives "".
func NumberHint(culprit syntax.Span, cells []*Cell) string {
	names := strings.FieldsFunc(culprit.Text(), func(c rune) bool {
		return c != '_' && !unicode.IsLetter(c) && !unicode.IsDigit(c)
	})
	for _, cell := range cells {
		text, _ := cell.value.(string)
		_, err := strconv.ParseFloat(text, 64)
		if err != nil || cell.inExpression || !strings.ContainsAny(text, "0123456789") ||
			!slices.Contains(names, cell.name) {
			continue
		}
		conversion := "int"
		if strings.ContainsAny(text, ".eE") {
			conversion = "float"
		}
		return fmt.Sprintf("%s is the string '%s', as words are strings; for the number write %s(%[1]s)",
			cell.name, text, conversion)
	}
	return ""
}
