package tabular

import (
	"fmt"
	"slices"
	"strings"

	"marceau/internal/base/textual"
	"marceau/internal/eval/engine"
	"marceau/internal/pipeline/op"
	"marceau/internal/stream"
	"marceau/internal/stream/diag"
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
	keys   []*op.Column
	theirs *joinSide
	loaded bool
	// ours is all the columns of the piped records.
	ours  record.Union
	plans record.Plans[joinPlan]
	// judged is set for each of the key's columns once its type has been compared with theirs.
	judged []bool
	cells  []any
}

type joinPlan struct {
	key     []int
	columns *record.Columns
}

// Join is the stage of join --on.
func Join(c *op.Call, options JoinOptions) (op.Stage, error) {
	j := &join{JoinOptions: options, call: c, keys: columnsIn(options.On)}
	j.theirs, j.judged = newJoinSide(columnsIn(options.To)), make([]bool, len(j.keys))
	if len(j.keys) != len(j.theirs.keys) {
		return op.Stage{}, diag.At(options.To.Syntax, "--to must name as many columns as --on, which is %d",
			len(j.keys))
	}
	for _, key := range j.keys {
		c.Require(key)
	}
	c.MayAddColumns = true
	c.DeriveColumns(func(input *record.Columns) *record.Columns { return j.plan(input).columns })
	return op.Stage{Push: EachRecord(c, j.push), End: j.end}, nil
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
	j.loaded = true
	return j.theirs.load(j.call, j.Other)
}

func (j *join) plan(columns *record.Columns) joinPlan {
	j.ours.Add(columns)
	return joinPlan{positionsIn(columns, j.keys), record.Distinct(slices.Concat(columns.Keys(), j.theirs.rest.Names()))}
}

func (j *join) push(r Record) error {
	if err := j.load(); err != nil {
		return err
	}
	plan := j.plans.For(r.Columns, j.plan)
	key := pick(nil, r.Cells, plan.key)
	if err := j.judge(key); err != nil {
		return err
	}
	matches := j.theirs.find(key)
	if matches == nil && j.KeepOurs {
		matches = []int{noRow}
	}
	for _, match := range matches {
		j.cells = j.theirs.appendRest(append(j.cells[:0], r.Cells...), match)
		if err := j.call.EmitRow(r.Row.With(plan.columns.NewRecord(j.cells))); err != nil {
			return err
		}
	}
	return nil
}

// judge compares the first value in each of our key's columns with all of theirs.
func (j *join) judge(key []any) error {
	for i, ours := range key {
		if j.judged[i] || ours == nil {
			continue
		}
		j.judged[i] = true
		if theirs := j.theirs.samples[i]; theirs.excludes(ours) {
			return errNeverMatches(j.keys[i], ours, j.theirs.keys[i], theirs.first)
		}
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
		for _, key := range j.keys {
			names = append(names, key.Name)
		}
	}
	if !j.ours.HasAny() {
		j.ours.Add(record.Distinct(names))
	}
	plan := j.plan(j.ours.Columns())
	ours := make([]any, len(j.ours.Names()))
	for row := range j.theirs.unmatched() {
		for i, cell := range j.theirs.key(row) {
			ours[plan.key[i]] = cell
		}
		j.cells = j.theirs.appendRest(append(j.cells[:0], ours...), row)
		if err := j.call.EmitRow(stream.Of(plan.columns.NewRecord(j.cells))); err != nil {
			return err
		}
	}
	return nil
}
