package reducer

import (
	"marceau/internal/syntax"
	"marceau/internal/types/collections"
	"marceau/internal/value"
)

// extend does "result op v" in place, for a container that nothing else can reach,
// so that joining many takes linear time. It says no, having changed nothing, if it cannot.
func extend(op syntax.BinaryOp, result, v any) (extended any, ok bool) {
	if counter, ok := result.(*collections.Counter); ok {
		more, ok := v.(*collections.Counter)
		return counter, ok && extendCounter(op, counter, more)
	}
	if op == syntax.Add {
		return extendSequence(result, v)
	}
	if set, ok := result.(*value.Set); ok {
		more, ok := v.(*value.Set)
		if ok {
			for item := range more.All() {
				set.Add(item)
			}
		}
		return set, ok
	}
	dict, ok := value.AsDict(result)
	more, isPlain := v.(*value.Dict)
	if ok && !isPlain {
		more, ok = value.AsDict(v)
		ok = ok && value.TypeOf(result) == value.TypeOf(v)
	}
	if ok {
		dict.Merge(more)
	}
	return result, ok
}

func extendSequence(result, v any) (extended any, ok bool) {
	switch result := result.(type) {
	case *value.List:
		if more, ok := v.(*value.List); ok {
			value.CheckSize(len(result.Items)+len(more.Items), value.ItemSize)
			result.Items = append(result.Items, more.Items...)
			return result, true
		}
	case value.Tuple:
		if more, ok := value.AsTuple(v); ok {
			value.CheckSize(len(result)+len(more), value.ItemSize)
			return append(result, more...), true
		}
	}
	return nil, false
}

// extendCounter counts on the counter being the result of an operation, and so having only positive counts.
func extendCounter(op syntax.BinaryOp, counter, more *collections.Counter) bool {
	for key, theirs := range more.All() {
		if !isPlainNumber(theirs) || !isPlainNumber(counter.Item(nil, key)) {
			return false
		}
	}
	for key, theirs := range more.All() {
		count := counter.Item(nil, key)
		if op == syntax.Add {
			count = value.Binary(op, count, theirs)
		} else if value.Less(count, theirs) {
			count = theirs
		}
		if value.Less(0, count) {
			counter.Set(key, count)
		} else {
			counter.Delete(key)
		}
	}
	return true
}

func isPlainNumber(v any) bool {
	_, isInt := v.(int)
	_, isFloat := v.(float64)
	return isInt || isFloat
}
