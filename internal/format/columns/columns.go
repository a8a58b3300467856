// Package columns reads the tables that programs such as df, ps and docker align with spaces.
package columns

import (
	"fmt"
	"slices"
	"strings"

	"marceau/internal/format"
)

// sampleSize is how many lines settle the headings, unless a pipe falls silent first.
const sampleSize = 1000

func init() {
	format.Register(&format.Format{
		Name: "columns",
		Reading: &format.Reading{Read: read,
			Help: "Read a program's aligned output. The last column takes the rest of the line."},
	})
}

func read(in format.Input) error {
	lines := format.NewLines(in)
	var sample []line
	for len(sample) <= sampleSize && (len(sample) < 2 || lines.HasArrived()) && lines.Next() {
		if l := split(lines.Number, lines.Text); !l.isRule() {
			sample = append(sample, l)
		}
	}
	if len(sample) == 0 {
		return lines.Err()
	}
	t := &table{in: in, top: sample[0], headings: findHeadings(sample[0], sample[1:])}
	names := make([]string, len(t.headings))
	for i, heading := range t.headings {
		names[i] = heading.text
	}
	t.grid = in.Grid(format.GridOptions{Headings: names, Infer: true})
	for _, l := range sample[1:] {
		if err := t.add(l); err != nil {
			return err
		}
	}
	for lines.Next() {
		if err := t.add(split(lines.Number, lines.Text)); err != nil {
			return err
		}
	}
	return lines.Err()
}

type table struct {
	in       format.Input
	grid     format.Grid
	top      line
	headings []word
}

// add passes over rules and repeats of the headings.
func (t *table) add(l line) error {
	if l.isRule() || slices.EqualFunc(l.words, t.top.words, func(a, b word) bool { return a.text == b.text }) {
		return nil
	}
	cells, ok := l.cells(t.headings)
	if !ok {
		return t.in.Reject(l.number, fmt.Errorf("the line does not fit the %d headings: %.80q",
			len(t.headings), strings.TrimSpace(l.text)))
	}
	boxed := make([]any, len(cells))
	for i, cell := range cells {
		boxed[i] = cell
	}
	return t.grid.Add(l.number, boxed)
}
