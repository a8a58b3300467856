package reducer

import (
	"iter"

	"marceau/internal/eval/engine"
	"marceau/internal/eval/kernel"
	"marceau/internal/stream"
	"marceau/internal/value"
)

// Groups folds rows, apart for each value of their key fields.
type Groups struct {
	reducers []Reducer // Nil for a key field.
	keys     []int     // The positions of the key fields.
	table    value.Table[*Group]
	only     *Group // The one group, if there is no key.
}

// Group is the state of one group.
type Group struct {
	key          value.Tuple
	accumulators []Accumulator // Nil for a key field.
}

// NewGroups takes a reducer for each field, with nil for a field of the key.
func NewGroups(reducers []Reducer) *Groups {
	g := &Groups{reducers: reducers}
	for i, r := range reducers {
		if r == nil {
			g.keys = append(g.keys, i)
		}
	}
	if g.keys == nil {
		g.only = g.newGroup(nil)
	}
	return g
}

func (g *Groups) newGroup(key value.Tuple) *Group {
	group := &Group{key, make([]Accumulator, len(g.reducers))}
	for i, r := range g.reducers {
		if r != nil {
			group.accumulators[i] = r()
		}
	}
	return group
}

// find gives the group of the row whose fields field gives.
func (g *Groups) find(field func(i int) any) *Group {
	if g.only != nil {
		return g.only
	}
	if len(g.keys) == 1 {
		key := field(g.keys[0])
		place, added := g.table.Insert(key)
		if added {
			*place = g.newGroup(value.Tuple{key})
		}
		return *place
	}
	key := make(value.Tuple, len(g.keys))
	for i, position := range g.keys {
		key[i] = field(position)
	}
	place, added := g.table.Insert(key)
	if added {
		*place = g.newGroup(key)
	}
	return *place
}

// Add folds a row into its group. It may raise.
func (g *Groups) Add(t *value.Thread, row stream.Row) *Group {
	fields, spread := row.Spread()
	if !spread {
		fields = []any{row.Value}
	}
	if len(fields) < len(g.reducers) {
		panic(value.ValueError.New("there are %d reducers, but the row has %d fields", len(g.reducers), len(fields)))
	}
	group := g.find(func(i int) any { return fields[i] })
	for i, accumulator := range group.accumulators {
		if accumulator != nil && i < len(fields) {
			accumulator.Add(t, fields[i])
		}
	}
	return group
}

// AddBatch folds rows of a batch, advancing next. If it raises, next is the row at fault.
func (g *Groups) AddBatch(t *value.Thread, b *stream.Batch, next *int, to int) {
	if g.only != nil && len(g.reducers) == 1 && g.addColumn(b, next, to) {
		return
	}
	if b.Class != nil || len(b.Columns) < len(g.reducers) ||
		b.Single && (b.Columns[0].Kind == stream.Values || b.Columns[0].Kind == stream.StrLists) {
		for ; *next < to; *next++ {
			g.Add(t, stream.Of(b.Value(*next)))
		}
		return
	}
	for ; *next < to; *next++ {
		group := g.only
		if group == nil {
			group = g.findUnboxed(b, *next)
		}
		for j, accumulator := range group.accumulators {
			if accumulator != nil && !addUnboxed(accumulator, &b.Columns[j], *next) {
				accumulator.Add(t, b.Columns[j].Value(*next))
			}
		}
	}
}

// AddByKernel folds as many rows of a batch as it can with the kernel of a lone
// function, and says how many. It never raises.
func (g *Groups) AddByKernel(t *value.Thread, b *stream.Batch, from, to int) (taken int) {
	if g.only == nil || len(g.reducers) != 1 || b.Class != nil {
		return 0
	}
	c := g.only.accumulators[0].(*caller)
	written, ok := c.f.(*engine.Function)
	if !ok {
		return 0
	}
	if c.kernel == nil {
		c.kernel = kernel.NewFold(written)
	}
	c.result, taken = c.kernel.Run(t, c.result, &b.Columns[0], from, to)
	written.NoteKernelCalls(taken)
	return taken
}

// addColumn is AddBatch for the commonest cases, a lone count or a fold of numbers.
// It says whether it got to the end.
func (g *Groups) addColumn(b *stream.Batch, next *int, to int) bool {
	switch accumulator := g.only.accumulators[0].(type) {
	case *counter:
		// A value might be an empty tuple, which has no field to count.
		if kind := b.Columns[0].Kind; !b.Single || kind != stream.Values && kind != stream.StrLists {
			accumulator.rows, *next = accumulator.rows+to-*next, to
		}
	case *fold:
		if b.Class == nil {
			*next += accumulator.addNumbers(&b.Columns[0], *next, to)
		}
	}
	return *next == to
}

func (g *Groups) findUnboxed(b *stream.Batch, row int) *Group {
	var found **Group
	switch column := &b.Columns[g.keys[0]]; {
	case len(g.keys) > 1:
		found = g.findCompound(b, row)
	case column.Kind == stream.Strs:
		found = g.table.FindString(column.Strs[row])
	case column.Kind == stream.Ints:
		found = g.table.FindInt(column.Ints[row])
	}
	if found != nil {
		return *found
	}
	return g.find(func(j int) any { return b.Columns[j].Value(row) })
}

func (g *Groups) findCompound(b *stream.Batch, row int) **Group {
	hash := len(g.keys)
	for _, j := range g.keys {
		hash = value.MixHash(hash, b.Columns[j].Hash(row))
	}
	return g.table.Search(hash, func(key any) bool {
		for i, field := range key.(value.Tuple) {
			if !b.Columns[g.keys[i]].Same(row, field) {
				return false
			}
		}
		return true
	})
}

func addUnboxed(accumulator Accumulator, column *stream.Column, row int) bool {
	switch accumulator := accumulator.(type) {
	case *counter:
		accumulator.rows++
		return true
	case *fold: // It is Unboxed too, but asking for an interface costs more than the fold.
		return accumulator.addNumbers(column, row, row+1) == 1
	case Unboxed:
		return column.Kind == stream.Ints && accumulator.AddInt(column.Ints[row]) ||
			column.Kind == stream.Floats && accumulator.AddFloat(column.Floats[row])
	}
	return false
}

// All ranges over the groups, in order of first appearance.
func (g *Groups) All() iter.Seq[*Group] {
	return func(yield func(*Group) bool) {
		if g.only != nil {
			yield(g.only)
		}
		for _, group := range g.table.All() {
			if !yield(group) {
				return
			}
		}
	}
}

// Row gives a group's keys and results, each in its own position.
func (g *Groups) Row(t *value.Thread, group *Group) value.Tuple {
	fields := make(value.Tuple, len(g.reducers))
	for i, position := range g.keys {
		fields[position] = group.key[i]
	}
	for i, accumulator := range group.accumulators {
		if accumulator != nil {
			fields[i] = accumulator.Result(t)
		}
	}
	return fields
}

// Results gives the group's results so far, without its keys.
func (group *Group) Results(t *value.Thread) []any {
	var results []any
	for _, accumulator := range group.accumulators {
		if accumulator != nil {
			results = append(results, accumulator.Result(t))
		}
	}
	return results
}
