package primitive

import "marceau/internal/value"

// CharBits gives one half of a value.ASCIISet, of the characters of a Str or of the items of a Boxed set.
// It is a guard that there is one.
func CharBits(of Type, half int) *Primitive {
	if of == Str {
		return charBits(func(m *Machine, text string) (value.ASCIISet, bool) {
			m.spendOn(text)
			return value.ASCIISetOf(text)
		}, half)
	}
	return charBits(func(_ *Machine, v Value) (chars value.ASCIISet, ok bool) {
		if set, isSet := v.ref.(*value.Set); isSet {
			return set.ASCIIMembers()
		}
		return chars, false
	}, half)
}

func charBits[T any](charsOf func(*Machine, T) (value.ASCIISet, bool), half int) *Primitive {
	return Of1(func(m *Machine, x T) int {
		chars, ok := charsOf(m, x)
		if !ok {
			m.Generalise(m.Site.Place)
		}
		return int(chars[half])
	})
}
