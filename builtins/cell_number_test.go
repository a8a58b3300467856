package builtins

import "testing"

func TestPlainFractionIsReadAsAnyAmountIs(t *testing.T) {
	for _, whole := range []string{"", "-", "0", "+7", "012", "-999", "1000", "0999"} {
		for _, fraction := range []string{"", "5", "25", "125", "000", "0625"} {
			for _, decimal := range []byte{0, '.', ','} {
				text := whole + "." + fraction
				got, ok := plainFraction(text, decimal)
				if !ok {
					continue
				}
				if want, _ := parseAmount(text, decimal); got != want {
					t.Errorf("%q with %q: got %v, want %v", text, decimal, got, want)
				}
			}
		}
	}
}
