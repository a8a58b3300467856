package main

import (
	"bufio"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
)

// lines makes a file, unless it is there, from a seeded random source.
func lines(name, heading string, count int, line func(i int, random *rand.Rand) string) func(dir string) error {
	return func(dir string) error {
		file, err := os.OpenFile(filepath.Join(dir, name), os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
		if errors.Is(err, os.ErrExist) {
			return nil
		} else if err != nil {
			return err
		}
		random, buffered := rand.New(rand.NewPCG(1, 2)), bufio.NewWriter(file)
		_, _ = buffered.WriteString(heading) // Flush reports any failure.
		for i := range count {
			_, _ = buffered.WriteString(line(i, random) + "\n")
		}
		return errors.Join(buffered.Flush(), file.Close())
	}
}

func sales(name string, count int) func(dir string) error {
	return lines(name, "id,date,region,product,units,price\n", count, func(i int, r *rand.Rand) string {
		return fmt.Sprintf("%d,2024-%02d-%02d,region%02d,product%d,%d,%d.%02d",
			i, 1+r.IntN(12), 1+r.IntN(28), r.IntN(20), r.IntN(5000), r.IntN(500), r.IntN(100), r.IntN(100))
	})
}

var (
	accessLog = lines("access.log", "", 1_000_000, func(i int, r *rand.Rand) string {
		return fmt.Sprintf(`192.0.2.%d - - [05/Mar/2024:10:%02d:%02d +0000] "GET /page/%d HTTP/1.1" %d %d`,
			r.IntN(256), i/60%60, i%60, r.IntN(1+r.IntN(2000)), []int{200, 200, 200, 404, 500}[r.IntN(5)],
			r.IntN(90000))
	})
	events = lines("events.jsonl", "", 500_000, func(i int, r *rand.Rand) string {
		return fmt.Sprintf(
			`{"id": %d, "kind": "%s", "user": {"name": "user%d", "active": true}, "order": {"total": %d, "tags": ["a", "b"]}}`,
			i, []string{"buy", "view", "leave"}[r.IntN(3)], r.IntN(10000), r.IntN(1000))
	})
)

func shuffled(name string, count int) func(dir string) error {
	return lines(name, "", count, func(_ int, r *rand.Rand) string {
		return fmt.Sprintf("%x line of text %d", r.Uint64(), r.IntN(1000))
	})
}

// journal is in order of its times, but for the lines within each second.
var journal = lines("journal.log", "", 1_000_000, func(i int, r *rand.Rand) string {
	second := i / 20
	return fmt.Sprintf("2024-03-05 %02d:%02d:%02d.%03d INFO worker-%d request %d done",
		second/3600, second/60%60, second%60, r.IntN(1000), r.IntN(8), r.IntN(1_000_000))
})

func tree(dir string) error {
	for i := range 50_000 {
		folder := filepath.Join(dir, "tree", fmt.Sprint(i/5000), fmt.Sprint(i/100))
		if err := os.MkdirAll(folder, 0o700); err != nil {
			return err
		}
		if err := os.WriteFile(filepath.Join(folder, fmt.Sprint("file", i)), make([]byte, i%100), 0o600); err != nil {
			return err
		}
	}
	return nil
}

func shell(name, script string) peer { return peer{name, []string{"sh", "-c", script}} }

const unitsByRegion = " | (id, date, region, product, units, price: (region, int(units))) | red . + | write -f '{} {}'"

func dataWork() []workload {
	const sumByRegion = `NR > 1 { if (!($3 in sum)) order[n++] = $3; sum[$3] += $5 } END { for (i = 0; i < n; i++) print order[i], sum[order[i]] }`
	csvPeers := []peer{
		awk(`BEGIN { FS = "," } `+sumByRegion, "sales.csv"),
		{"Miller", []string{"mlr", "--icsv", "--onidx", "stats1", "-a", "sum", "-f", "units", "-g", "region",
			"sales.csv"}},
	}
	return []workload{
		{"CSV, 1M rows: sum by key", "read -c -s sales.csv" + unitsByRegion, sales("sales.csv", 1_000_000), csvPeers},
		{"The same, by heading", "read -ch sales.csv | (r: (r.region, int(r.units))) | red . + | write -f '{} {}'",
			sales("sales.csv", 1_000_000), csvPeers[:1]},
		{"Log, 1M lines: top five",
			`read access.log | (s: s.split()) | select (*f: f[8] == '404') | (*f: (f[6], 1)) | red . + |
			sort (page, n: (-n, page)) | head 5 | write -f '{1} {0}'`, accessLog, []peer{
				shell("gawk", `gawk '$9 == 404 { n[$7]++ } END { for (page in n) print n[page], page }' access.log | sort -k1,1nr -k2 | head -5`),
			}},
		{"JSON Lines, 500k: sum a nested field",
			"read --jsonl events.jsonl | select (e: e.kind == 'buy') | (e: e.order.total) | red +",
			events, []peer{
				{"jq", []string{"jq", "-n",
					`reduce (inputs | select(.kind == "buy") | .order.total) as $n (0; . + $n)`, "events.jsonl"}},
				pythons("import json",
					"print(sum(e['order']['total'] for e in map(json.loads, open('events.jsonl')) if e['kind'] == 'buy'))")[1],
			}},
		{"Sort 1M lines", "read shuffled.txt | sort", shuffled("shuffled.txt", 1_000_000),
			[]peer{{"GNU sort", []string{"sort", "shuffled.txt"}}}},
		{"Sort a log of 1M lines, nearly in order", "read journal.log | sort", journal,
			[]peer{{"GNU sort", []string{"sort", "journal.log"}}}},
		{"Sum the sizes of 50k files", "ls -fr tree | (f: f.size) | red +", tree, []peer{
			shell("find and gawk", `find tree -type f -printf '%s\n' | gawk '{ s += $1 } END { print s }'`),
		}},
	}
}
