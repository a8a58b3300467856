package value

import (
	"sync"
	"unicode/utf8"
)

// ASCIISet is some ASCII characters, a bit for each.
type ASCIISet [2]uint64

func (s *ASCIISet) has(b byte) bool { return b < utf8.RuneSelf && s[b>>6&1]>>(b&63)&1 != 0 }

const longestUnpolled = 1 << 24

// ASCIISetOf gives the characters of a text, unless that is not ASCII, or is too long to go through without polling.
func ASCIISetOf(text string) (set ASCIISet, ok bool) {
	if len(text) > longestUnpolled {
		return set, false
	}
	var low, high uint64
	var seen byte
	for i := range len(text) {
		b := text[i]
		upper := uint64(b >> 6 & 1)
		low |= (1 - upper) << (b & 63)
		high |= upper << (b & 63)
		seen |= b
	}
	return ASCIISet{low, high}, seen < utf8.RuneSelf
}

// ASCIIMembers gives the items of a set, if all are ASCII characters.
func (s *Set) ASCIIMembers() (set ASCIISet, ok bool) {
	for item := range s.All() {
		char, _ := item.(string)
		if len(char) != 1 || char[0] >= utf8.RuneSelf {
			return set, false
		}
		set[char[0]>>6] |= 1 << (char[0] & 63)
	}
	return set, true
}

var asciiHashes = sync.OnceValue(func() (hashes *[utf8.RuneSelf]int) {
	hashes = new([utf8.RuneSelf]int)
	for i, char := range boxedASCII() {
		hashes[i] = Hash(char)
	}
	return hashes
})

// addChars puts the different characters of a text in an empty table, with no search and one allocation,
// and has each one's value filled in. It declines what ASCIISetOf does.
func addChars[V any](table *Table[V], text string, fill func(char byte, place *V)) bool {
	if len(text) > longestUnpolled || !IsASCII(text) {
		return false
	}
	var seen, distinct [utf8.RuneSelf + 1]byte
	count := 0
	for i := range len(text) {
		b := text[i] % utf8.RuneSelf
		distinct[count] = b
		count += int(1 - seen[b])
		seen[b] = 1
	}
	table.Reserve(count)
	boxes, hashes := boxedASCII(), asciiHashes()
	for _, b := range distinct[:count] {
		fill(b, table.InsertNew(boxes[b], hashes[b]))
	}
	return true
}

// CountChars gives a dict of how often each character of a text occurs, or nil if ASCIISetOf declines it.
func CountChars(text string) *Dict {
	var counts [utf8.RuneSelf]int
	for i := range min(len(text), longestUnpolled) {
		counts[text[i]%utf8.RuneSelf]++
	}
	d := &Dict{}
	if !addChars(&d.Table, text, func(char byte, place *any) { *place = counts[char] }) {
		return nil
	}
	return d
}
