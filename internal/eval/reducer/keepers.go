package reducer

import (
	"marceau/internal/stream"
	"marceau/internal/value"
)

// keepers is the folds of a reducer that keeps every value, and cannot fail for a number. Among many groups, values
// wait in one pile and are dealt out group by group, which spares several misses of the cache for each.
type keepers struct {
	accumulators
	takesText bool
	pile      stream.Pile
	groups    []int32
}

// cachedGroups is how many stay in the cache.
const cachedGroups = 2048

func (k *keepers) add(t *value.Thread, group int, v any) {
	k.deal(t)
	k.accumulators.add(t, group, v)
}

func (k *keepers) result(t *value.Thread, group int) any {
	k.deal(t)
	return k.accumulators.result(t, group)
}

func (k *keepers) addUnboxed(rows batchRows) int {
	kind := rows.column.Kind
	fits := kind == stream.Ints || kind == stream.Floats || kind == stream.Strs && k.takesText
	switch {
	case fits && len(k.all) > cachedGroups:
		k.pile.AppendRange(rows.column, rows.from, rows.to)
		for _, group := range rows.groups[:rows.to-rows.from] {
			k.groups = value.Append(k.groups, group)
		}
		return rows.to
	case k.groups != nil:
		return rows.from
	}
	return k.accumulators.addUnboxed(rows)
}

func (k *keepers) deal(t *value.Thread) {
	if k.groups == nil {
		return
	}
	groups, order := k.groups, byGroup(k.groups, len(k.all))
	var values stream.Column
	k.pile.PickInto(&values, order)
	k.pile, k.groups = stream.Pile{}, nil
	for i, position := range order {
		t.Poll()
		accumulator := k.all[groups[position]]
		unboxed, ok := accumulator.(Unboxed)
		ok = ok && !values.IsNull(i)
		switch {
		case ok && values.Kind == stream.Ints && unboxed.AddInt(values.Ints[i]):
		case ok && values.Kind == stream.Floats && unboxed.AddFloat(values.Floats[i]):
		default:
			accumulator.Add(t, values.Value(i))
		}
	}
}

// byGroup gives the positions of some rows, with those of each group together and in order if that is worth it.
func byGroup(groups []int32, count int) []int {
	if len(groups) < count {
		return stream.Positions(len(groups))
	}
	starts, order := make([]int, count+1), make([]int, len(groups))
	for _, group := range groups {
		starts[group+1]++
	}
	for group := range count {
		starts[group+1] += starts[group]
	}
	for position, group := range groups {
		order[starts[group]] = position
		starts[group]++
	}
	return order
}
