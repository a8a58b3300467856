package builtins

import (
	"reflect"

	"marceau/internal/collections"
	"marceau/internal/value"
)

func init() { register("copy", newCopyModule) }

func newCopyModule() *value.Module {
	return value.NewModule("copy",
		value.Pure("copy(x)", "A new container of the same items.", func(t *value.Thread, args []any) any { return shallowCopy(t, args[0]) }),
		value.Pure("deepcopy(x)", "A copy that shares no container with the original.", func(t *value.Thread, args []any) any {
			return (&deepCopier{t, map[any]any{}}).copy(args[0], 0)
		}),
	)
}

// shallowCopy relies on every changeable value having a copy method.
func shallowCopy(t *value.Thread, v any) any {
	if _, ok := v.(*value.Iterator); ok {
		panic(value.TypeError.New("cannot copy a '%s' object", value.TypeName(v)).WithHint("use itertools.tee, or make a list of it"))
	}
	if method := value.TypeOf(v).Method("copy"); method != nil {
		return value.Call(t, method, v)
	}
	return v
}

// deepCopier copies each container once, so sharing and cycles are kept.
type deepCopier struct {
	thread *value.Thread
	copies map[any]any
}

// tupleIdentity stands for a tuple, which cannot be the key of a Go map.
type tupleIdentity struct {
	first  *any
	length int
}

func (c *deepCopier) copy(v any, depth value.Nesting) any {
	c.thread.Poll()
	key := v
	if tuple, ok := v.(value.Tuple); ok && len(tuple) > 0 {
		key = tupleIdentity{&tuple[0], len(tuple)}
	} else if reflect.ValueOf(v).Kind() != reflect.Pointer {
		return v
	}
	if made, ok := c.copies[key]; ok {
		return made
	}
	switch v := v.(type) {
	case value.Tuple:
		c.copies[key] = value.Tuple(c.copyAll(v, depth))
	case *value.NamedTuple:
		c.copies[key] = v.Class.New(c.copyAll(v.Tuple, depth)...)
	default:
		c.copies[key] = shallowCopy(c.thread, v)
		c.deepen(c.copies[key], v, depth)
	}
	return c.copies[key]
}

// deepen replaces what a shallow copy holds with copies.
func (c *deepCopier) deepen(made, original any, depth value.Nesting) {
	switch made := made.(type) {
	case *value.List:
		made.Items = c.copyAll(made.Items, depth)
	case *collections.Deque:
		made.Reset(c.copyAll(made.Items(), depth))
	case *collections.ChainMap:
		made.Maps = c.copyAll(original.(*collections.ChainMap).Maps, depth)
	}
	if d, ok := value.AsDict(made); ok && made != original {
		for key, v := range d.All() {
			d.Set(key, c.copy(v, depth.Deeper()))
		}
	}
}

func (c *deepCopier) copyAll(items []any, depth value.Nesting) []any {
	copies := make([]any, len(items))
	for i, item := range items {
		copies[i] = c.copy(item, depth.Deeper())
	}
	return copies
}
