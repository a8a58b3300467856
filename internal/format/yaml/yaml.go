// Package yaml reads and writes YAML 1.2. The library parses and lays out the text; what a scalar means is settled
// here, so that no value changes on the way.
package yaml

import (
	"strings"

	"marceau/internal/format"
	"marceau/internal/format/nested"
)

func init() {
	format.Register(&format.Format{
		Name: "yaml", Extensions: []string{".yaml", ".yml"},
		Sniff: func(head string) bool {
			first, _, _ := strings.Cut(head, "\n")
			return strings.TrimSpace(first) == "---" || strings.HasPrefix(first, "%YAML ")
		},
		Reading: &format.Reading{Help: "Read YAML: each document in turn, or the elements of one that is a list.",
			Flags: []format.Flag{nested.AtFlag("In YAML, that part of each document.")}, Read: read},
		Writing: &format.Writing{Help: "Write YAML, as one list.", Stream: newWriter},
	})
}
