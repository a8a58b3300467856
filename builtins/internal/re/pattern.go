package re

import (
	"maps"
	"sync/atomic"

	"github.com/dlclark/regexp2/v2"

	"marceau/internal/value"
)

// mode is where a match may lie.
type mode int

const (
	anywhere mode = iota
	atStart
	entire
	// advancing follows an empty match, and will not give the same one again.
	advancing
	modeCount
)

// frames go around a pattern. \G is where the search starts.
var frames = [modeCount][2]string{atStart: {`\G`, ``}, entire: {`\G`, `\z`}, advancing: {``, `(?!\G)`}}

var patternType = value.NewType("re.Pattern", nil)

// pattern is a re.Pattern. It is safe for concurrent use.
type pattern struct {
	source text
	flags  flags
	names  *value.Dict
	groups []group
	// programs are compiled when first needed, for other subjects and for ASCII ones.
	programs [modeCount][2]atomic.Pointer[regexp2.Regexp]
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
	key, known := cacheKey{x, given}, cache.Load()
	if known != nil {
		if p := (*known)[key]; p != nil {
			return p
		}
	}
	_, tr := translate(x, given, true)
	p := &pattern{source: x, flags: tr.flags.settled(x.isBytes), names: tr.names, groups: tr.groups}
	updated := map[cacheKey]*pattern{key: p}
	if known != nil && len(*known) < maxCached {
		maps.Copy(updated, *known)
	}
	cache.Store(&updated)
	return p
}

func (p *pattern) program(m mode, forASCII bool) *regexp2.Regexp {
	slot := &p.programs[m][value.BoolToInt(forASCII)]
	if slot.Load() == nil {
		translated, _ := translate(p.source, p.flags, forASCII)
		slot.Store(compileProgram(frames[m][0]+"(?:"+translated+")"+frames[m][1], quickTime))
	}
	return slot.Load()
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
