package op

import (
	"marceau/internal/eval/engine"
	"marceau/internal/stream"
	"marceau/internal/value"
)

// Transform does the work of a stage that keeps nothing from row to row, to whole
// batches. Workers run it ahead on all cores, without the lock, so it only
// speculates: what it makes is sent on later, in order, or else thrown away.
type Transform interface {
	// Run fills in what Push would emit for the rows of a batch that is not empty.
	// If it says no, or raises, all of them go to Push.
	Run(t *value.Thread, in *stream.Batch, made *stream.Made) bool
}

// Taker is a stage's way to take batches in order, with part of the work done ahead.
type Taker interface {
	// Prepare runs as a Transform does, and keeps what it has worked out for Take.
	Prepare(t *value.Thread, b *stream.Batch) bool
	// Take is Stage.PushBatch, for rows of the batch that was last prepared.
	Take(b *stream.Batch, from, to int) (taken int, err error)
}

// Keeper describes a stage of whose rows only a few matter, and which emits nothing before End. Whoever feeds many
// runs of it may then pick those rows for them.
type Keeper struct {
	// Key is what they are sorted by. If it is nil, the last rows are kept.
	Key        value.Callable
	Descending bool
	// Count gives how many, or zero for all, once every stage has started.
	Count func() int
	// Push is Stage.Push for a row whose key is known.
	Push func(row stream.Row, key any) error
}

// PoolTaker is the Taker of a stage that has joined a pool.
type PoolTaker interface {
	// TakeFor is Take for rows from one position on, of which each has the number of its run.
	TakeFor(runs []int32, b *stream.Batch, from int) (taken int, err error)
}

// Feeder does the work of a branch's first stages on a batch, for a Taker that sends the rows there.
type Feeder interface {
	// Prepare runs as a Transform does.
	Prepare(t *value.Thread, b *stream.Batch)
	// Feed is Push for at least one of some rows of that batch, and says where it got to. The branch may be another
	// run of the same pipeline, if no value has changed between their starts.
	Feed(into Branch, from, to int) (reached int, err error)
	// FeedPool is Feed for rows that go to pooled runs, whose numbers it is given. It may take none.
	FeedPool(runs []int32, from int) (reached int, err error)
	// Spoil must be called if a value changes during Feed, which then ends.
	Spoil()
}

// PassesOn is the Needs of a stage that emits some of its rows without looking at them.
func PassesOn(later *stream.KeyTree) *stream.KeyTree { return later }

// AddReads adds what a function reads of the row that it is given, and gives the tree.
func AddReads(tree *stream.KeyTree, f value.Callable) *stream.KeyTree {
	switch f := f.(type) {
	case *engine.Function:
		addMembersRead(tree, f.Syntax())
	case *ByName:
		f.addReads(tree)
	default:
		tree.Whole = true
	}
	return tree
}

// Needs is the Stage.Needs of a map or a select.
func (s Step) Needs(later *stream.KeyTree) *stream.KeyTree {
	if s.Kind == SelectStep {
		return AddReads(later.Clone(), s.Function)
	}
	return AddReads(&stream.KeyTree{}, s.Function)
}

// Gated gives a stage whose workers do nothing until it is open.
func Gated(stage Stage, isOpen func() bool) Stage {
	if inner := stage.IsOpen; inner != nil {
		stage.IsOpen = func() bool { return isOpen() && inner() }
	} else {
		stage.IsOpen = isOpen
	}
	if newTransform := stage.NewTransform; newTransform != nil {
		stage.NewTransform = func() Transform { return gatedTransform{newTransform(), isOpen} }
	}
	if newTaker := stage.NewTaker; newTaker != nil {
		stage.NewTaker = func() Taker { return gatedTaker{newTaker(), isOpen} }
	}
	if adopt := stage.Adopt; adopt != nil {
		stage.Adopt = func(prepared Taker, b *stream.Batch, from, to int) (int, error) {
			if !isOpen() {
				return 0, nil
			}
			return adopt(prepared.(gatedTaker).Taker, b, from, to)
		}
	}
	return stage
}

type (
	gatedTransform struct {
		Transform
		isOpen func() bool
	}
	gatedTaker struct {
		Taker
		isOpen func() bool
	}
)

func (g gatedTransform) Run(t *value.Thread, in *stream.Batch, made *stream.Made) bool {
	return g.isOpen() && g.Transform.Run(t, in, made)
}

func (g gatedTaker) Prepare(t *value.Thread, b *stream.Batch) bool {
	return g.isOpen() && g.Taker.Prepare(t, b)
}

func (g gatedTaker) TakeFor(runs []int32, b *stream.Batch, from int) (int, error) {
	return g.Taker.(PoolTaker).TakeFor(runs, b, from)
}
