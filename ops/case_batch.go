package ops

import (
	"slices"

	"marceau/internal/pipeline/op"
	"marceau/internal/stream"
	"marceau/internal/value"
)

func (branches caseBranches) needs(later *stream.KeyTree) *stream.KeyTree {
	needed := &stream.KeyTree{}
	for _, branch := range branches {
		if branch.open == nil {
			return &stream.KeyTree{Whole: true}
		}
		needed.Add(branch.open.Needs(later))
		if branch.test != nil {
			op.AddReads(needed, branch.test)
		}
	}
	return needed
}

// caseTaker is the op.Taker of case. Workers divide a batch among the branches, and do the first stages of each.
// The rows then go in, in their order.
type caseTaker struct {
	call  *op.Call
	parts []casePart
	// places has where each row goes.
	places []casePlace
	// rest has the rows that no test has yet taken, and left their positions.
	rest stream.Batch
	left []int
}

// casePart is one branch's share of a batch.
type casePart struct {
	*caseBranch
	selector op.Transform
	// feeder is nil for a branch that was not open.
	feeder       op.Feeder
	made         stream.Made
	positions    []int
	picked, rows stream.Batch
	origins      stream.Origins
}

// casePlace is a part, and a position in it.
type casePlace struct{ part, row int }

// The parts of a row that no branch takes, and of one that must go to Push.
const droppedRow, failedRow = -1, -2

func newCaseTaker(c *op.Call, branches caseBranches) *caseTaker {
	t := &caseTaker{call: c, parts: make([]casePart, len(branches))}
	for i, branch := range branches {
		t.parts[i].caseBranch = branch
		if branch.test != nil {
			t.parts[i].selector = c.NewStep(op.Step{Kind: op.SelectStep, Function: branch.test})
		}
		if branch.open != nil {
			t.parts[i].feeder = branch.open.NewFeeder()
		}
	}
	return t
}

func (c *caseTaker) Prepare(t *value.Thread, b *stream.Batch) bool {
	c.places = c.places[:0]
	for range b.Len() {
		c.places = append(c.places, casePlace{part: droppedRow})
	}
	c.left = append(c.left[:0], stream.Positions(b.Len())...)
	for i := 0; i < len(c.parts) && len(c.left) > 0; i++ {
		if !c.choose(t, b, i) {
			return false
		}
		c.left = slices.DeleteFunc(c.left, func(position int) bool { return c.places[position].part != droppedRow })
		if p := &c.parts[i]; len(p.positions) > 0 && p.feeder != nil {
			p.picked.Pick(b, p.positions)
			p.rows.Share(b.Shape, p.picked.Columns...)
			p.origins.Pick(&p.rows, b, p.positions)
			p.feeder.Prepare(t, &p.rows)
		}
	}
	return true
}

// choose gives a part those of the rows left that pass its test.
func (c *caseTaker) choose(t *value.Thread, b *stream.Batch, part int) bool {
	p := &c.parts[part]
	p.made.From, p.made.Failed = p.made.From[:0], p.made.Failed[:0]
	if len(c.left) < b.Len() && p.selector != nil {
		c.rest.Pick(b, c.left)
		b = &c.rest
	}
	if p.selector == nil {
		p.made.OneEach(len(c.left))
	} else if !p.selector.Run(t, b, &p.made) {
		return false
	}
	p.positions = p.positions[:0]
	for row, i := range p.made.From {
		p.positions, c.places[c.left[i]] = append(p.positions, c.left[i]), casePlace{part, row}
	}
	for _, i := range p.made.Failed {
		c.places[c.left[i]].part = failedRow
	}
	return true
}

func (c *caseTaker) Take(_ *stream.Batch, from, to int) (taken int, err error) {
	changed := false
	defer c.call.Thread.InterpreterLock().BeforeChange(func() {
		changed = true
		for i := range c.parts {
			if feeder := c.parts[i].feeder; feeder != nil {
				feeder.Spoil()
			}
		}
	})()
	next := from
	for next < to && err == nil && !changed {
		place, count := c.places[next], 1
		for next+count < to && c.places[next+count].part == place.part {
			count++
		}
		if place.part == droppedRow {
			next += count
			continue
		} else if place.part == failedRow || c.parts[place.part].feeder == nil {
			break
		}
		p := &c.parts[place.part]
		var reached int
		reached, err = p.feeder.Feed(p.open, place.row, place.row+count)
		next += reached - place.row
	}
	return next - from, err
}
