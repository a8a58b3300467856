package tabular_test

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"marceau/internal/dev/e2e"
)

func TestMain(m *testing.M) { e2e.Main(m) }

// The sources have the same table: as text, and as JSON in which a missing value may be a missing key.
var sources = []string{"from t.csv", "from t.jsonl", "from t.csv | (r: o(**r))"}

// Each of the steps leaves the columns id, k, n, x and s.
var steps = []string{
	"select (n > 2)", "select (x < 70 and n != 1)", "select (not s or s.startswith('a') or x * 2 > n)",
	"select (10 // n > 1)", "select (row['n'] is not None)", "select (s)", "select (k in ('k1', None))",
	"put n=(n * 2) x=(x + n)", "put x=(round(x / 3, 1))", "put s=(s.upper()) t=(s + '!')", "put k=(k)-(n)",
	"put t=(len(row))", "put t=((n, s))", "put t=([n])", "put t=(1)", "put x=(x if n else 1 / n)", "put n=(n > 3)",
	"put t=(pos())", "put t=(seen.append(id) if id % 500 == 0 else len(seen))",
	"put t=(o(a=n, b=o(c=s) if s else None)) | flatten", "put t=(round(x) + abs(n))", "cols s x n k id",
	"cols --rename N=n", "flatten", "head 2500", "unique (k, n, s)", "sort (x, id)",
	"join --on k (| from u.csv |)", "join --keep --on k,n (| from u.csv |)", "join --full --on k (| from u.csv |)",
	"join --keep --on s --to k (| from t.jsonl | head 30 | cols k x |)",
	"by k (| head 40 |)", "by k odd=(n % 2) (| sort -r (x, id) | head 3 |)", "by s (| sort (n) | head 2 |)",
	"by n (| sort (s, -x) | head 1 |)", "by k (| sort -r (x if id % 700 else s) | head 2 |)",
	"by (id % 400) (| put t=(pos()) |)", "by k (| key: sort ((x or 0) * len(str(key))) | head 2 |)",
}

var ends = []string{
	"to --jsonl", "(k, n + 1)", "(n, s)", "(o(a=x, b=s))", "describe", "unpivot id k | to --csv",
	"group k", "group k n c=(count(x)) t=(sum(x)) m=(mean(x)) d=(stdev(x)) e=(median(x)) p=(p90(n))",
	"group id lo=(min(s)) l=(list(n)) c=(count(n)) | sort (-id)", "group id r=(sum(x) / sum(n)) | select (r > 9)",
	"group b=(n > 2) l=([k]) a=(first(s)) z=(last(x)) d=(distinct(s)) t=(sum(n > 1)) hi=(max(n * x))",
	"put d=(date(2020, 1, n + 1)) | group k d a=(min(d)) b=(distinct(d))", "group id z=(max(date(2020, 1, n + 1)))",
	"group t=(sum(s))", "group k s c=(count()) | pivot s c", "cols id k x | pivot k x | head 300", "cols k n | unique",
}

func writeTables(box *e2e.Sandbox, random *rand.Rand) {
	var csv, json, other strings.Builder
	csv.WriteString("id,k,n,x,s\n")
	for id := range 3000 {
		texts := []string{fmt.Sprint("k", random.IntN(9)), fmt.Sprint(random.IntN(6)),
			fmt.Sprintf("%.2f", random.Float64()*100),
			[]string{"ant", "k1", "a rather long cell of text"}[random.IntN(3)]}
		fmt.Fprint(&csv, id)
		fmt.Fprintf(&json, `{"id": %d`, id)
		for i, text := range texts {
			spelt := text
			if i == 0 || i == 3 {
				spelt = `"` + text + `"`
			}
			chance := random.IntN(40)
			if chance < 3 {
				text, spelt = "", "null"
			}
			csv.WriteString("," + text)
			if chance > 0 {
				fmt.Fprintf(&json, `, "%c": %s`, "knxs"[i], spelt)
			}
		}
		csv.WriteString("\n")
		json.WriteString("}\n")
	}
	other.WriteString("k,n,w\n,1,none\n")
	for i := range 12 {
		fmt.Fprintf(&other, "k%d,%d,w%d\n", 2+random.IntN(9), random.IntN(3), i)
	}
	box.WriteFile("t.csv", csv.String())
	box.WriteFile("t.jsonl", json.String())
	box.WriteFile("u.csv", other.String())
}

func TestBatchesAgreeWithRows(t *testing.T) {
	for seed, step := range steps {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			t.Parallel()
			random := rand.New(rand.NewPCG(uint64(seed), 0))
			choose := func(among []string) string { return among[random.IntN(len(among))] }
			box := e2e.New(t)
			writeTables(box, random)
			script := "import datetime date\nseen = ([])\n"
			for _, source := range sources {
				script += strings.Join([]string{source, step, choose(steps), choose(ends)}, " | ") + "\n"
			}
			got := box.Run("", "-c", script)
			box.Env = append(box.Env, "MARCEAU_KERNELS=off")
			want := box.Run("", "-c", script)
			if difference := cmp.Diff(want, got); difference != "" || strings.Contains(got.Stderr, "SystemError") {
				t.Errorf("%s(-rows +batches):\n%.2000s\n%.1000s", script, difference, got.Stderr)
			}
		})
	}
}
