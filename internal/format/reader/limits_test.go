package reader

import (
	"io"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

// filler is endless text without a line end.
type filler struct{}

func (filler) Read(into []byte) (int, error) {
	into[0] = 'x'
	for n := 1; n < len(into); n *= 2 {
		copy(into[n:], into[:n])
	}
	return len(into), nil
}

func TestOverlongLines(t *testing.T) {
	input := io.MultiReader(strings.NewReader("a,b\n\"c\nd\",\""), io.LimitReader(filler{}, maxRecord),
		strings.NewReader("\"\r\ne,f\n"+strings.Repeat(",", maxCells)+"\n"), filler{})
	want := []string{
		"1: ('a', 'b')",
		"2: 'error: the line is longer than 256 MiB'",
		"4: ('e', 'f')",
		"5: 'error: the line has over 1000000 cells'",
		"6: 'error: the line is longer than 256 MiB'",
		"6: 'error: cannot read input: there is no line end in 1024 MiB'",
	}
	s := Open(t.Context(), Input{Reader: input, Name: "input"}, Options{Format: Table})
	if diff := cmp.Diff(want, describe(rowsOf(t, s))); diff != "" {
		t.Error(diff)
	}
}
