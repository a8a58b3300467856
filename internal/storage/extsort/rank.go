package extsort

import (
	"encoding/binary"

	"marceau/internal/stream"
	"marceau/internal/types/datetime"
	"marceau/internal/value"
)

// Rank is roughly where a key stands, going by its first field. Of two keys on one scale, that with the greater
// position is the greater. Equal positions say nothing.
type Rank struct {
	scale    scale
	position float64
}

type scale int

const (
	noScale scale = iota
	numberScale
	textScale
	dateScale
	// inTuple is added to the scale of a key that is a tuple.
	inTuple
)

// isBeyond says whether a key of the rank is sure to come after one of another.
func (r Rank) isBeyond(other Rank, descending bool) bool {
	switch {
	case r.scale != other.scale || r.scale%inTuple == noScale:
		return false
	case descending:
		return r.position < other.position
	}
	return r.position > other.position
}

func rankOf(key any) Rank {
	if fields, ok := key.(value.Tuple); ok && len(fields) > 0 {
		first := rankOfField(fields[0])
		return Rank{first.scale + inTuple, first.position}
	}
	return rankOfField(key)
}

func rankOfField(v any) Rank {
	switch v := v.(type) {
	case int:
		return Rank{numberScale, float64(v)}
	case float64:
		return Rank{numberScale, v}
	case string:
		return rankOfText(v)
	case datetime.Date:
		return Rank{dateScale, float64(v.Ordinal)}
	}
	return Rank{}
}

func rankOfText(text string) Rank {
	var first [8]byte
	copy(first[:], text)
	return Rank{textScale, float64(binary.BigEndian.Uint64(first[:]))}
}

// AppendRanks appends the rank of each key in a column.
func AppendRanks(ranks []Rank, keys *stream.Column) []Rank {
	if keys.Kind == stream.Values {
		for _, key := range keys.Values {
			ranks = append(ranks, rankOf(key))
		}
		return ranks
	}
	column, nesting := keys, noScale
	if keys.Kind == stream.Tuples {
		column, nesting = &keys.Items[0], inTuple
	}
	for i := range column.Len() {
		var rank Rank
		switch {
		case column.IsNull(i):
		case column.Kind == stream.Ints:
			rank = Rank{numberScale, float64(column.Ints[i])}
		case column.Kind == stream.Floats:
			rank = Rank{numberScale, column.Floats[i]}
		case column.Kind == stream.Strs:
			rank = rankOfText(column.Strs[i])
		case column.Kind == stream.Values:
			rank = rankOfField(column.Values[i])
		}
		ranks = append(ranks, Rank{rank.scale + nesting, rank.position})
	}
	return ranks
}
