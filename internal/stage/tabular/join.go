package tabular

import (
	"fmt"
	"slices"
	"strings"
	"sync/atomic"

	"marceau/internal/base/textual"
	"marceau/internal/eval/engine"
	"marceau/internal/pipeline/op"
	"marceau/internal/stream"
	"marceau/internal/stream/diag"
	"marceau/internal/stream/keys"
	"marceau/internal/stream/record"
	"marceau/internal/value"
)

// JoinOptions says how to join by name.
type JoinOptions struct {
	// On and To hold the names of the key's columns, with commas between: ours, and theirs.
	On, To op.Argument
	Other  *engine.Pipeline
	// KeepOurs and KeepTheirs pass on the rows that have no match.
	KeepOurs, KeepTheirs bool
}

type join struct {
	JoinOptions
	call   *op.Call
	key    []*op.Column
	theirs *joinSide
	loaded bool
	// ours is all the columns of the piped records.
	ours  record.Union
	plans record.Plans[joinPlan]
	// later is what later stages expect to read, or nil.
	later atomic.Pointer[stream.KeyTree]
	// judged is set for each of the key's columns once its type has been compared with theirs.
	judged []bool
	// ready is set once all have been, after which workers may probe.
	ready         atomic.Bool
	cells, sought []any
}

type joinPlan struct {
	key     []int
	columns *record.Columns
	shape   stream.Shape
}

// Join is the stage of join --on.
func Join(c *op.Call, options JoinOptions) (op.Stage, error) {
	j := &join{JoinOptions: options, call: c, key: columnsIn(options.On)}
	j.theirs, j.judged = newJoinSide(columnsIn(options.To), options.KeepTheirs), make([]bool, len(j.key))
	if len(j.key) != len(j.theirs.key) {
		return op.Stage{}, diag.At(options.To.Syntax, "--to must name as many columns as --on, which is %d",
			len(j.key))
	}
	for _, key := range j.key {
		c.Require(key)
	}
	c.DeriveColumns(j.outputColumns)
	stage := op.Stage{Push: EachRecord(c, j.push), End: j.end, Needs: j.needs}
	if j.KeepTheirs {
		stage.NewTaker = func() op.Taker { return &probe{join: j} }
	} else {
		stage.NewTransform = func() op.Transform { return &probe{join: j} }
	}
	return op.Gated(stage, j.ready.Load), nil
}

func (j *join) outputColumns(input *record.Columns) *record.Columns {
	if !j.loaded {
		return nil
	}
	return j.plan(input).columns
}

func (j *join) needs(later *stream.KeyTree) *stream.KeyTree {
	j.later.Store(later)
	needed := later.Clone()
	for _, column := range j.key {
		needed.AddColumn(column.Name)
	}
	return needed
}

func columnsIn(list op.Argument) (columns []*op.Column) {
	for name := range strings.SplitSeq(list.Value.(string), ",") {
		columns = append(columns, op.NewColumn(name, list.Syntax, nil))
	}
	return columns
}

func (j *join) load() error {
	if j.loaded {
		return nil
	}
	err := j.theirs.load(j.call, j.Other, j.later.Load())
	j.loaded = true
	return err
}

func (j *join) plan(columns *record.Columns) joinPlan {
	joined := record.Distinct(slices.Concat(columns.Keys(), j.theirs.rest.Names()))
	return joinPlan{positionsIn(columns, j.key), joined, shapeOf(joined)}
}

func (j *join) push(r Record) error {
	if err := j.load(); err != nil {
		return err
	}
	j.ours.Add(r.Columns)
	plan := j.plans.For(r.Columns, j.plan)
	j.sought = pick(j.sought[:0], r.Cells, plan.key)
	if err := j.judge(j.sought); err != nil {
		return err
	}
	match := j.theirs.firstMatch(j.sought)
	if match == keys.Absent && j.KeepOurs {
		return j.emit(r, plan, match)
	}
	for ; match != keys.Absent; match = j.theirs.index.Next(match) {
		j.theirs.noteMatch(match)
		if err := j.emit(r, plan, match); err != nil {
			return err
		}
	}
	return nil
}

func (j *join) emit(ours Record, plan joinPlan, theirs int) error {
	j.cells = j.theirs.appendRest(append(j.cells[:0], ours.Cells...), theirs)
	return j.call.EmitRow(ours.Row.With(plan.columns.NewRecord(j.cells)))
}

// judge compares the first value in each of our key's columns with all of theirs.
func (j *join) judge(key []any) error {
	for i, ours := range key {
		if j.judged[i] || ours == nil {
			continue
		}
		j.judged[i] = true
		if theirs := j.theirs.samples[i]; theirs.excludes(ours) {
			return errNeverMatches(j.key[i], ours, j.theirs.key[i], theirs.first)
		}
		j.ready.Store(!slices.Contains(j.judged, false))
	}
	return nil
}

func errNeverMatches(on *op.Column, ours any, to *op.Column, theirs any) error {
	asText := on
	if _, isText := ours.(string); isText {
		asText = to
	}
	return &diag.Error{
		Cause: fmt.Errorf("no row could match: %s holds %s here, such as %s, but %s holds %s there, such as %s",
			on.Heading(), value.TypeName(ours), value.Repr(ours), to.Heading(), value.TypeName(theirs),
			value.Repr(theirs)),
		Hint: "read both as text, with from --text " + textual.ShellQuote(asText.Heading()) +
			", or convert one with put",
	}
}

// end emits their rows that had no match, if they are wanted. Even an empty table gets their columns.
func (j *join) end() error {
	names := j.call.InputColumns()
	if !j.KeepTheirs && names == nil {
		return nil
	}
	if err := j.load(); err != nil || !j.KeepTheirs {
		return err
	}
	if names == nil {
		for _, key := range j.key {
			names = append(names, key.Name)
		}
	}
	if !j.ours.HasAny() {
		j.ours.Add(record.Distinct(names))
	}
	plan := j.plan(j.ours.Columns())
	ours := make([]any, len(j.ours.Names()))
	out := newEmitter(j.call, plan.columns, len(j.theirs.matched))
	for row, matched := range j.theirs.matched {
		if matched {
			continue
		}
		for i, position := range plan.key {
			ours[position] = j.theirs.cells[i].Value(row)
		}
		j.cells = j.theirs.appendRest(append(j.cells[:0], ours...), row)
		if err := out.emit(j.cells); err != nil {
			return err
		}
	}
	return out.flush()
}
