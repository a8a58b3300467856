package reducer

import (
	"slices"

	"marceau/internal/eval/engine"
	"marceau/internal/eval/kernel"
	"marceau/internal/stream"
	"marceau/internal/stream/keys"
	"marceau/internal/value"
)

// Groups folds rows, apart for each value of their key fields. Groups are numbered
// from 0 in order of first appearance. Each takes its rows in their order, so that
// a sum of floats is always the same.
type Groups struct {
	// folds has those of each field, or nil for a field of the key.
	folds     []folds
	keyFields []int
	table     keys.Table
	// keys has each group's key as it first came, by field.
	keys  []stream.Pile
	count int

	key     []any
	numbers []int32
}

// Failure is what was raised in folding the row at some position of a batch.
type Failure struct {
	Row int
	Err error
}

// NewGroups takes a reducer for each field, with nil for a field of the key.
// Without a key there is always one group.
func NewGroups(reducers []Reducer) *Groups {
	g := &Groups{folds: make([]folds, len(reducers)), keys: make([]stream.Pile, len(reducers))}
	for j, r := range reducers {
		if r == nil {
			g.keyFields = append(g.keyFields, j)
		} else {
			g.folds[j] = newFolds(r)
		}
	}
	if !g.HasKey() {
		g.addGroup()
	}
	return g
}

// Len is the number of groups.
func (g *Groups) Len() int { return g.count }

// HasKey says whether any field is one of the key.
func (g *Groups) HasKey() bool { return len(g.keyFields) > 0 }

func (g *Groups) addGroup() {
	g.count++
	for _, f := range g.folds {
		if f != nil {
			f.addGroup()
		}
	}
}

// Add folds a row into its group. It may raise.
func (g *Groups) Add(t *value.Thread, row stream.Row) (group int) {
	fields, spread := row.Spread()
	if !spread {
		fields = []any{row.Value}
	}
	checkWidth(fields, len(g.folds))
	if g.HasKey() {
		group = g.find(fields)
	}
	for j, f := range g.folds {
		if f != nil {
			f.add(t, group, fields[j])
		}
	}
	return group
}

func checkWidth(fields []any, reducers int) {
	if len(fields) < reducers {
		panic(value.ValueError.New("there are %d reducers, but the row has %d fields", reducers, len(fields)))
	}
}

func (g *Groups) find(fields []any) int {
	g.key = g.key[:0]
	for _, j := range g.keyFields {
		g.key = append(g.key, fields[j])
	}
	group, added := g.table.InsertRow(g.key...)
	if added {
		for _, j := range g.keyFields {
			g.keys[j].Append(fields[j])
		}
		g.addGroup()
	}
	return group
}

// SetKeys gets the keys of some fields ready for AddBatch. A worker may call it.
func (g *Groups) SetKeys(k *keys.Batch, columns []*stream.Column) {
	if !g.HasKey() {
		return
	}
	keyColumns := make([]*stream.Column, len(g.keyFields))
	for i, j := range g.keyFields {
		keyColumns[i] = columns[j]
	}
	k.Set(keyColumns...)
}

// AddBatch is Add for some rows of a column for each field, with reducers that have no
// effect. It stops short at a key that cannot be hashed. Failures are in order of row.
func (g *Groups) AddBatch(t *value.Thread, k *keys.Batch, columns []*stream.Column,
	from, to int) (taken int, failures []Failure) {
	rows := batchRows{from: from, to: to}
	if g.HasKey() {
		g.table.Thread = t
		g.numbers = g.table.Insert(k, from, to, g.numbers[:0])
		rows.groups, rows.to = g.numbers, from+len(g.numbers)
		g.addGroups(columns, from)
	}
	for j, f := range g.folds {
		if f == nil {
			continue
		}
		// As in Add, a row that has failed is kept from the later fields.
		rows.column = columns[j]
		rest, earlier := rows, failures
		for _, failure := range earlier {
			failures = foldRows(t, f, rest.before(failure.Row), failures)
			rest = rest.starting(failure.Row + 1)
		}
		failures = foldRows(t, f, rest, failures)
		if len(failures) > 1 {
			slices.SortFunc(failures, func(a, b Failure) int { return a.Row - b.Row })
		}
	}
	return rows.to - from, failures
}

