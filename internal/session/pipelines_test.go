package session

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"marceau/internal/syntax"
)

var pipelineSeeds = flag.Int("pipelines", 12, "how many sets of random pipelines must agree with and without batches")

// pipelineMaker writes random pipelines over the files of writeTables.
type pipelineMaker struct{ *rand.Rand }

func (m pipelineMaker) pick(choices ...string) string { return choices[m.IntN(len(choices))] }

// writeTables makes files with the columns k, a small int, s, a word, and x, a number. Some seeds spoil a few lines.
func (m pipelineMaker) writeTables(t *testing.T, dir string) {
	var table, lines, text strings.Builder
	table.WriteString("k,s,x,note\n")
	flaws := []int{0, 2, 40}[m.IntN(3)]
	for range 3000 {
		k, x := fmt.Sprint(m.IntN(40)-5), fmt.Sprint(float64(m.IntN(9000))/70)
		s := strings.Repeat(m.pick("a", "b", "é", "ab", "word"), 1+m.IntN(5))
		note, cell := m.pick("plain", `"a, b"`, `"say ""no"""`, `""`, strings.Repeat("long", 20)), x
		if m.IntN(1000) < flaws {
			x, cell = m.pick("null", `"text"`, "[1]", "7"), m.pick("", "", "n/a", "7")
			note = m.pick(note, note+",extra", "\"two\nlines\"", `5" disk`)
		}
		fmt.Fprintf(&table, "%s,%s,%s,%s\n", k, s, cell, note)
		fmt.Fprintf(&lines, `{"k": %s, "s": "%s", "x": %s, "more": {"n": [1, 2]}}`+"\n", k, s, x)
		fmt.Fprintln(&text, strings.Join([]string{s, k, "the", s + k}[:m.IntN(5)], " "))
	}
	files := map[string]string{"t.csv": table.String(), "t.jsonl": lines.String(), "t.txt": text.String(),
		"e.jsonl": m.events(flaws)}
	for name, content := range files {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(content), 0o600); err != nil {
			t.Fatal(err)
		}
	}
}

// records gives rows with the attributes k, s and x.
func (m pipelineMaker) records() string {
	stages := m.pick("from t.csv", "from t.csv", "read --jsonl t.jsonl", "from t.jsonl",
		"from e.jsonl", "read --jsonl e.jsonl",
		"read -ch t.csv | (r: o(**r, y=1)) | put k=(int(k)) x=(len(x))",
		"read -ch t.csv | (r: o(k=int(r.k), s=r.s, x=float(r.x) if r.x else None))",
		"gen 2000 | (n: o(k=n * 7 % 41, s='w' * (n % 5), x=n / 3 if n % 11 else None))")
	for range m.IntN(3) {
		stages += " | " + m.pick("select (r: r.k % 3)", "select (r: r.x > 30)", "select (x > 30)", "head 1700",
			"head --drop 300", "tail 900", "unique", "unique (r: (r.k, r.s))", "unique (s)", "sort (r: r.x)",
			"sort -r (s, k)",
			"by k (| select (x > 9) | put y=(100 // k) | group k s x=(sum(x)) |)", "by s (| tail 2 |)",
			"by s (| name: select (s == name or k) | sort (k) | head 3 |)", "by k (| sort (-x, s) | head 2 |)",
			"by k (| select (k + weights[0]) | head 30 | (o(k=k, s=s, x=pos())) |)",
			"by k (| key: group s x=(max(x)) | put k=(key) |)",
			"case (k > 9) (| group k s x=(sum(x)) |) (x > 50) (| put x=(100 // k) | head 900 |) (| unique (k) |)",
			"case (r: r.k % 3) (| select (pos() % 500 or weights.reverse()) |) (| put k=(k + weights[0]) |)",
			"inner 5", "by s (| tail 40 |)", "by s (| sort (k) | head 50 |)",
			"(r: o(**r, y=r.k))", "(r: o({**r, 'x': r.k}))", "by s (| sort (x) |)",
			"by s x (| tail 1 |)", "by k s (| sort -r (x) | head 1 |)",
			"by s (| select (pos() % 7 if k == 3 else k) | group k=(count()) x=(first(x)) s=(min(s)) |)",

			"put d=(date(2025, 1, 1 + k % 9)) | select (d.day != 2 + weights[0]) | put s=(d.strftime('%a'))",
			"if (weights) (| put x=(k // (k - 3)) | head 2000 |)",
			"sort (r: (r.x, r.s)) | head 400", "reverse", "put x=(x * 2) y=(100 // k)", "cols x s k",
			"filter -c (r: r.k) (| gen 20 |)", "(r: o(x=r.x, s=r.s.upper(), k=r.k + weights[0]))",
			"join --keep --on k (| gen 60 | (n: o(k=n % 25, z=str(n))) |)", "group k s x=(sum(x))",
			"join --full --on k (| from t.csv | head 60 |)", "join --on s (| from e.jsonl | head 9 |)", "unique -c",
			"put d=(date(2025, 1, 1 + k % 9)) | sort (d) | group k s=(last(s)) x=(first(x)) d=(max(d))",
			"sort -r (k, s) | head 90")
	}
	return stages
}

