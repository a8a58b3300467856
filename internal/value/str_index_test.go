package value

import (
	"math/rand/v2"
	"runtime"
	"slices"
	"strings"
	"testing"
)

func TestPositionsAgreeWithAListOfCharacters(t *testing.T) {
	r := rand.New(rand.NewPCG(3, 4))
	alphabets := [][]string{{"a", "b"}, {"a", "é", "語", "😀"}, {"a", "\xff", "\xe8"}, {"a", "é", "\xff"}}
	var cursor StrCursor
	for round := range 80 {
		alphabet := alphabets[round%len(alphabets)]
		chars := make([]string, 1+r.IntN(1500))
		for i := range chars {
			chars[i] = alphabet[r.IntN(len(alphabet))]
		}
		s := strings.Join(chars, "")
		if round%20 == 0 {
			runtime.GC() // Lets a new str take the address of an old one.
		}
		for range 200 {
			checkPositions(t, r, &cursor, s, chars)
		}
	}
}

func checkPositions(t *testing.T, r *rand.Rand, cursor *StrCursor, s string, chars []string) {
	i, j := r.IntN(2*len(chars))-len(chars), r.IntN(3*len(chars))-len(chars)
	position := (i + len(chars)) % len(chars)
	if StrLen(s) != len(chars) || cursor.Len(s) != len(chars) {
		t.Fatalf("the length of %q is wrong", s)
	}
	if want := chars[position]; StrAt(s, i) != want || cursor.At(s, i) != want {
		t.Fatalf("%q[%d] is wrong", s, i)
	}
	if StrPosition(s, StrOffset(s, position)) != position {
		t.Fatalf("position %d of %q is not found again", position, s)
	}
	want := strings.Join(SliceItems(chars, Positions(i, j, 1, len(chars))), "")
	if Substring(s, i, j) != want || cursor.Substring(s, i, j) != want {
		t.Fatalf("%q[%d:%d] is wrong", s, i, j)
	}
	stepped := Positions(i, j, []int{-7, -1, 2}[r.IntN(3)], len(chars))
	if SliceStr(s, stepped) != strings.Join(SliceItems(chars, stepped), "") {
		t.Fatalf("%q[%v] is wrong", s, stepped)
	}
	next := slices.Index(chars[position:], "a")
	if got := FindFrom(s, "a", i); got != position+next && next >= 0 || got != -1 && next < 0 {
		t.Fatalf("%q.find('a', %d) gives %d", s, i, got)
	}
}

func TestScannedStrGetsAnIndex(t *testing.T) {
	for _, char := range []string{"a", "é"} {
		s := strings.Repeat(char, 10000)
		counted := 0
		for position := indexedFrom; position < 10000; position++ {
			counted += BoolToInt(indexFor(s, position) == nil)
		}
		if counted > 3000 {
			t.Errorf("%d positions among %s were found by counting", counted, char)
		}
	}
}
