package keys

import (
	"slices"

	"marceau/internal/stream"
)

// unknown stands for a number that has yet to be looked up.
const unknown = Absent - 1

// setCoded encodes None and each value of a column's dictionary, in the place of each row.
func (k *Batch) setCoded(column *stream.Column) {
	k.Set(column.Dictionary)
	k.words = slices.Insert(k.words, 0, k.encode([]any{nil}))
	k.codes = column.Codes
	k.known = slices.Grow(k.known[:0], len(k.words))[:len(k.words)]
	for i := range k.known {
		k.known[i] = unknown
	}
}

// lookUp is how a table numbers some words of a batch.
type lookUp func(k *Batch, from, to int, numbers []int32) []int32

// lookUpCoded looks up each word once. It forgets them afterwards, since the table may change between calls.
func (k *Batch) lookUpCoded(from, to int, numbers []int32, look lookUp) []int32 {
	codes, known, start := k.codes[from:to], k.known, len(numbers)
	numbers = slices.Grow(numbers, len(codes))[:start+len(codes)]
	found := numbers[start:]
	for i, code := range codes {
		if known[code+1] == unknown {
			one := look(k, int(code+1), int(code+2), found[i:i])
			if len(one) == 0 {
				numbers = numbers[:start+i]
				break
			}
			known[code+1] = one[0]
		}
		found[i] = known[code+1]
	}
	if len(codes) < len(known) {
		for _, code := range codes {
			known[code+1] = unknown
		}
		return numbers
	}
	for i := range known {
		known[i] = unknown
	}
	return numbers
}
