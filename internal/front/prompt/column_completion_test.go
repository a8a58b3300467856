package prompt_test

import (
	"strings"
	"testing"

	"marceau/internal/dev/screen"
)

func TestColumnsComplete(t *testing.T) {
	box := sandbox(t)
	box.WriteFile("t.csv", "Sales;;\nborough;Unit Price;passengers\nBronx;2,5;1\n")
	box.WriteFile("e.json", `{"all": [{"id": 1}, {"id": 2, "weather": "wet"}]}`)
	s := open(t, box)
	for _, test := range []struct{ typed, want string }{
		{"from t.csv | select (bor¦", "from t.csv | select (borough¦"},
		{"from t.csv | sort (-unit¦)", "from t.csv | sort (-Unit_Price¦)"},
		{"from t.csv | (row['Un¦", "from t.csv | (row['Unit Price']¦"},
		{"from t.csv | head 3 | cols un¦", `from t.csv | head 3 | cols Unit\ Price ¦`},
		{"from t.csv | cols n=pas¦", "from t.csv | cols n=passengers ¦"},
		{"from t.csv | put twice=(2) | group twi¦", "from t.csv | put twice=(2) | group twice ¦"},
		{"from t.csv | by borough (| sort (pas¦", "from t.csv | by borough (| sort (passengers¦"},
		{"from t.csv | join --on bo¦", "from t.csv | join --on borough ¦"},
		{"from t.csv | (sorte¦", "from t.csv | (sorted¦"},
		{"read -ch t.csv | (r: r.pas¦", "read -ch t.csv | (r: r.passengers¦"},
		{"from --at all e.json | (wea¦", "from --at all e.json | (weather¦"},
		{"from t.csv | head 1; gen 1 | (boro¦", "from t.csv | head 1; gen 1 | (boro¦"},
		{"from /dev/tty | (boro¦", "from /dev/tty | (boro¦"},
	} {
		before, after, _ := strings.Cut(test.typed, "¦")
		s.Type(before, after, strings.Repeat(screen.Left, len(after)), screen.Tab, "¦")
		s.WaitRows("$ " + test.want)
		s.TypeUntilPrompt(screen.Ctrl('c'))
	}
}
