package extsort

import (
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"marceau/internal/stream"
	"marceau/internal/sys/process"
	"marceau/internal/value"
)

func TestSortAgreesWithComparing(t *testing.T) {
	t.Run("in memory", func(t *testing.T) { checkOrder(t, "") })
	// This makes more runs than are merged at once.
	t.Run("spilled", func(t *testing.T) { checkOrder(t, "3kB") })
}

func checkOrder(t *testing.T, budget string) {
	random := rand.New(rand.NewPCG(1, 2))
	pick := func(values ...any) any { return values[random.IntN(len(values))] }
	text := func() any {
		var text strings.Builder
		for range random.IntN(6) {
			text.WriteString(pick("a", "\x00", "é", "abcdef", "abcdefgh").(string))
		}
		return text.String()
	}
	number := func() any {
		return pick(random.IntN(9)-4, random.NormFloat64(), math.Copysign(0, -1), 2.0, math.Inf(-1))
	}
	makers := map[string]func() any{
		"ints":        func() any { return pick(random.IntN(50)-25, random.Int(), math.MinInt, true) },
		"numbers":     number,
		"inexact":     func() any { return pick(1<<60+random.IntN(3), float64(1<<60)) },
		"strings":     text,
		"tuples":      func() any { return value.Tuple{random.IntN(2), text(), nil, number()}[:random.IntN(5)] },
		"nested":      func() any { return value.Tuple{&value.List{Items: []any{random.IntN(3)}}, number()} },
		"long tuples": func() any { return append(slices.Repeat(value.Tuple{0}, 100), random.IntN(9)) },
	}
	thread := value.NewThread(t.Context(), nil, value.NewInterpreterLock(), &value.Control{})
	for _, name := range []string{"ints", "numbers", "inexact", "strings", "tuples", "nested", "long tuples"} {
		for _, order := range []Order{{}, {Keyed: true, Descending: true}, {Keyed: true, Limit: 40},
			{Descending: true, Limit: 1}} {
			rows, err := New(order,
				process.NewEnviron([]string{BudgetVariable + "=" + budget, "TMPDIR=" + t.TempDir()}))
			if err != nil {
				t.Fatal(err)
			}
			defer rows.Close()
			want := make([]stream.Row, blockLength*3/2)
			for i := range want {
				want[i] = stream.Row{Value: makers[name](), Origin: stream.Origin{File: &name, Line: i}}
				if err := rows.Add(thread, want[i], want[i].Value); err != nil {
					t.Fatal(err)
				}
			}
			slices.SortStableFunc(want, func(a, b stream.Row) int {
				return -value.BoolToInt(order.before(thread, a.Value, b.Value))
			})
			var got []stream.Row
			if err := rows.Sorted(thread, func(row stream.Row) error {
				got = append(got, row)
				return nil
			}); err != nil {
				t.Fatal(err)
			}
			if order.Limit > 0 {
				if budget == "" && len(got) > 2*order.Limit+pruneSlack {
					t.Errorf("%s, %+v: %d rows were kept", name, order, len(got))
				}
				got, want = got[:order.Limit], want[:order.Limit]
			}
			if !slices.EqualFunc(got, want, func(a, b stream.Row) bool { return a.Origin.Line == b.Origin.Line }) {
				t.Errorf("%s, %+v: the order differs", name, order)
			}
		}
	}
}
