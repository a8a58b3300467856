package value

// A short tuple whose items have small hashes, as a point's or a state's ints do, has them all packed side by side
// in its own. So a grid's rows stay together in a table, and the hash of a key mostly tells what the key is.
// The hash of any other tuple is mixed, and is never a packed one.
const (
	longestPacked = 4
	// Of the bits above packedBits, two hold the length of a packed hash, and the next is set in a mixed one.
	packedBits = 60
	mixedMark  = 1 << (packedBits + 2)
)

// tupleHash is that of a tuple, from the hashes of its items.
type tupleHash struct {
	packed, mixed int
	// width is the bits for each item, and spilt is not zero once one has not fitted.
	width, spilt uint
}

func newTupleHash(length int) tupleHash {
	if length == 0 || length > longestPacked {
		return tupleHash{mixed: length, spilt: 1, width: 1}
	}
	widths := [...]uint{1: packedBits, packedBits / 2, packedBits / 3, packedBits / 4}
	return tupleHash{packed: length - 1, mixed: length, width: widths[length]}
}

func (h *tupleHash) add(item int) {
	raised := item + 1<<((h.width-1)&63)
	h.packed = h.packed<<(h.width&63) | raised
	h.spilt |= uint(raised) >> (h.width & 63)
	h.mixed = MixHash(h.mixed, item)
}

func (h *tupleHash) sum() int {
	if h.spilt == 0 {
		return h.packed
	}
	return h.mixed | mixedMark
}

func (n Nesting) hashItems(items []any) int {
	hash := newTupleHash(len(items))
	for _, item := range items {
		if small, ok := UnboxInt(item); ok {
			hash.add(HashInt(small))
		} else if text, ok := item.(string); ok {
			hash.add(HashString(text))
		} else {
			hash.add(n.Hash(item))
		}
	}
	return hash.sum()
}

// hashInts gives the hash of a tuple of ints. If that is telling, any other tuple that has it also hasAlias.
func hashInts(items []int) (hash int, telling bool) {
	h := newTupleHash(len(items))
	telling = true
	for _, n := range items {
		item := HashInt(n)
		h.add(item)
		telling = telling && item == n && n != HashInt(-1)
	}
	return h.sum(), telling && h.spilt == 0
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
