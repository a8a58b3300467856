package infer

import (
	"math/rand/v2"
	"regexp"
	"strings"
	"testing"
)

func randomCell(r *rand.Rand, pieces ...[]string) string {
	var cell strings.Builder
	for _, choices := range pieces {
		cell.WriteString(choices[r.IntN(len(choices))])
	}
	return cell.String()
}

func TestClockFollowsItsGrammar(t *testing.T) {
	grammar := regexp.MustCompile(`(?i)[ T:](\d\d?)(:\d\d(?::\d\d(?:[.,]\d+)?)?)(?: ?([ap])\.?m\.?)?` +
		`(?: ?(?:(?:UTC|GMT)?([+-]\d\d(?::?\d\d)?)|(UTC|GMT|Z)))?(?:$|[ ,])`)
	r := rand.New(rand.NewPCG(1, 2))
	for range 20000 {
		text := randomCell(r, []string{"", "1/2/2024", "3 May"}, []string{" ", "T", "t", ":", "-"},
			[]string{"9", "14", "123"}, []string{":05", ":05:07", ":5", ":05:07.25", ":05:07,2024", ":05:07:09"},
			[]string{"", "", " pm", "A.M.", " p", "am."}, []string{"", "", " ", "Z", " UTC", "gmt", " GMTZ"},
			[]string{"", "", "+01", "-0130", "+01:30", "+1", "-013"}, []string{"", "", " 2024", ", Monday", "x"})
		want := grammar.FindStringSubmatch(text)
		got, ok := findClock(text)
		if ok != (want != nil) {
			t.Fatalf("%q: found is %v", text, ok)
		}
		if !ok {
			continue
		}
		wanted := cellClock{hour: want[1], minutes: want[2], half: strings.ToLower(want[3]), zone: want[4]}
		wanted.before, wanted.after, _ = strings.Cut(text, want[0])
		if want[5] != "" {
			wanted.zone = "Z"
		}
		if got != wanted {
			t.Fatalf("%q: got %+v, want %+v", text, got, wanted)
		}
	}
}
