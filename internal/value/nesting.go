package value

// MaxNesting limits how deep inside a value any walk over it goes.
const MaxNesting = 1000

// Nesting is the state of a walk over a value. A Go stack overflow is fatal, so
// whatever recurses over values carries one. The zero Nesting starts a walk that
// belongs to no job, as that of a dict's key does.
type Nesting struct {
	depth int
	// thread, if set, is that of the job whose interrupt ends the walk.
	thread *Thread
	// memo is set from memoDepth down.
	memo *walkMemo
	// public is set in the walk of PublicHash.
	public bool
}

// Walk starts a walk that ends when the thread is interrupted. It never gives way,
// since another job might change the value.
func (t *Thread) Walk() Nesting { return Nesting{thread: t} }

// Deeper steps inside a container.
func (n Nesting) Deeper() Nesting {
	n.depth++
	if n.depth >= memoDepth {
		return n.farInside()
	}
	n.checkInterrupt()
	return n
}

func (n Nesting) farInside() Nesting {
	if n.depth > MaxNesting+1 {
		panic(RecursionError.New("maximum recursion depth exceeded: the value is nested over %d deep", MaxNesting))
	}
	n.checkInterrupt()
	if n.memo == nil {
		n.memo = &walkMemo{}
	}
	n.memo.steps++
	return n
}

func (n Nesting) checkInterrupt() {
	if n.thread != nil && n.thread.control.alert.Load() != 0 {
		if err := n.thread.Interrupted(); err != nil {
			panic(err)
		}
	}
}

const (
	// memoDepth is deeper than everyday keys go, so that they need no memo.
	memoDepth = 4
	// memoSteps is how many containers a walk enters before it starts to remember them.
	memoSteps = 1 << 12
	// memoSize bounds what is remembered.
	memoSize = 1 << 16
)

// walkMemo remembers the sequences that a long walk has hashed, or found equal. A
// value that holds the same part twice at every level would otherwise take for
// ever, and not every walk can be interrupted.
type walkMemo struct {
	steps   int
	results map[walked]int
}

// walked identifies one sequence, or two of the same length.
type walked struct {
	x, y   *any
	length int
}

// once gives the result of some work on sequences, which is done only the first time.
func (m *walkMemo) once(x, y []any, work func() int) int {
	key := walked{&x[0], &y[0], len(x)}
	if result, ok := m.results[key]; ok {
		return result
	}
	result := work()
	if m.results == nil || len(m.results) == memoSize {
		m.results = map[walked]int{}
	}
	m.results[key] = result
	return result
}

func (m *walkMemo) inUse() bool { return m != nil && m.steps > memoSteps }