// triples gives rows of an int, a str and a number, of which some are None or of other types.
func (m pipelineMaker) triples() string {
	stages := m.pick(m.records()+" | (r: (r.k, r.s, r.x))", m.records()+" | (k, s, x)",
		"read -ch t.csv | (r: (int(r.k), r.s, float(r.x)))", "read -cs t.csv | (k, s, x, _: (int(k), s, len(x)))",
		"gen 2500 | (n: (n % 37, str(n % 7), n * 0.1))", "gen 900 | (n: (n % 9, 'ab', 2 ** 62 + n))",
		"gen 1500 | (n: (odd[n % 97 % len(odd)], 'a' * (n % 19), odd[n % len(odd)]))",
		"read t.txt | (l: l.split()) | expand | (w: (len(w), w, 1))",
		"read t.txt | each (l: l.split()) | (w: (len(w), w, 0.1))",
		"gen 300 | (n: (n % 8, [str(n % i) for i in range(1, n % 6)], n)) | expand 1",
		"gen 200 | each (n: [(n % 5, 'e', i) for i in range(n % 7)])")
	for range m.IntN(4) {
		stages += " | " + m.pick("select (k, s, x: k != 3)", "(k, s, x: (100 // k, s, x))",
			"(k, s, x: (k, s + 'z', -x))",
			"(k, s, x: (k + weights[0], s, x))", "(k, s, x: (k, s, pos()))", "head 1200", "head --drop 50", "tail 700",
			"tail --drop 3", "unique", "unique -c", "unique (k, s, x: (k + weights[0], s))", "sort", "sort -r",
			"sort (k, s, x: (s, -k))", "sort -r (k, s, x: x) | head 300", "reverse", "red . . +", "red . max min",
			"red . . count", "filter -d -c (k, s, x: k) (| gen 9 |)", "write copy.txt",
			"write --csv copy.csv | head 800",
			"unique -c (k, s, x: k // 4)", "red . last first", "red . min max", "sort (k, s, x: (-k, s)) | head 40",
			"difference (| gen 900 | (n: (n % 37, str(n % 7), n % 300 * 0.1)) |)",
			"(k, s, x: k) | intersect (| gen 900 | (n: n % 30) |) (| gen 700 | (n: n % 25) |) | (k: (k, 'i', k))",
			"window -o 2 | (a, b: (a[0], b[1], b[2]))", "(k, s, x: x) | window -d 3 | (a, b, c: (1, str(b), a))",
			"(k, s, x: k) | window -o 3 | (a, b, c: (a, str(b), c))",
			"union (| read -ch t.csv | (r: (int(r.k), r.s, 1)) |)",
			"by (k, s, x: k % 4) (| red . . + |)", "by (k, s, x: s) (| red max min + |)", "if (weights) (| sort -r |)",
			"by (k, s, x: (k, s)) (| sort (k, s, x: x) | head 2 |)",
			"cast int str float", "union (| gen 3 | (n: (n, 'u', n)) |)",
			"join (| gen 50 | (n: (n % 30, n)) |) | (k, s, x, n: (n, s, x))",
			"join --pad (| read -ch t.csv | head 30 | (r: (int(r.k), r.s)) |) | (k, s, x, t: (k, t or s, x))",
			"join --keep (| gen 20 | (n: (n, 'j')) |) | (k, s, x, *t: (k, s + str(t), x))",
			// A change in place, now and then, to what earlier stages read.
			"select (k, s, x: pos() % 389 != 200 or not weights.reverse())")
	}
	return stages
}

