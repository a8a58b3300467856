// Package pattern makes a record of the named groups of each line.
package pattern

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"marceau/internal/format"
	"marceau/internal/stream/diag"
	"marceau/internal/value"
)

// Matcher is a compiled pattern, for one goroutine.
type Matcher struct {
	// Names are those of the named groups, in order.
	Names []string
	// Search gives the text of each of them, which is empty if it took no part, or nil if nothing matches.
	Search func(line string) []any
}

// Compile is set by the re module, so that the shell has one syntax of patterns. It raises if the source is wrong, and
// Search does when ctx ends.
var Compile func(ctx context.Context, source string) Matcher

func init() {
	format.Register(&format.Format{
		Name: "pattern", Value: "REGEX",
		Reading: &format.Reading{Help: "Read the named groups of each line, as in (?P<name>\\w+).", Read: read},
	})
}

func read(in format.Input) error {
	var matcher Matcher
	if err := value.Try(func() { matcher = Compile(in.Context(), in.Flags()["pattern"]) }); err != nil {
		return fmt.Errorf("the pattern is wrong: %w", err)
	} else if len(matcher.Names) == 0 {
		return &diag.Error{Cause: errors.New("the pattern has no named group"),
			Hint: `each column is a group such as (?P<name>\w+)`}
	}
	grid := in.Grid(format.GridOptions{Headings: matcher.Names, Infer: true})
	lines := format.NewLines(in)
	for lines.Next() {
		if strings.TrimSpace(lines.Text) == "" {
			continue
		}
		var err error
		if cells := matcher.Search(lines.Text); cells != nil {
			err = grid.Add(lines.Number, cells)
		} else {
			err = in.Reject(lines.Number, fmt.Errorf("the line does not match the pattern: %.80q", lines.Text))
		}
		if err != nil {
			return err
		}
	}
	return lines.Err()
}
