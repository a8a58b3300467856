package wildcard

import (
	"strings"
	"testing"
)

func TestMatch(t *testing.T) {
	tests := []struct {
		pattern, name string
		want          bool
	}{
		{"caf?.txt", "caf\xe9.txt", true},
		{"caf\xe9*", "caf\xe8.txt", false},
		{"[\xe0-\xef]", "\xe9", true},
		{"*\xa9", "é", false},
		{strings.Repeat("*a", 50) + "b", strings.Repeat("a", 200), false},
		{Escape("a[1]*?"), "a[1]*?", true},
		{Escape("a[1]*?"), "a1xy", false},
	}
	for _, test := range tests {
		if got := Match(test.pattern, test.name); got != test.want {
			t.Errorf("Match(%q, %q) = %v", test.pattern, test.name, got)
		}
	}
}
