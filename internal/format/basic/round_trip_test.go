package basic_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"strconv"
	"strings"
	"testing"

	"marceau/internal/dev/e2e"
)

func TestMain(m *testing.M) { e2e.Main(m) }

// maker makes tables as the source of expressions.
type maker struct{ *rand.Rand }

// pieces are what text is made of: all that a writer must quote or a reader may be misled by.
var pieces = []string{"a", "Tea", " ", ",", ";", "|", "\t", `"`, `""`, `\`, `\"`, "'", "\n", "\r\n", "\r", "é", "日本",
	"😀", "#", "=", "1", "2.5", "NA", "{", "[", "\ufeff", "\x1a", "sep=", "```"}

// text has a letter that keeps it from being a number, which a table of text could not tell it from.
func (m maker) text() string {
	parts := []string{"x"}
	for range m.IntN(4) {
		parts = append(parts, pieces[m.IntN(len(pieces))])
	}
	m.Shuffle(len(parts), func(i, j int) { parts[i], parts[j] = parts[j], parts[i] })
	return strconv.QuoteToASCII(strings.Join(parts, ""))
}

func (m maker) day() string {
	return fmt.Sprint(1+m.IntN(9999), ", ", 1+m.IntN(12), ", ", 1+m.IntN(28))
}

// kinds gives a way to make the cells of each type that a format keeps.
func (m maker) kinds(isJSON bool) []func() string {
	common := []func() string{
		m.text,
		m.text,
		func() string { return strconv.Quote(fmt.Sprintf("0%d", m.IntN(9999))) },
		func() string { return fmt.Sprint(m.Int64()>>m.IntN(64) - 5) },
		func() string { return fmt.Sprintf("%d * 10**20 + 1", m.IntN(9)) },
		func() string { return fmt.Sprintf("%d / 1000", m.IntN(99999)) },
		func() string { return fmt.Sprintf("float('%g')", m.NormFloat64()*math.Pow10(m.IntN(60)-30)) },
		func() string { return fmt.Sprintf("Decimal('%d.%018d1')", 1+m.IntN(9999), m.IntN(1e18)) },
		func() string { return []string{"True", "False"}[m.IntN(2)] },
	}
	if isJSON {
		return append(common, func() string { return fmt.Sprintf("[%s, o(n=%d), '']", m.text(), m.IntN(9)) })
	}
	return append(common,
		func() string { return "date(" + m.day() + ")" },
		func() string {
			return fmt.Sprintf("datetime(%s, %d, 5, 0, %d)", m.day(), m.IntN(24), m.IntN(2)*m.IntN(1e6))
		})
}

func (m maker) table(isJSON bool) string {
	kinds := m.kinds(isJSON)
	rows := make([][]string, 1+m.IntN(6))
	for column := range 1 + m.IntN(4) {
		heading, cell := fmt.Sprintf("'c%d'", column), kinds[m.IntN(len(kinds))]
		if m.IntN(3) == 0 {
			heading += " + " + m.text()
		}
		for i := range rows {
			made := cell()
			if m.IntN(5) == 0 {
				made = "None"
			}
			rows[i] = append(rows[i], heading+": "+made)
		}
	}
	var records []string
	for _, row := range rows {
		records = append(records, "{"+strings.Join(row, ", ")+"}")
	}
	return "[" + strings.Join(records, ", ") + "]"
}

func TestFromGivesBackWhatToWrote(t *testing.T) {
	const tables = 200
	for i, target := range []string{"t.csv", "--delimiter ';' t.csv", "t.tsv.gz", "t.json", "--indent 1 t.json",
		"t.jsonl"} {
		t.Run(target, func(t *testing.T) {
			t.Parallel()
			m := maker{rand.New(rand.NewPCG(1, uint64(i)))}
			name := target[strings.LastIndexByte(target, ' ')+1:]
			script := "import datetime date\nimport datetime datetime\nimport decimal Decimal\n"
			for range tables {
				script += fmt.Sprintf(`rows = (%s)
(rows) | each | to %s
from %s >$ back
(None if repr(rows) == repr([r for r, in back]) else f'{rows}\n{list(back)}') | select (fault: fault)
`, m.table(strings.Contains(name, "json")), target, name)
			}
			box := e2e.New(t)
			if got := box.Run("", box.WriteFile("trip.marcel", script)); got != (e2e.Result{}) {
				t.Errorf("written, and then read:\n%.3000s\n%.3000s", got.Stdout, got.Stderr)
			}
		})
	}
}
