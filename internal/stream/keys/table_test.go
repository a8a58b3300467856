package keys

import (
	"math"
	"math/big"
	"math/rand/v2"
	"strings"
	"testing"

	"marceau/internal/stream"
	"marceau/internal/value"
)

// The table must number keys as Python's dict does, however they are held, and after any Truncate.
func TestTableAgreesWithDict(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	number := func() any { return random.IntN(600) - 300<<(random.IntN(8)*random.IntN(9)) }
	text := func() any { return strings.Repeat("ab\x00"[random.IntN(3):], random.IntN(9)*random.IntN(30)) }
	odd := []any{nil, true, 1, 1.0, 0, math.Copysign(0, -1), 0.5, math.NaN(), 1 << 62, float64(1 << 62), math.MinInt,
		math.Exp2(70), new(big.Int).Lsh(big.NewInt(1), 70), "", value.Bytes("a"), value.Tuple{}, value.Tuple{1, "a"},
		value.Tuple{1.0, "a"}, value.Tuple{value.Tuple{1}, "a"}}
	makers := []func() any{number, text, func() any { return odd[random.IntN(len(odd))] }}

	var table Table
	var dict value.Table[int]
	var k Batch
	for range 400 {
		columns := make([]*stream.Column, 1+random.IntN(3))
		for j := range columns {
			columns[j] = &stream.Column{}
			for maker := makers[random.IntN(len(makers))]; columns[j].Len() < 300; {
				columns[j].Append(maker())
			}
			columns[j].AppendNull()
		}
		k.Set(columns...)
		for i, got := range table.Insert(&k, 0, columns[0].Len(), nil) {
			var key value.Tuple
			for _, column := range columns {
				key = append(key, column.Value(i))
			}
			want, added := dict.Insert(key)
			if added {
				*want = dict.Len() - 1
			}
			if alone := table.FindRow(key...); int(got) != *want || alone != *want {
				t.Fatalf("%s is number %d in a batch and %d alone, not %d", value.Repr(key), got, alone, *want)
			}
		}
		for range random.IntN(min(dict.Len(), 60)) {
			dict.Pop(true)
		}
		table.Truncate(dict.Len())
	}
}
