package primitive

import (
	"errors"
	"math"

	"marceau/internal/eval/engine"
	"marceau/internal/syntax"
	"marceau/internal/value"
)

// Place is what type feedback is about: a node of the source, and one of the values or
// operations that it gives rise to.
type Place struct {
	Node syntax.Node
	Part int
}

// Site is an operation's position in the source, and among the calls that were inlined around it.
type Site struct {
	Place
	// Span is what the VM would blame for an exception.
	Span syntax.Span
	// Depth is how many calls the VM would have under way, beyond Machine.Base.
	Depth int
	// Consumer, inside a generator expression, is what draws on it.
	Consumer *Site
	// Scope gives the variables from outside that can be named here.
	Scope interface {
		Visible(own []*engine.Cell) []*engine.Cell
	}
}

// Observation is a piece of type feedback: a value had this type at a place or, if
// General is set, the specialised form of the place was not enough.
type Observation struct {
	Place
	Type    Type
	General bool
}

// CacheLine is the padding that keeps two cores' variables apart.
const CacheLine = 64

// Machine is the state that one instance of compiled code runs with. One goroutine uses it at a time.
type Machine struct {
	// Exact is set for code that has no guards, and never gives up.
	Exact bool
	// Stale says whether a variable that speculative code takes as fixed has been assigned.
	Stale func() bool
	// Base is the depth of calls at which the running function or procedure was entered.
	Base int
	// DepthLimit is the thread's.
	DepthLimit int
	// Site is the latest operation that could raise.
	Site *Site
	// Callers has the sites of the procedure calls under way that are inside generators, in exact code.
	Callers []*Site
	// Words is the stack of machine code's calls.
	Words []int
	// Observed is the type feedback that has yet to be collected.
	Observed []Observation

	thread        *value.Thread
	fuel          int // Iterations until the next poll.
	polls, probes int
	// wide is the result of an operation on ints, if no int can hold it.
	wide  any
	boxes value.Boxes
	texts texts
	// slots is room for a hash table that lasts for one primitive.
	slots []int
	arenas
	_ [CacheLine]byte
}

// Start readies the machine for a run on a thread.
func (m *Machine) Start(t *value.Thread) {
	m.thread, m.Base, m.Site = t, t.Depth(), nil
	m.DepthLimit, m.polls, m.probes = t.DepthLimit(), 0, 0
	m.Callers, m.Words = m.Callers[:0], m.Words[:0]
}

// Thread gives the thread, as deep in calls as the VM would have it at the current site.
func (m *Machine) Thread() *value.Thread {
	m.thread.SetDepth(m.Base + m.Site.Depth)
	return m.thread
}

// PollEvery is how many iterations of any loops pass between polls.
const PollEvery = 2048

// Spend counts iterations of a loop, and polls when it is time to.
func (m *Machine) Spend(iterations int) {
	m.fuel -= iterations
	if m.fuel < 0 {
		m.Poll()
	}
}

// Poll lets the thread be interrupted, or give way.
func (m *Machine) Poll() {
	m.fuel = PollEvery
	m.polls++
	m.thread.Poll()
	// Another job may have had the lock, and this loop may be waiting for what it assigned.
	if !m.Exact && m.Stale() {
		GiveUp()
	}
}

// Work is roughly how many iterations there have been since Start.
func (m *Machine) Work() int { return m.polls * PollEvery }

// ErrGaveUp ends speculative code whose guard has failed.
var ErrGaveUp = &value.Interrupt{Cause: errors.New("a guard of compiled code failed")}

// GiveUp abandons a run of speculative code.
func GiveUp() { panic(ErrGaveUp) }

// Generalise gives up, and asks for a version without the specialised form of a place.
func (m *Machine) Generalise(place Place) {
	m.Observed = append(m.Observed, Observation{Place: place, General: true})
	GiveUp()
}

// Box gives the ordinary form of a value.
func (m *Machine) Box(v Value) any {
	switch held := v.ref.(type) {
	case intMark:
		return m.boxes.Int(v.bits)
	case floatMark:
		return m.boxes.Float(math.Float64frombits(uint64(v.bits)))
	case *borrowedKey:
		return held.box(m)
	}
	return v.ref
}

// boxAny boxes a value of any of the Go types that a Type stands for. A sequence becomes a tuple.
func (m *Machine) boxAny(v any) any {
	switch v := v.(type) {
	case Value:
		return m.Box(v)
	case []int:
		return value.IntTuple(v)
	case []float64:
		return value.Tuple(value.ListOf(v).Items)
	case []string:
		return value.Tuple(value.BoxStrings(v))
	case []any:
		return append(value.Tuple{}, v...)
	}
	return v
}
