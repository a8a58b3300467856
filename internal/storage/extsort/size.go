package extsort

import (
	"math/big"
	"unsafe"

	"marceau/internal/value"
)

// sizeEstimator estimates the memory that values take. It looks at a sample of a long container.
type sizeEstimator struct {
	// large says of each large part met whether it was met twice. It counts only once.
	large map[any]bool
	// shared is set once any has been.
	shared bool
	visits int
	// While probing, nothing is recorded, and found is set on meeting a shared part.
	probing, found bool
}

const (
	// A part is large from this many bytes of text or of places.
	largeSize  = 4 << 10
	sampleSize = 32
	// maxVisits bounds the work for one value, which may hold itself.
	maxVisits = 512

	numberSize  = 8
	stringSize  = 24 // A header, and the rounding up of the text.
	sliceSize   = 32
	entrySize   = 48
	objectSize  = 96
	unknownSize = 320 // Such as a File with its metadata.
)

func (g *sizeEstimator) measure(v any) int {
	g.visits = 0
	return g.size(v)
}

func (g *sizeEstimator) size(v any) int {
	switch v := v.(type) {
	case nil, bool:
		return 0
	case int, float64:
		return numberSize
	case string:
		return g.text(v)
	case value.Tuple:
		return g.items(v)
	case value.Bytes:
		return g.text(string(v))
	case *value.ByteArray:
		return g.text(unsafe.String(unsafe.SliceData(v.Data), len(v.Data)))
	case *big.Int:
		return sliceSize + v.BitLen()/8
	}
	if items, ok := value.AsItems(v); ok {
		return numberSize + g.items(items)
	}
	if d, ok := value.AsDict(v); ok {
		return tableSize(g, &d.Table)
	}
	switch v := v.(type) {
	case *value.Set:
		return tableSize(g, &v.Table)
	case value.PathLike:
		return unknownSize + len(v.FSPath())
	case interface{ Items() []any }:
		return objectSize + g.items(v.Items())
	}
	return objectSize
}

func (g *sizeEstimator) text(text string) int {
	if len(text) >= largeSize && g.counted(unsafe.StringData(text)) {
		return stringSize
	}
	return stringSize + len(text)
}

func (g *sizeEstimator) items(items []any) int {
	places := len(items) * value.ItemSize
	if places >= largeSize && g.counted(&items[0]) {
		return sliceSize
	}
	total, sampled := 0, 0
	for i, step := 0, 1+len(items)/sampleSize; i < len(items) && g.visits < maxVisits; i += step {
		g.visits++
		total, sampled = total+g.size(items[i]), sampled+1
	}
	return sliceSize + places + scaled(total, sampled, len(items))
}

func tableSize[V any](g *sizeEstimator, table *value.Table[V]) int {
	places := table.Len() * entrySize
	if places >= largeSize && g.counted(table) {
		return 0
	}
	total, sampled := 0, 0
	for key, item := range table.All() {
		g.visits++
		if sampled == sampleSize || g.visits > maxVisits {
			break
		}
		total, sampled = total+g.size(key), sampled+1
		if _, isSet := any(item).(struct{}); !isSet {
			total += g.size(item)
		}
	}
	return objectSize + places + scaled(total, sampled, table.Len())
}

// scaled gives the size of all the items from that of a sample.
func scaled(total, sampled, all int) int {
	const most = 1 << 40 // Estimates of estimates must not overflow.
	if sampled == all || sampled == 0 {
		return total
	}
	return int(min(float64(total)/float64(sampled)*float64(all), most))
}

// counted says whether a large part has been met before.
func (g *sizeEstimator) counted(part any) bool {
	twice, met := g.large[part]
	if g.probing {
		g.found = g.found || twice
		return twice
	}
	if g.large == nil {
		g.large = map[any]bool{}
	}
	g.large[part], g.shared = met, g.shared || met
	return met
}

// shares says whether a value that was measured has a large part in common with another.
func (g *sizeEstimator) shares(v any) bool {
	if !g.shared {
		return false
	}
	g.probing, g.found = true, false
	g.measure(v)
	g.probing = false
	return g.found
}
