package scriptargs

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"marceau/internal/value"
)

const helpFlag = "--help"

// usage gives the script's own text, or if that is None a line made of the specs.
func (all specs) usage(script string, own any) string {
	if own != nil {
		return strings.TrimRight(value.Str(own), "\n")
	}
	words := []string{"usage:", filepath.Base(script)}
	for _, s := range all {
		if s.required {
			words = append(words, s.synopsis("|"))
		} else {
			words = append(words, "["+s.synopsis("|")+"]")
		}
	}
	return strings.Join(words, " ")
}

func (s *spec) synopsis(separator string) string {
	switch s.kind {
	case anonymous:
		return strings.ToUpper(s.variable) + " ..."
	case booleanFlag:
		return strings.Join(s.spellings, separator)
	default:
		return strings.Join(s.spellings, separator) + " " + strings.ToUpper(s.variable)
	}
}

// help gives a line for each argument.
func (all specs) help() string {
	listed := slices.Concat(all, specs{{kind: booleanFlag, spellings: []string{helpFlag}, help: "show this help"}})
	width := 0
	for _, s := range listed {
		width = max(width, value.StrLen(s.synopsis(", ")))
	}
	var text strings.Builder
	for _, s := range listed {
		text.WriteString(strings.TrimRight(fmt.Sprintf("  %-*s  %s", width, s.synopsis(", "), s.description()), " ") +
			"\n")
	}
	return text.String()
}

func (s *spec) description() string {
	var notes []string
	switch s.kind {
	case intFlag:
		notes = append(notes, "an integer")
	case floatFlag:
		notes = append(notes, "a number")
	}
	if s.required {
		notes = append(notes, "required")
	} else if s.kind != booleanFlag && s.byDefault != nil {
		notes = append(notes, "default "+value.Repr(s.byDefault))
	}
	if notes == nil {
		return s.help
	}
	return strings.TrimSpace(s.help + " (" + strings.Join(notes, "; ") + ")")
}
