package reader

import (
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

// Blocks are cut from their ends and split all at once, where lines that trickle in are taken one by one.
func TestBlocksReadAsLinesDo(t *testing.T) {
	random := rand.New(rand.NewPCG(5, 6))
	pick := func(choices ...string) string { return choices[random.IntN(len(choices))] }
	for range 300 {
		lineEnd, width := pick("\n", "\r\n"), 1+random.IntN(4)
		var data strings.Builder
		data.WriteString(strings.Join([]string{"a", "b", "c", "d"}[:width], ",") + lineEnd)
		for range 30 {
			cells := make([]string, width)
			for i := range cells {
				cells[i] = pick("1", "b", "é¬¢", "-2.5", `"x, y"`, "some more text", `"#"`, "\t", `""`, "")
				if random.IntN(150) == 0 {
					cells[i] = pick(`"a""b"`, `5"`, `"open`, "\"two\nlines\"", "a,b", ` "a"`, `"a"b`, "\r")
				}
			}
			data.WriteString(strings.Join(cells, ",") + lineEnd)
		}
		options := Options{Format: Table, Separator: ",", Quotes: DoubledQuotes, Headings: UseHeadings, Skip: new(0)}
		whole := describe(readAll(t, data.String(), options, 0))
		// A table that may have comments is never split by blocks.
		options.Comment = "%"
		if diff := cmp.Diff(describe(readAll(t, data.String(), options, 1)), whole); diff != "" {
			t.Fatalf("%q:\n%s", data.String(), diff)
		}
	}
}