func (m pipelineMaker) command() string {
	switch m.IntN(5) {
	case 0:
		return m.documents()
	case 1:
		return m.records() + m.pick("", " | red count", " | write --csv --headings", " | write --jsonl",
			" | write --json", " | to --csv", " | group k s x=(sum(x)) | pivot s x", " | cols x s k | pivot s k",
			" | group s x l=(list(k)) m=(median(k))", " | group k n=(count()) t=(sum(x)) m=(max(s))")
	}
	return m.triples() + m.pick("", "", " | red count", " | red + max +", " | red . count +", " | red . distinct mean",
		" | (k, s, x: (k % 3, (x, s))) | red . max", " | (k, s, x: ((s, k), x)) | red . min",
		" | (k, s, x: (k % 2, [s], {k})) | red . + \\|", " | write --csv", " | write --format '{}-{}-{:.1f}'",
		" | write --jsonl out\nread out", " | (k, s, x: s) | sort | unique", " | head 5", " | expand | unique",
		" | (k, s, x: (k, x)) | squish max", " | write all.txt | head 400 | red count\nread all.txt")
}

// runIn gives everything that a script prints, errors included, and its status.
func runIn(t *testing.T, dir, script, kernels string) string {
	t.Helper()
	for _, written := range []string{"out", "copy.txt", "copy.csv", "all.txt"} {
		_ = os.Remove(filepath.Join(dir, written)) // A failure says whether the file was there before.
	}
	var output strings.Builder
	s := New(Config{Stdin: strings.NewReader(""), Stdout: &output, Stderr: &output, Dir: dir,
		Environ: []string{kernelsVariable + "=" + kernels}})
	status := s.RunScript(t.Context(), &syntax.Source{Name: "test", Text: script})
	if err := s.Close(); err != nil || status == StatusSyntaxError || strings.Contains(output.String(), "a bug in") {
		t.Fatalf("%s\nstatus %d, %v:\n%.2000s", script, status, err, &output)
	}
	return fmt.Sprint(&output, "status ", status)
}

// Run it with -cpu 1,2,8 to vary the number of cores.
func TestPipelinesAgree(t *testing.T) {
	const preamble = "inner = (| n: least = (n - 3); select (k > least + weights[0]) | put x=(-x) |)\n" +
		"weights = ([0, 1, 5])\n" +
		"import datetime date\nimport decimal Decimal\n" +
		"odd = ((1, 2, 1.0, True, 2.5, None, 3, Decimal('2.5'), -0.0, 0, 2 ** 70, 2.0 ** 70))\n"
	for seed := range *pipelineSeeds {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			t.Parallel()
			m, dir := pipelineMaker{rand.New(rand.NewPCG(uint64(seed), 14))}, t.TempDir()
			m.writeTables(t, dir)
			for range 20 {
				command := m.command()
				want, got := runIn(t, dir, preamble+command, "off"), runIn(t, dir, preamble+command, "on")
				if got != want {
					t.Errorf("%s\n%s", command, firstDifference(want, got))
				}
			}
		})
	}
}
