package value

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"
)

// randomTexts have many lengths, and some have wide characters or stray bytes.
func randomTexts(visit func(random *rand.Rand, text string)) {
	random := rand.New(rand.NewPCG(1, 2))
	pieces := []string{"a", "b", "Z", " ", " ", "\t", "\x1f", "\x00", "@", "é", "ж", "\u00a0", "語", "\u2003",
		"\xc3", "\xa9", "\xc0\x80"}
	for range 20_000 {
		var text strings.Builder
		variety := 2 + random.IntN(len(pieces)-1)
		for range random.IntN(1 + random.IntN(150)) {
			text.WriteString(pieces[random.IntN(variety)])
		}
		visit(random, text.String())
	}
}

func TestSearchesByWordsAgreeWithPlainOnes(t *testing.T) {
	randomTexts(func(random *rand.Rand, text string) {
		start := random.IntN(len(text) + 1)
		part := text[start:min(start+random.IntN(40), len(text))] + []string{"", "b"}[random.IntN(2)]
		if got, want := Index(text, part), strings.Index(text, part); got != want {
			t.Fatalf("%q is in %q at %d, not %d", part, text, want, got)
		}
		limit := random.IntN(2)*random.IntN(20) - 1
		got, want := SplitFields(nil, text, limit), splitAtSpace(nil, text, limit, IsSpace)
		if !slices.Equal(got, want) {
			t.Fatalf("%q has the fields %q, not %q", text, want, got)
		}
		if got := string(AppendReplaced(nil, text, "a", "\x00", -1)); got != strings.ReplaceAll(text, "a", "\x00") {
			t.Fatalf("replacing in %q gave %q", text, got)
		}
	})
}

func TestCountingByWordsAgreesWithDecoding(t *testing.T) {
	randomTexts(func(random *rand.Rand, text string) {
		chars := strings.Split(text, "")
		if got := StrLen(text); got != utf8.RuneCountInString(text) {
			t.Fatalf("%q does not have %d characters", text, got)
		}
		step := []int{1, 2, -1, -3}[random.IntN(4)]
		picked := Positions(random.IntN(len(chars)+1), random.IntN(len(chars)+1), step, len(chars))
		if got, want := SliceStr(text, picked), strings.Join(SliceItems(chars, picked), ""); got != want {
			t.Fatalf("%v of %q is %q, not %q", picked, text, want, got)
		}
		for i, char := range chars {
			if utf8.ValidString(char) {
				chars[i] = strings.ToUpper(char)
			}
		}
		if got, want := Raised.Of(text), strings.Join(chars, ""); got != want {
			t.Fatalf("%q in upper case is %q, not %q", text, want, got)
		}
	})
}
