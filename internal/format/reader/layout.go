package reader

import (
	"context"
	"errors"
	"strings"

	"marceau/internal/base/charset"
)

// WideEncoding gives the UTF-16 or UTF-32 in which text that starts so would be read, or nil.
func WideEncoding(head string) *charset.Encoding {
	d := &decoder{input: Input{Reader: strings.NewReader(head)}, options: Options{Format: Text}, found: &findings{}}
	if _, err := d.open(); err != nil || d.encoding == nil || d.encoding.KeepsASCII {
		return nil
	}
	ordered, _ := d.encoding.Open(head)
	return ordered
}

// separatorOf gives the separator by which a table that starts so would be read, or "" if that is in doubt.
func separatorOf(ctx context.Context, head string) string {
	s := Open(ctx, Input{Reader: strings.NewReader(head)}, Options{Format: Table})
	defer s.Close()
	_, _ = s.Next(0) // A fault leaves the separator unset.
	return s.blocks.separator
}

// mostTitles is how many lines may stand above a table's headings.
const mostTitles = 20

// Continuation gives the separator with which to continue the table that starts with head, and its first lines.
func Continuation(ctx context.Context, own, head string) (separator string, lines [][]string, err error) {
	separator, lines = own, firstRecords(ctx, head, own)
	// Only the comma is a guess: --tsv stands wherever tabs divide the file.
	if own == "," || !divides(lines) {
		found := separatorOf(ctx, head)
		if len(found) != 1 {
			return "", nil, errors.New("its separator is in doubt, or is not ASCII")
		}
		if theirs := firstRecords(ctx, head, found); divides(theirs) {
			separator, lines = found, theirs
		}
	}
	return separator, lines, nil
}

func firstRecords(ctx context.Context, head, separator string) (records [][]string) {
	for head != "" && len(records) < mostTitles {
		records = append(records, firstRecord(ctx, strings.NewReader(head), separator))
		end := strings.IndexAny(head, "\r\n")
		if end < 0 {
			break
		}
		head = strings.TrimLeft(head[end:], "\r\n")
	}
	return records
}

func divides(records [][]string) bool {
	for _, cells := range records {
		if len(cells) > 1 {
			return true
		}
	}
	return false
}
