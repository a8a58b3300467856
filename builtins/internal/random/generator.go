package random

import (
	"crypto/rand"
	"crypto/sha512"
	"encoding/binary"
	"math"
	"math/big"
	"math/bits"
	"slices"

	"marceau/internal/base/libm"
	"marceau/internal/value"
)

var generatorType = value.NewType("random.Random", nil)

// generator is a random.Random. It has a lock of its own, because the branches
// of a fork share a module.
type generator struct {
	mutex   value.ModuleMutex
	twister twister
	// spareGauss is the second number of the pair that gauss last made, if hasSpare.
	spareGauss float64
	hasSpare   bool
}

func newGenerator(seed any) *generator {
	g := new(generator)
	g.seed(seed)
	return g
}

// Type implements value.Object.
func (g *generator) Type() *value.Type { return generatorType }

func (g *generator) seed(v any) {
	n := new(big.Int).Abs(seedNumber(v))
	data := n.FillBytes(make([]byte, 4*max((n.BitLen()+31)/32, 1)))
	var key []uint32
	for word := range slices.Chunk(data, 4) {
		key = append(key, binary.BigEndian.Uint32(word))
	}
	slices.Reverse(key)
	g.mutex.Lock()
	defer g.mutex.Unlock()
	g.twister.seed(key)
	g.hasSpare = false
}

// Save implements primitive.State.
func (g *generator) Save() (restore func()) {
	if g.mutex.IsShared() {
		return nil
	}
	twister, spareGauss, hasSpare := g.twister, g.spareGauss, g.hasSpare
	return func() {
		g.mutex.Lock()
		defer g.mutex.Unlock()
		g.twister, g.spareGauss, g.hasSpare = twister, spareGauss, hasSpare
	}
}

func seedNumber(v any) *big.Int {
	switch v := v.(type) {
	case nil:
		return seedNumber(rand.Text())
	case float64:
		return new(big.Int).SetUint64(uint64(value.Hash(v)))
	case value.Bytes:
		return seedNumber(string(v))
	case string:
		digest := sha512.Sum512([]byte(v))
		return new(big.Int).SetBytes(append([]byte(v), digest[:]...))
	}
	n, ok := value.AsBig(v)
	if !ok {
		panic(value.TypeError.New("a seed must be None, an int, a float, a str or bytes, not %s", value.TypeName(v)))
	}
	return n
}

// smallBits gives a number of at most 63 random bits.
func (g *generator) smallBits(count int) int {
	g.mutex.Lock()
	defer g.mutex.Unlock()
	n := 0
	for done := 0; done < count; done += 32 {
		n |= int(g.twister.word()>>max(32-(count-done), 0)) << done
	}
	return n
}

func (g *generator) bigBits(count int) *big.Int {
	value.CheckIntBits(float64(count))
	var data []byte
	for ; count > 0; count -= 32 {
		data = binary.LittleEndian.AppendUint32(data, uint32(g.smallBits(min(count, 32))))
	}
	slices.Reverse(data)
	return new(big.Int).SetBytes(data)
}

// below picks from 0 to limit-1, for a positive limit.
func (g *generator) below(limit int) int {
	for {
		if n := g.smallBits(bits.Len(uint(limit))); n < limit {
			return n
		}
	}
}

// belowAny is below for an integer of any size.
func (g *generator) belowAny(limit any) any {
	huge, ok := limit.(*big.Int)
	if !ok {
		return g.below(value.ToInt(limit))
	}
	for {
		if n := g.bigBits(huge.BitLen()); n.Cmp(huge) < 0 {
			return value.FromBig(n)
		}
	}
}

func (g *generator) float() float64 {
	g.mutex.Lock()
	high := int(g.twister.word() >> 5)
	low := int(g.twister.word() >> 6)
	g.mutex.Unlock()
	return float64(high<<26|low) / value.ExactFloatLimit
}

// gauss is the Box-Muller transform.
func (g *generator) gauss() float64 {
	if spare, ok := g.swapSpare(0, false); ok {
		return spare
	}
	angle := g.float() * (2 * math.Pi)
	radius := math.Sqrt(-2 * libm.Log(1-g.float()))
	g.swapSpare(libm.Sin(angle)*radius, true)
	return libm.Cos(angle) * radius
}

func (g *generator) swapSpare(spare float64, has bool) (old float64, had bool) {
	g.mutex.Lock()
	defer g.mutex.Unlock()
	old, had = g.spareGauss, g.hasSpare
	g.spareGauss, g.hasSpare = spare, has
	return old, had
}

// normal is Kinderman and Monahan's ratio of uniform numbers.
func (g *generator) normal() float64 {
	scale := 4 * libm.Exp(-0.5) / math.Sqrt2
	for {
		u, v := g.float(), 1-g.float()
		if z := scale * (u - 0.5) / v; z*z/4 <= -libm.Log(v) {
			return z
		}
	}
}
