package main

import (
	"cmp"
	"fmt"
	"math"
	"slices"
)

// standing is the time of a workload's fastest peer over marceau's.
type standing struct {
	section, name string
	ratio         float64
}

func (s standing) String() string { return fmt.Sprintf("%.2f× (%s)", s.ratio, s.name) }

// summary prints how marceau has fared so far, by section and in all.
func (b *bench) summary() {
	t := table{section: "Against the fastest peer", headings: []string{"Work", "Average", "Worst", "Best"}}
	sections := 0
	for rest := b.standings; len(rest) > 0; sections++ {
		count := 1
		for count < len(rest) && rest[count].section == rest[0].section {
			count++
		}
		t.row(summarise(rest[0].section, rest[:count])...)
		rest = rest[count:]
	}
	if sections > 1 {
		t.row(summarise("All", b.standings)...)
	}
}

// summarise takes the geometric mean, in which twice as fast and twice as slow cancel out.
func summarise(title string, standings []standing) []string {
	logs := 0.0
	for _, s := range standings {
		logs += math.Log(s.ratio)
	}
	byRatio := func(a, b standing) int { return cmp.Compare(a.ratio, b.ratio) }
	return []string{
		fmt.Sprintf("%s (%d)", title, len(standings)),
		fmt.Sprintf("%.2f×", math.Exp(logs/float64(len(standings)))),
		slices.MinFunc(standings, byRatio).String(),
		slices.MaxFunc(standings, byRatio).String(),
	}
}
