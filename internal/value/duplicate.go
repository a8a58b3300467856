package value

import "slices"

// Duplicable is a pointer that can change, or that holds values which can, and
// that knows how to make a deep copy of itself.
type Duplicable interface{ Duplicate(c *Copier) any }

// Copier makes deep copies. What the originals share, the copies share, cycles
// included. A tuple that holds nothing to copy is its own copy.
type Copier struct {
	Thread *Thread
	// Other copies an object that is neither a builtin container nor Duplicable.
	Other func(object any) any
	// Visited counts the values met.
	Visited int

	twins map[any]any
	depth Nesting
}

// Copy gives a deep copy.
func (c *Copier) Copy(v any) any {
	c.Visited++
	if _, isObject := v.(Object); !isObject {
		return v
	}
	c.Thread.Poll()
	outer := c.depth
	c.depth = outer.Deeper()
	twin := c.copyObject(v)
	c.depth = outer
	return twin
}

// CopyAll gives copies in a new slice.
func (c *Copier) CopyAll(items []any) []any {
	twins := make([]any, len(items))
	for i, item := range items {
		twins[i] = c.Copy(item)
	}
	return twins
}

// Remember says what the copy of a pointer is. Whatever could hold itself calls
// it before copying its parts.
func (c *Copier) Remember(original, twin any) {
	if c.twins == nil {
		c.twins = map[any]any{}
	}
	c.twins[original] = twin
}

// Once gives the copy of a pointer, which duplicate makes if there is none yet.
func (c *Copier) Once(original any, duplicate func() any) any {
	if _, ok := c.twins[original]; !ok {
		// On a cycle an inner visit may finish first, and then its twin is the one.
		twin := duplicate()
		if _, ok := c.twins[original]; !ok {
			c.Remember(original, twin)
		}
	}
	return c.twins[original]
}

func (c *Copier) copyObject(original any) any {
	switch v := original.(type) {
	case Tuple:
		if twin, copied := c.copyTuple(v); copied {
			return twin
		}
	case *NamedTuple:
		if twin, copied := c.copyTuple(v.Tuple); copied {
			return c.Once(v, func() any { return v.Class.New(twin.(Tuple)...) })
		}
	case *Dict:
		// This is no method, because a subclass would inherit it and lose its type.
		return c.Once(v, func() any { return c.copyDict(v) })
	case Duplicable:
		return c.Once(v, func() any { return v.Duplicate(c) })
	default:
		return c.Other(v)
	}
	return original
}

// tupleIdentity stands for a tuple, which cannot be the key of a Go map.
type tupleIdentity struct {
	first  *any
	length int
}

func (c *Copier) copyTuple(items Tuple) (twin any, copied bool) {
	for i, item := range items {
		if itemTwin := c.Copy(item); !Identical(itemTwin, item) {
			return c.Once(tupleIdentity{&items[0], len(items)}, func() any {
				return slices.Concat(items[:i], Tuple{itemTwin}, c.CopyAll(items[i+1:]))
			}), true
		}
	}
	return nil, false
}

func (c *Copier) copyDict(d *Dict) *Dict {
	twin := &Dict{Record: d.Record}
	c.Remember(d, twin)
	twin.Reserve(d.Len())
	for key, item := range d.All() {
		twin.Set(c.Copy(key), c.Copy(item))
	}
	return twin
}

// Duplicate implements Duplicable.
func (l *List) Duplicate(c *Copier) any {
	twin := &List{}
	c.Remember(l, twin)
	twin.Items = c.CopyAll(l.Items)
	return twin
}

// Duplicate implements Duplicable.
func (s *Set) Duplicate(c *Copier) any {
	twin := &Set{Frozen: s.Frozen}
	c.Remember(s, twin)
	for item := range s.All() {
		twin.Add(c.Copy(item))
	}
	return twin
}

// Duplicate implements Duplicable.
func (v *DictView) Duplicate(c *Copier) any { return c.Copy(v.Dict).(*Dict).View(v.kind) }

// Duplicate implements Duplicable.
func (a *ByteArray) Duplicate(*Copier) any { return &ByteArray{slices.Clone(a.Data)} }

// Duplicate implements Duplicable.
func (s *Slice) Duplicate(c *Copier) any {
	return &Slice{c.Copy(s.Start), c.Copy(s.Stop), c.Copy(s.Step)}
}

// Duplicate implements Duplicable.
func (e *Exception) Duplicate(c *Copier) any {
	twin := *e
	twin.Args = c.CopyAll(e.Args)
	return &twin
}

// Duplicate implements Duplicable.
func (k *ComparisonKey) Duplicate(c *Copier) any {
	return &ComparisonKey{Item: c.Copy(k.Item), Function: c.Copy(k.Function)}
}
