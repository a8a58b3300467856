package reducer

import (
	"marceau/internal/stream"
	"marceau/internal/value"
)

// folds is one reducer's state for every group.
type folds interface {
	addGroup()
	add(t *value.Thread, group int, v any)
	// addUnboxed folds rows for as long as it can without boxing or raising, and says where it got to.
	addUnboxed(rows batchRows) (reached int)
	result(t *value.Thread, group int) any
}

// unboxedResults is folds that can add most results to a column as they are.
type unboxedResults interface {
	appendResult(column *stream.Column, group int) bool
}

// batchRows is one field of some rows of a batch.
type batchRows struct {
	column   *stream.Column
	from, to int
	// groups has the group of each row, or is nil if all are in the first.
	groups []int32
}

func (r batchRows) group(row int) int {
	if r.groups == nil {
		return 0
	}
	return int(r.groups[row-r.from])
}

func (r batchRows) starting(row int) batchRows {
	if r.groups != nil {
		r.groups = r.groups[row-r.from:]
	}
	r.from = row
	return r
}

func (r batchRows) before(row int) batchRows {
	r.to = row
	return r
}

func newFolds(r Reducer) folds {
	switch sample := r().(type) {
	case *counter:
		return &counts{}
	case *moments:
		return &allMoments{empty: *sample}
	case *distinct:
		return &distincts{}
	case *collector:
		return &keepers{accumulators: accumulators{reducer: r}, takesText: true}
	case *ordered:
		return &keepers{accumulators: accumulators{reducer: r}}
	case *fold:
		if sample.shortCut != none {
			return &numbers{empty: *sample}
		}
	}
	return &accumulators{reducer: r}
}

// accumulators serves for any reducer.
type accumulators struct {
	reducer Reducer
	all     []Accumulator
}

func (a *accumulators) addGroup()                             { a.all = value.Append(a.all, a.reducer()) }
func (a *accumulators) add(t *value.Thread, group int, v any) { a.all[group].Add(t, v) }
func (a *accumulators) result(t *value.Thread, group int) any { return a.all[group].Result(t) }

func (a *accumulators) addUnboxed(rows batchRows) int {
	column := rows.column
	for i := rows.from; i < rows.to; i++ {
		accumulator, ok := a.all[rows.group(i)].(Unboxed)
		switch {
		case !ok:
			return i
		case column.IsNull(i):
		case column.Kind == stream.Ints && accumulator.AddInt(column.Ints[i]):
		case column.Kind == stream.Floats && accumulator.AddFloat(column.Floats[i]):
		default:
			return i
		}
	}
	return rows.to
}

type counts struct{ rows []int }

func (c *counts) addGroup()                             { c.rows = value.Append(c.rows, 0) }
func (c *counts) add(_ *value.Thread, group int, _ any) { c.rows[group]++ }
func (c *counts) result(_ *value.Thread, group int) any { return c.rows[group] }

func (c *counts) appendResult(column *stream.Column, group int) bool {
	column.AppendInt(c.rows[group])
	return true
}

func (c *counts) addUnboxed(rows batchRows) int {
	if rows.groups == nil {
		c.rows[0] += rows.to - rows.from
		return rows.to
	}
	for _, group := range rows.groups[:rows.to-rows.from] {
		c.rows[group]++
	}
	return rows.to
}
