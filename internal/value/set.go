package value

import "marceau/internal/syntax"

// Set is a set or a frozenset. It keeps insertion order.
type Set struct {
	Table[struct{}]
	Frozen bool
}

var setIteratorType = NewType("set_iterator", nil)

// SetOf makes a set.
func SetOf(items ...any) *Set {
	s := &Set{}
	for _, item := range items {
		s.Add(item)
	}
	return s
}

// Add adds an item, and says whether it is new.
func (s *Set) Add(item any) bool {
	_, added := s.Insert(item)
	return added
}

// Copy makes a shallow copy.
func (s *Set) Copy() *Set { return &Set{s.Clone(), s.Frozen} }

func (s *Set) items() []any {
	items := make([]any, 0, s.Len())
	for item := range s.All() {
		items = append(items, item)
	}
	return items
}

// Type implements Object.
func (s *Set) Type() *Type {
	if s.Frozen {
		return FrozenSetType
	}
	return SetType
}

// Contains implements Container.
func (s *Set) Contains(item any) bool { return s.Find(setKey(item)) != nil }

// setKey is what to seek for an item: as in Python, a set is sought as a frozenset.
func setKey(item any) any {
	if set, ok := item.(*Set); ok && !set.Frozen {
		return &Set{set.Table, true}
	}
	return item
}

// Iter implements Iterable.
func (s *Set) Iter(t *Thread) *Iterator {
	return s.iterator(t, setIteratorType, false, func(item any, _ struct{}) any { return item })
}

// Hash implements Hashable.
func (s *Set) Hash(depth Nesting) int {
	if !s.Frozen {
		panic(errUnhashable(s))
	}
	hash := s.Len()
	for i := range s.entries {
		if e := &s.entries[i]; e.live() && depth.public {
			hash += MixHash(1, depth.Hash(e.key))
		} else if e.live() {
			hash += MixHash(1, e.hash)
		}
	}
	return hash
}

func (s *Set) within(other *Set, depth Nesting) bool {
	for i := range s.entries {
		if e := &s.entries[i]; e.live() && other.find(e.key, e.hash, depth) == nil {
			return false
		}
	}
	return true
}

// Equal implements Comparable.
func (s *Set) Equal(other any, depth Nesting) bool {
	if view, ok := other.(*DictView); ok {
		return view.Equal(s, depth)
	}
	that, ok := other.(*Set)
	return ok && s.Len() == that.Len() && s.within(that, depth)
}

// Compare implements Ordered.
func (s *Set) Compare(op syntax.CompareOp, other any, depth Nesting) (result, ok bool) {
	that, ok := other.(*Set)
	switch {
	case !ok || !op.Holds(s.Len()-that.Len()):
		return false, ok
	case op == syntax.Less || op == syntax.LessEqual:
		return s.within(that, depth), true
	}
	return that.within(s, depth), true
}

// addThose adds the items of from that are, or are not, in other.
func (s *Set) addThose(from, other *Set, inOther bool) {
	for i := range from.entries {
		if e := &from.entries[i]; e.live() && (other.find(e.key, e.hash, Nesting{}) != nil) == inOther {
			s.InsertHashed(e.key, e.hash)
		}
	}
}

// Binary implements Operand.
func (s *Set) Binary(op syntax.BinaryOp, other any, reflected bool) (any, bool) {
	that, ok := other.(*Set)
	if !ok || reflected {
		return nil, false
	}
	result := &Set{Frozen: s.Frozen}
	switch op {
	case syntax.BitOr:
		result.Table = s.cloneWithRoom(min(that.Len(), fewKeys))
		result.addThose(that, s, false)
	case syntax.BitAnd:
		if that.Len() < s.Len() {
			s, that = that, s
		}
		result.addThose(s, that, true)
	case syntax.Sub:
		result.addThose(s, that, false)
	case syntax.BitXor:
		result.addThose(s, that, false)
		result.addThose(that, s, false)
	default:
		return nil, false
	}
	return result, true
}

// Repr implements Representable.
func (s *Set) Repr(p *Printer) {
	switch {
	case s.Len() == 0:
		p.Text(s.Type().Name + "()")
	case s.Frozen:
		p.Items("frozenset({", s.items(), "})")
	default:
		p.Items("{", s.items(), "}")
	}
}