func (g *Groups) addGroups(columns []*stream.Column, from int) {
	for i := 0; g.count < g.table.Len(); i++ {
		if int(g.numbers[i]) != g.count {
			continue
		}
		for _, j := range g.keyFields {
			g.keys[j].AppendFrom(columns[j], from+i)
		}
		g.addGroup()
	}
}

func foldRows(t *value.Thread, f folds, rows batchRows, failures []Failure) []Failure {
	if rows.from == rows.to { // There may not even be a group.
		return failures
	}
	reached := f.addUnboxed(rows)
	if reached == rows.to {
		return failures
	}
	return foldBoxed(t, f, rows.starting(reached), failures)
}

func foldBoxed(t *value.Thread, f folds, rows batchRows, failures []Failure) []Failure {
	for rows.from < rows.to {
		raised := t.Try(func() {
			for rows.from < rows.to {
				f.add(t, rows.group(rows.from), rows.column.Value(rows.from))
				rows = rows.starting(rows.from + 1)
				rows = rows.starting(f.addUnboxed(rows))
			}
		})
		if raised != nil {
			failures = append(failures, Failure{rows.from, raised})
			rows = rows.starting(rows.from + 1)
		}
	}
	return failures
}

// AddCount counts rows without their fields, if a lone count is all that there is to do.
func (g *Groups) AddCount(rows int) bool {
	counted, ok := g.folds[0].(*counts)
	if !ok || len(g.folds) > 1 {
		return false
	}
	counted.rows[0] += rows
	return true
}

// AddByKernel folds as many rows of a batch as it can with the kernel of a lone
// function, and says how many. It never raises.
func (g *Groups) AddByKernel(t *value.Thread, b *stream.Batch, from, to int) (taken int) {
	if g.HasKey() || len(g.folds) != 1 || b.Names() != nil || b.Columns[0].HasNulls() {
		return 0
	}
	c := g.folds[0].(*accumulators).all[0].(*caller)
	written, ok := c.f.(*engine.Function)
	if !ok || b.Columns[0].Kind == stream.Tuples || b.Columns[0].Kind == stream.Unread {
		return 0
	}
	if c.kernel == nil {
		c.kernel = kernel.NewFold(written)
	}
	c.result, taken = c.kernel.Run(t, c.result, &b.Columns[0], from, to)
	written.AddToReport(engine.KernelReport{Calls: taken})
	return taken
}

// Row gives a group's keys and results, each in its own position. It may raise.
func (g *Groups) Row(t *value.Thread, group int) value.Tuple {
	fields := make(value.Tuple, len(g.folds))
	for j, f := range g.folds {
		if f == nil {
			fields[j] = g.keys[j].Value(group)
		} else {
			fields[j] = f.result(t, group)
		}
	}
	return fields
}

// Batch gives the Row of each of some groups. It may raise.
func (g *Groups) Batch(t *value.Thread, groups []int) *stream.Batch {
	b := &stream.Batch{}
	b.Share(stream.Shape{}, make([]stream.Column, len(g.folds))...)
	for j, f := range g.folds {
		if f == nil {
			g.keys[j].PickInto(&b.Columns[j], groups)
			continue
		}
		unboxed, _ := f.(unboxedResults)
		b.Columns[j].Ints = make([]int, 0, len(groups)*value.BoolToInt(unboxed != nil))
		for _, group := range groups {
			t.Poll()
			if unboxed == nil || !unboxed.appendResult(&b.Columns[j], group) {
				b.Columns[j].Append(f.result(t, group))
			}
		}
	}
	return b
}

// Results gives a group's results so far, without its keys.
func (g *Groups) Results(t *value.Thread, group int) []any {
	var results []any
	for _, f := range g.folds {
		if f != nil {
			results = append(results, f.result(t, group))
		}
	}
	return results
}
