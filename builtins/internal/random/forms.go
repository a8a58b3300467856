package random

import (
	"math/bits"

	"marceau/internal/eval/primitive"
	"marceau/internal/value"
)

// fastForms gives those of the module's functions, by name.
func fastForms(g *generator) map[string]primitive.Forms {
	between := func(_ *primitive.Machine, start, stop int) (int, bool) {
		if start >= stop || stop-start < 0 {
			return 0, false
		}
		return start + g.below(stop-start), true
	}
	return map[string]primitive.Forms{
		"random": {primitive.Of0(func(*primitive.Machine) float64 { return g.float() })},
		"uniform": {primitive.Of2(func(_ *primitive.Machine, a, b float64) float64 {
			return scaled(g.float(), a, b-a)
		})},
		"gauss": {primitive.Of2(func(_ *primitive.Machine, mu, sigma float64) float64 {
			return scaled(g.gauss(), mu, sigma)
		})},
		"randrange": {
			primitive.Checked1(func(m *primitive.Machine, stop int) (int, bool) { return between(m, 0, stop) }),
			primitive.Checked2(between),
		},
		// One more than the greatest int is the least, which between declines.
		"randint": {primitive.Checked2(func(m *primitive.Machine, a, b int) (int, bool) { return between(m, a, b+1) })},
		"getrandbits": {primitive.Checked1(func(_ *primitive.Machine, count int) (int, bool) {
			if count < 0 || count >= bits.UintSize {
				return 0, false
			}
			return g.smallBits(count), true
		})},
		"choice": {primitive.Checked1(func(_ *primitive.Machine, from primitive.Value) (none primitive.Value, ok bool) {
			items, _ := value.AsItems(from.Object())
			if len(items) == 0 {
				return none, false
			}
			return primitive.ValueOf(items[g.below(len(items))]), true
		})},
	}
}
