package value

import (
	"context"
	"errors"
	"math"
	"math/big"
	"testing"

	"marceau/internal/sys/memory"
)

// FuzzFormatSpec checks that no spec or template can do worse than raise a
// Python exception, and that a formatted value fills the width asked for.
func FuzzFormatSpec(f *testing.F) {
	for _, spec := range []string{
		"", "*^+#012,.3f", "é<5", "z.0%", "#010_x", "#.0g", ".1200e", "c", "=\xff", ",_", "٣d", "99999999999999999999",
		"999999999999", "0999999999999,", ".2147483647f", "(a)s", "*.*d", "0.real!r:>{1}", "a[0]", "{}}",
	} {
		f.Add(spec, int64(-1234567), 0.000123456, "té\xffxt")
	}
	// A small limit keeps the fuzzer from spending its time on huge widths.
	f.Setenv(memory.ValueVariable, "1MiB")
	thread := NewThread(context.Background(), nil, NewInterpreterLock(), &Control{})
	f.Fuzz(func(t *testing.T, spec string, n int64, x float64, s string) {
		huge := FromBig(new(big.Int).Lsh(big.NewInt(n), 70))
		for _, v := range []any{int(n), huge, n > 0, x, math.Inf(-1), s, Bytes(s), nil} {
			named := &Dict{}
			named.Set("a", v)
			for _, attempt := range []func(){
				func() { checkWidth(t, v, spec) },
				func() { PercentFormat("%"+spec, v) },
				func() { PercentFormat("%"+spec, Tuple{int(n), int(n), v}) },
				func() { PercentFormat("%"+spec, named) },
				func() { percentFormat("%"+spec, v, true) },
				func() { FormatFields(thread, "{"+spec+"}", []any{v, int(n)}, named) },
			} {
				if e, ok := errors.AsType[*Exception](thread.Try(attempt)); ok && e.Class == SystemError {
					t.Fatalf("%q of %s: %v", spec, Repr(v), e)
				}
			}
		}
	})
}

func checkWidth(t *testing.T, v any, spec string) {
	text := Format(v, spec)
	if width := ParseFormatSpec(spec, TypeName(v)).Width; len(text) < width {
		t.Errorf("format(%s, %q) is %q, narrower than %d", Repr(v), spec, text, width)
	}
}
