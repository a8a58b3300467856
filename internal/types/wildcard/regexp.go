package wildcard

import (
	"strings"

	"marceau/internal/value"
)

// Regexp gives a regular expression, in Python's syntax, that matches what pattern does.
func Regexp(pattern string) string {
	runs := []string{""} // What lies between the stars.
	for pattern != "" {
		var element string
		element, pattern = cutElement(pattern)
		if last := len(runs) - 1; element != "*" {
			runs[last] += elementRegexp(element)
		} else if last == 0 || runs[last] != "" {
			runs = append(runs, "")
		}
	}
	for i := 1; i < len(runs); i++ {
		if i < len(runs)-1 {
			// An atomic group keeps several stars from taking exponential time.
			runs[i] = "(?>.*?" + runs[i] + ")"
		} else {
			runs[i] = ".*" + runs[i]
		}
	}
	return "(?s:" + strings.Join(runs, "") + `)\Z`
}

func elementRegexp(element string) string {
	members, negated, isSet := asSet(element)
	if element == "?" {
		return "."
	} else if !isSet {
		return escapeAny(element, "()[]{}?*+-|^$\\.&~# \t\n\r\v\f")
	}
	const specialInSet = `\[]^-&~|`
	ranges := ""
	for members != "" {
		var low, high rune
		low, high, members = cutRange(members)
		if low <= high {
			ranges += escapeAny(value.Chr(int(low)), specialInSet)
		}
		if low < high {
			ranges += "-" + escapeAny(value.Chr(int(high)), specialInSet)
		}
	}
	switch {
	case ranges == "" && negated:
		return "."
	case ranges == "":
		return "(?!)"
	case negated:
		return "[^" + ranges + "]"
	}
	return "[" + ranges + "]"
}

func escapeAny(char, special string) string {
	if strings.Contains(special, char) {
		return `\` + char
	}
	return char
}
