package value

import (
	"hash/maphash"
	"math"
	"math/big"
	"math/bits"
	"math/rand/v2"
)

// Numbers hash to their value modulo this prime, so that equal numbers of different
// types hash alike. The scheme and its constants are CPython's.
const (
	hashBits    = 61
	HashModulus = 1<<hashBits - 1
)

var hashSeed = maphash.MakeSeed()

// Hash is a key's hash in a table.
func Hash(v any) int { return Nesting{}.Hash(v) }

// PublicHash is hash(v). It packs no tuple, since scripts take it modulo a number to share out rows.
func PublicHash(t *Thread, v any) int { return Nesting{thread: t, public: true}.Hash(v) }

// Hash is Hash, inside a walk.
func (n Nesting) Hash(v any) int {
	switch v := v.(type) {
	case string:
		return HashString(v)
	case int:
		return HashInt(v)
	case Tuple:
		return n.Deeper().HashItems(v)
	case bool:
		return BoolToInt(v)
	case float64:
		return hashFloat(v)
	case *big.Int:
		return HashInt(int(new(big.Int).Rem(v, big.NewInt(HashModulus)).Int64()))
	case Hashable:
		return v.Hash(n.Deeper())
	case Comparable:
		panic(errUnhashable(v))
	}
	return int(maphash.Comparable(hashSeed, v))
}

func errUnhashable(v any) *Exception { return TypeError.New("unhashable type: '%s'", TypeName(v)) }

// HashString is hash(s).
func HashString(s string) int {
	// Most keys are so short that calling the runtime's hash would cost more than running it.
	var first, last uint64
	switch size := len(s); {
	case size > 16:
		return int(maphash.String(hashSeed, s))
	case size >= 8:
		first, last = Word(s), Word(s[size-8:])
	case size >= 4:
		first, last = halfWord(s), halfWord(s[size-4:])
	case size > 0:
		first = uint64(s[0]) | uint64(s[size/2])<<8 | uint64(s[size-1])<<16
	}
	high, low := bits.Mul64(first^shortSeeds[0], last^shortSeeds[1])
	high, low = bits.Mul64(high^uint64(len(s))^goldenRatio, low^shortSeeds[0])
	return int(high ^ low)
}

var shortSeeds = [2]uint64{rand.Uint64(), rand.Uint64()}

func halfWord(s string) uint64 {
	_ = s[3]
	return uint64(s[0]) | uint64(s[1])<<8 | uint64(s[2])<<16 | uint64(s[3])<<24
}

// HashInt is hash(n).
func HashInt(n int) int {
	if uint(n) < HashModulus {
		return n
	}
	n %= HashModulus
	if n == -1 {
		return -2
	}
	return n
}

func hashFloat(f float64) int {
	const hashOfInfinity = 314159
	switch {
	case math.IsNaN(f):
		return 0
	case math.IsInf(f, 0):
		return int(math.Copysign(hashOfInfinity, f))
	}
	fraction, exponent := math.Frexp(math.Abs(f))
	mantissa := uint64(fraction * ExactFloatLimit)
	// Multiplying by a power of two, modulo 2**61-1, rotates 61 bits.
	shift := ModInts(exponent-53, hashBits)
	hash := int((mantissa<<shift | mantissa>>(hashBits-shift)) & HashModulus)
	if f < 0 {
		hash = -hash
	}
	return HashInt(hash)
}

// HashItems is the hash of a tuple of these items.
func (n Nesting) HashItems(items []any) int {
	if len(items) > 0 && n.memo.inUse() {
		// Unlike a comparison's key, this one has no second sequence.
		return n.memo.once(items, noItems[:], func() int { return n.hashItems(items) })
	}
	return n.hashItems(items)
}

var noItems [1]any

// MixHash makes one hash of two.
func MixHash(hash, item int) int {
	return int(bits.RotateLeft64((uint64(hash)^uint64(item))*goldenRatio, 29))
}

// goldenRatio spreads the bits of a hash, which for an integer is itself.
const goldenRatio = 0x9e3779b97f4a7c15
