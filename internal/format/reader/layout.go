package reader

import (
	"context"
	"strings"

	"marceau/internal/base/charset"
)

// WideEncoding gives the UTF-16 or UTF-32 in which text that starts so would be read, or nil.
func WideEncoding(head string) *charset.Encoding {
	d := &decoder{input: Input{Reader: strings.NewReader(head)}, options: Options{Format: Text}}
	if _, err := d.open(); err != nil || d.encoding == nil || d.encoding.KeepsASCII {
		return nil
	}
	ordered, _ := d.encoding.Open(head)
	return ordered
}

// SeparatorOf gives the separator by which a table that starts so would be read, or "" if that is in doubt.
func SeparatorOf(ctx context.Context, head string) string {
	s := Open(ctx, Input{Reader: strings.NewReader(head)}, Options{Format: Table})
	defer s.Close()
	_, _ = s.Next(0) // A fault leaves the separator unset.
	return s.blocks.separator
}
