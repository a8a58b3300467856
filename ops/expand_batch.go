package ops

import (
	"marceau/internal/pipeline/op"
	"marceau/internal/stream"
	"marceau/internal/value"
)

const (
	// mostMade bounds the rows that a Transform makes of one batch.
	mostMade = 1 << 16
	// longRange is the length from which a range is better cut into chunks of its own.
	longRange = 256
)

// expansion is the Transform of each, and of expand without a position.
type expansion struct {
	function *op.Evaluator
	// lists is set for expand, which treats a lone field in its own way.
	lists *listUse
	items []any
	out   stream.Batch
}

func (e *expansion) Run(t *value.Thread, in *stream.Batch, made *stream.Made) bool {
	if e.function != nil {
		if !e.function.Run(t, in) {
			return false
		}
		in = e.function.Out
	}
	if in.Names() != nil {
		return false
	}
	made.Out, e.items = &e.out, e.items[:0]
	e.out.Reset(stream.Shape{Single: true}, 1, stream.Strs)
	// Until expand has noted a list, one must go to Push.
	noted := e.lists == nil || e.lists.gaveItems.Load()
	for i := range in.Len() {
		before := len(made.From)
		count, isList, ok := e.open(in, i, mostMade-before)
		if ok && isList && count > 0 && !noted {
			noted, ok = true, false
			e.truncate(before)
		}
		if !ok {
			made.Failed = append(made.Failed, i)
			continue
		}
		for range count {
			made.From = append(made.From, i)
		}
	}
	if len(e.items) > 0 {
		e.out.Gather(e.items)
	}
	return true
}

// open adds the items of one row, unless it has more than there is room for, or is anything but a plain sequence.
func (e *expansion) open(in *stream.Batch, i, room int) (count int, isList, ok bool) {
	if e.function != nil && e.function.Until(i, i+1) == i {
		return 0, false, false
	}
	if column := &in.Columns[0]; in.Single && column.Kind == stream.StrLists {
		words, out := column.StrLists[i], &e.out.Columns[0]
		if len(words) > room || len(words) == 1 && e.lists != nil {
			return 0, true, false
		}
		out.Strs = append(out.Strs, words...)
		return len(words), true, true
	}
	v := in.Value(i)
	if fields, spread := stream.Of(v).Spread(); spread && len(fields) == 1 && e.lists != nil {
		return 0, false, false
	}
	before := len(e.items)
	_, isList = v.(*value.List)
	e.items, ok = appendItems(e.items, v, room)
	return len(e.items) - before, isList, ok
}

func (e *expansion) truncate(count int) {
	if len(e.items) > 0 {
		e.items = e.items[:count]
	} else {
		e.out.Columns[0].Strs = e.out.Columns[0].Strs[:count]
	}
}

// appendItems adds those of a tuple, a list or a short range, if there is room.
func appendItems(items []any, sequence any, room int) (_ []any, ok bool) {
	if more, ok := stream.Of(sequence).Spread(); ok && len(more) <= room {
		return append(items, more...), true
	}
	r, ok := sequence.(value.Range)
	if !ok || r.Count() > uint(min(room, longRange)) {
		return items, false
	}
	for i := range r.Len() {
		items = append(items, r.At(i))
	}
	return items, true
}

// fieldExpansion is the Transform of expand with a position.
type fieldExpansion struct {
	position int
	items    []any
	out      stream.Batch
}

func (e *fieldExpansion) Run(_ *value.Thread, in *stream.Batch, made *stream.Made) bool {
	if in.Shape != (stream.Shape{}) || e.position >= len(in.Columns) || in.Columns[e.position].Kind.IsScalar() {
		return false
	}
	e.out.Reset(in.Shape, len(in.Columns), stream.Strs)
	for i := range in.Len() {
		count, ok := e.open(&in.Columns[e.position], i, mostMade-len(made.From))
		if !ok {
			made.Failed = append(made.Failed, i)
		}
		for range count {
			made.From = append(made.From, i)
		}
	}
	for j := range in.Columns {
		if j != e.position {
			e.out.Columns[j].Pick(&in.Columns[j], made.From)
		}
	}
	made.Out = &e.out
	return true
}

func (e *fieldExpansion) open(column *stream.Column, i, room int) (count int, ok bool) {
	out := &e.out.Columns[e.position]
	if column.Kind == stream.StrLists && len(column.StrLists[i]) <= room {
		out.Strs = append(out.Strs, column.StrLists[i]...)
		return len(column.StrLists[i]), true
	}
	e.items, ok = appendItems(e.items[:0], column.Value(i), room)
	for _, item := range e.items {
		out.Append(item)
	}
	return len(e.items), ok
}
