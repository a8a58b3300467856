package parquet

import (
	"slices"

	"marceau/internal/stream"
)

// gather sets a column to the entries of a leaf that is not repeated.
func gather(into *stream.Column, spans []span) {
	kind := spans[0].values.Kind
	if slices.ContainsFunc(spans, func(s span) bool { return s.values.Kind != kind }) {
		gatherBoxed(into, spans)
		return
	}
	into.Reset(kind)
	for _, s := range spans {
		start := into.Len()
		switch kind {
		case stream.Floats:
			into.Floats = appendSpan(into.Floats, s.values.Floats, s)
		case stream.Strs:
			into.Strs = appendSpan(into.Strs, s.values.Strs, s)
		case stream.Values:
			into.Values = appendSpan(into.Values, s.values.Values, s)
		default:
			into.Ints = appendSpan(into.Ints, s.values.Ints, s)
		}
		if kind == stream.Values || s.definitions == nil || s.indexes == nil {
			continue
		}
		for i, index := range s.indexes[s.from:s.to] {
			if index < 0 {
				into.SetNull(start + i)
			}
		}
	}
	into.PadNulls()
	passDictionary(into, spans)
}

// passDictionary lets later stages group and join by the indexes, if they are all into one dictionary.
func passDictionary(into *stream.Column, spans []span) {
	if slices.ContainsFunc(spans, func(s span) bool { return s.indexes == nil || s.values != spans[0].values }) ||
		2*spans[0].values.Len() > into.Len() {
		return
	}
	into.Dictionary = spans[0].values
	for _, s := range spans {
		into.Codes = append(into.Codes, s.indexes[s.from:s.to]...)
	}
}

func gatherBoxed(into *stream.Column, spans []span) {
	into.Reset(stream.Values)
	for _, s := range spans {
		for entry := s.from; entry < s.to; entry++ {
			into.Values = append(into.Values, s.value(entry))
		}
	}
}

// appendSpan leaves a zero in each gap.
func appendSpan[T any](into, values []T, s span) []T {
	if s.indexes == nil {
		return append(into, values[s.from:s.to]...)
	}
	indexes, start := s.indexes[s.from:s.to], len(into)
	into = slices.Grow(into, len(indexes))[:start+len(indexes)]
	added := into[start:]
	var zero T
	for i, index := range indexes {
		if index < 0 {
			added[i] = zero
		} else {
			added[i] = values[index]
		}
	}
	return into
}
