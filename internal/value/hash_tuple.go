package value

import "slices"

// A short tuple whose items have small hashes, as a point's or a state's ints do, has them all packed side by side
// in its own. So a grid's rows stay together in a table, and the hash of a key mostly tells what the key is.
// The hash of any other tuple is mixed, and is never a packed one.
const (
	longestPacked = 4
	// Of the bits above packedBits, two hold the length of a packed hash, and the next is set in a mixed one.
	packedBits = 60
	mixedMark  = 1 << (packedBits + 2)
)

var packedWidths = [...]uint8{1: packedBits, packedBits / 2, packedBits / 3, packedBits / 4}

// pack puts from one to longestPacked numbers side by side, if they fit.
func pack(numbers []int) (packed int, fit bool) {
	width := packedWidths[len(numbers)] & 63
	half := 1 << width >> 1
	packed, all := len(numbers)-1, 0
	for _, n := range numbers {
		packed = packed<<width | (n + half)
		all |= n + half
	}
	return packed, uint(all)>>width == 0
}

func isPackable(length int) bool { return uint(length-1) < longestPacked }

// hashOfHashes gives that of a tuple, from those of its items.
func hashOfHashes(items []int) int {
	if isPackable(len(items)) {
		if packed, fit := pack(items); fit {
			return packed
		}
	}
	return mixHashes(items) | mixedMark
}

func mixHashes(items []int) int {
	hash := len(items)
	for _, item := range items {
		hash = MixHash(hash, item)
	}
	return hash
}

// usualLength is how many hashes of items are kept on the stack.
const usualLength = 16

func (n Nesting) hashItems(items []any) int {
	hashes := make([]int, 0, usualLength)
	for _, item := range items {
		if small, ok := UnboxInt(item); ok {
			hashes = append(hashes, HashInt(small))
		} else if text, ok := item.(string); ok {
			hashes = append(hashes, HashString(text))
		} else {
			hashes = append(hashes, n.Hash(item))
		}
	}
	if n.public {
		return mixHashes(hashes)
	}
	return hashOfHashes(hashes)
}

// hashInts gives the hash of a tuple of ints. If that is telling, any other tuple that has it also hasAlias.
func hashInts(items []int) (hash int, telling bool) {
	sharesHash := func(n int) bool { return n == -1 || n == -2 }
	if isPackable(len(items)) && !slices.ContainsFunc(items, sharesHash) {
		if packed, fit := pack(items); fit {
			return packed, true
		}
	}
	hashes := make([]int, 0, usualLength)
	for _, n := range items {
		hashes = append(hashes, HashInt(n))
	}
	return hashOfHashes(hashes), false
}

// hasAlias says whether a key could be taken for another of its type, by a hash that should tell them apart.
// That -1 has the hash of -2 is so common that hashInts looks out for it instead.
func hasAlias(key any, hash int) bool {
	if n, isInt := UnboxInt(key); isInt {
		return n != hash
	}
	items, isTuple := key.(Tuple)
	if !isTuple || hash&mixedMark != 0 {
		return false
	}
	for _, item := range items {
		if n, isInt := UnboxInt(item); !isInt || n != HashInt(n) && n != -1 {
			return true
		}
	}
	return false
}

// asInts gives the items of a short tuple, if they are all ints.
func asInts(items []any, room *[longestPacked]int) (ints []int, ok bool) {
	if len(items) > longestPacked {
		return nil, false
	}
	for i, item := range items {
		room[i], ok = UnboxInt(item)
		if !ok {
			return nil, false
		}
	}
	return room[:len(items)], true
}
