package main

import (
	"fmt"
	"strings"
)

// scalingScripts are run with one million for N, and with ten.
var scalingScripts = []string{
	"gen N | select (x: x % 3 == 0) | (x: (x % 10, x)) | red . +",
	"read -c -s sales-N.csv | (*f: int(f[4])) | red +",
	"gen N | tail 3",
	"gen N | window -o 3 | tail -2 | squish | red +",
	"gen N | (x: x % 1000) | unique | red count",
	"gen N | (x: (x % 1000, x)) | join (| gen 1000 | (k: (k, -k)) |) | red count",
	"gen N | difference (| gen 1000 |) | intersect (| gen 2000 |) | union (| gen 5 |) | red count",
	"gen N | cast float | filter -d (| gen 1000 |) | case (x: x % 2) (| red + |) (| red max |)",
	"fork 2 (| gen (N // 2) |) | red count",
	"gen N | sort (x: -x) | head 3",
	"gen N >$ kept; kept <$ red +",
	"gen N | reverse | tail 1",
	"gen N | (x: x * 7919 % 1000003) | sort | tail 1",
}

// scaling shows how time and memory grow with the rows.
func (b *bench) scaling() {
	t := table{section: "Scaling", headings: []string{"Pipeline", "N = 1 million", "N = 10 million"}}
	for _, script := range scalingScripts {
		if !b.wants(t.section, script) {
			continue
		}
		cells := []string{"`" + script + "`"}
		for _, n := range []int{1_000_000, 10_000_000} {
			r, err := b.atSize(script, n)
			if err != nil {
				b.fail(script, err)
			}
			cells = append(cells, fmt.Sprintf("%s, %d MB", seconds(r.elapsed), r.memoryMB))
		}
		t.row(cells...)
	}
}

func (b *bench) atSize(script string, n int) (result, error) {
	if strings.Contains(script, "sales-N.csv") {
		if err := sales(fmt.Sprintf("sales-%d.csv", n), n)(b.dir); err != nil {
			return result{}, err
		}
	}
	return b.once(b.marceau, "-c", strings.ReplaceAll(script, "N", fmt.Sprint(n)))
}

// spilling sorts a file that is ten times the budget, beside GNU sort with the same one.
func (b *bench) spilling() {
	const budget = "32M"
	b.env = []string{"MARCEAU_SORT_MEMORY=" + budget + "iB"}
	defer func() { b.env = nil }()
	b.compare("Spilling", []workload{{
		"Sort 10M lines (337 MB) within 32 MiB", "read large.txt | sort", shuffled("large.txt", 10_000_000),
		[]peer{{"GNU sort", []string{"sort", "-S", budget, "large.txt"}}},
	}})
}
