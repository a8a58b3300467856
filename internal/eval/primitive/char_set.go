package primitive

import "marceau/internal/value"

// CharBits gives one half of a value.ASCIISet, of the characters of a Str or of the items of a Boxed set.
// It is a guard that there is one.
func CharBits(of Type, half int) *Primitive {
	if of == Str {
		return charBits(value.ASCIISetOf, half)
	}
	return charBits(func(v Value) (chars value.ASCIISet, ok bool) {
		if set, isSet := v.ref.(*value.Set); isSet {
			return set.ASCIIMembers()
		}
		return chars, false
	}, half)
}

func charBits[T any](charsOf func(T) (value.ASCIISet, bool), half int) *Primitive {
	return Of1(func(m *Machine, x T) int {
		chars, ok := charsOf(x)
		if !ok {
			m.Generalise(m.Site.Place)
		}
		return int(chars[half])
	})
}
