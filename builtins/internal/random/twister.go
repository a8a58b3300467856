package random

// The parameters of MT19937, as Matsumoto and Nishimura published them.
const (
	stateWords = 624
	middleWord = 397
	twistMask  = 0x9908b0df
	upperBit   = 1 << 31
)

// twister is the Mersenne Twister that Python uses. math/rand has none, and
// only this generator gives a seeded script the numbers that it had in Python.
type twister struct {
	state [stateWords]uint32
	used  int
}

// seed is Matsumoto and Nishimura's seeding from an array of words (init_by_array), with their constants.
func (g *twister) seed(key []uint32) {
	s := &g.state
	s[0] = 19650218
	spread := func(i int) uint32 { return s[i-1] ^ s[i-1]>>30 }
	for i := 1; i < stateWords; i++ {
		s[i] = 1812433253*spread(i) + uint32(i)
	}
	i := 1
	put := func(word uint32) {
		s[i] = word
		i++
		if i == stateWords {
			s[0], i = word, 1
		}
	}
	for round := range max(stateWords, len(key)) {
		j := round % len(key)
		put((s[i] ^ spread(i)*1664525) + key[j] + uint32(j))
	}
	for range stateWords - 1 {
		put((s[i] ^ spread(i)*1566083941) - uint32(i))
	}
	s[0], g.used = upperBit, stateWords
}

func (g *twister) twist() {
	s := &g.state
	mixed := func(word, next, far uint32) uint32 {
		joined := word&upperBit | next&^upperBit
		return far ^ joined>>1 ^ joined&1*twistMask
	}
	const wraps, last = stateWords - middleWord, stateWords - 1
	for i := range wraps {
		s[i] = mixed(s[i], s[i+1], s[i+middleWord])
	}
	for i := wraps; i < last; i++ {
		s[i] = mixed(s[i], s[i+1], s[i-wraps])
	}
	s[last] = mixed(s[last], s[0], s[middleWord-1])
	g.used = 0
}

func (g *twister) word() uint32 {
	if g.used == stateWords {
		g.twist()
	}
	y := g.state[g.used]
	g.used++
	y ^= y >> 11
	y ^= y << 7 & 0x9d2c5680
	y ^= y << 15 & 0xefc60000
	return y ^ y>>18
}
