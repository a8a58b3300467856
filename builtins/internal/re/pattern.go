package re

import (
	"maps"
	"sync/atomic"

	"marceau/internal/value"
)

var patternType = value.NewType("re.Pattern", nil)

// pattern is a re.Pattern. It is safe for concurrent use.
type pattern struct {
	source text
	flags  flags
	names  *value.Dict
	groups []group
	// given is the flags without those that the pattern sets or implies.
	given          flags
	program        *program
	latestTemplate atomic.Pointer[template]
}

type cacheKey struct {
	source text
	flags  flags
}

const maxCached = 512

// cache is replaced instead of changed, so that a row's look-up takes no lock.
var cache atomic.Pointer[map[cacheKey]*pattern]

func compile(source, flagsArg any) *pattern {
	given := flags(value.ToInt(flagsArg))
	if compiled, ok := source.(*pattern); ok {
		if given != 0 {
			panic(value.ValueError.New("cannot process flags argument with a compiled pattern"))
		}
		return compiled
	}
	x, ok := asText(source)
	if !ok {
		panic(value.TypeError.New("first argument must be string or compiled pattern"))
	}
	return compileText(x, given)
}

// recent spares the patterns of a hot function even being hashed.
var recent [64]atomic.Pointer[pattern]

func compileText(x text, given flags) *pattern {
	slot := &recent[0]
	if size := len(x.data); size > 0 {
		slot = &recent[(size+7*int(x.data[size/2])+31*int(x.data[size-1]))%len(recent)]
	}
	p := slot.Load()
	if p == nil || p.source != x || p.given != given {
		p = cached(x, given)
		slot.Store(p)
	}
	return p
}

func cached(x text, given flags) *pattern {
	key, known := cacheKey{x, given}, cache.Load()
	if known != nil {
		if p := (*known)[key]; p != nil {
			return p
		}
	}
	tree, parsed := parse(x, given)
	p := &pattern{source: x, flags: parsed.flags.settled(x.isBytes), names: parsed.names, groups: parsed.groups,
		given: given, program: newProgram(tree, len(parsed.groups), x.isBytes)}
	updated := map[cacheKey]*pattern{key: p}
	if known != nil && len(*known) < maxCached {
		maps.Copy(updated, *known)
	}
	cache.Store(&updated)
	return p
}

func purge() {
	cache.Store(nil)
	for i := range recent {
		recent[i].Store(nil)
	}
}

// Type implements value.Object.
func (p *pattern) Type() *value.Type { return patternType }

// Repr implements value.Representable.
func (p *pattern) Repr(printer *value.Printer) {
	printer.Text("re.compile(" + clippedRepr(p.source.like(p.source.data), 200))
	if shown := p.flags &^ unicodeClasses; shown != 0 {
		printer.Text(", " + shown.String())
	}
	printer.Text(")")
}

func clippedRepr(v any, most int) string {
	repr := value.Repr(v)
	return repr[:value.StrOffset(repr, most)]
}

// Equal implements value.Comparable.
func (p *pattern) Equal(other any, _ value.Nesting) bool {
	that, ok := other.(*pattern)
	return ok && p.source == that.source && p.flags == that.flags
}

// Hash implements value.Hashable.
func (p *pattern) Hash(value.Nesting) int {
	return value.MixHash(value.HashString(p.source.data), int(p.flags))
}
