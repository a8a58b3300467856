package show

import (
	"math"
	"slices"
	"strconv"
	"strings"

	"marceau/internal/stream"
	"marceau/internal/value"
)

// Series is the numbers of a column, in order.
type Series struct {
	numbers []float64
	// first and last are the labels of the two ends.
	first, last string
}

// Add takes a row of labels and then a number, or raises. It passes over None.
func (s *Series) Add(row stream.Row) {
	_, fields := spread(row)
	if len(fields) > 0 && fields[len(fields)-1] == nil {
		return
	}
	label, number := readPoint(fields)
	if len(s.numbers) == 0 {
		s.first = label
	}
	value.CheckSize(len(s.numbers), 8)
	s.numbers, s.last = append(s.numbers, number), label
}

// Histogram gives a bar for each of some equal parts of the numbers' range. Only the last includes its upper end.
func (s *Series) Histogram(bins int) *Chart {
	chart := &Chart{}
	if len(s.numbers) == 0 {
		return chart
	}
	low, high := slices.Min(s.numbers), slices.Max(s.numbers)
	if low == high {
		bins = 1
	}
	// Numbers are counted by the edges as they are shown, so that none seems to be in the wrong bin.
	edges := make([]float64, bins+1)
	for i := range edges {
		edges[i] = between(low, high, float64(i)/float64(bins))
	}
	labels := figures(edges, high/float64(bins)-low/float64(bins))
	for i := range edges {
		edges[i], _ = strconv.ParseFloat(strings.TrimSpace(labels[i]), 64)
	}
	counts := make([]int, bins)
	for _, number := range s.numbers {
		above, isEdge := slices.BinarySearch(edges[1:bins], number)
		counts[above+value.BoolToInt(isEdge)]++
	}
	for i, count := range counts {
		chart.bars = append(chart.bars, bar{newCell(labels[i] + " to " + labels[i+1]), newCell(count), float64(count)})
	}
	return chart
}

// between stays finite for the largest floats.
func between(low, high, part float64) float64 { return low*(1-part) + high*part }

// figures writes numbers that are a step apart, in one width and with no more places than they need.
func figures(numbers []float64, step float64) []string {
	const mostPlaces, largest = 12, 1e15
	size := max(math.Abs(numbers[0]), math.Abs(numbers[len(numbers)-1]))
	form, places := byte('f'), max(2-int(math.Floor(math.Log10(step))), 0)
	if step == 0 || places > mostPlaces || size >= largest {
		form, places = 'g', -1
	}
	texts := make([]string, len(numbers))
	for i, number := range numbers {
		texts[i] = strconv.FormatFloat(number, form, places, 64)
	}
	endsInDigit := func(text string) bool { return !strings.HasSuffix(text, "0") }
	for ; places > 0 && !slices.ContainsFunc(texts, endsInDigit); places-- {
		for i, text := range texts {
			texts[i] = strings.TrimSuffix(text[:len(text)-1], ".")
		}
	}
	width := len(slices.MaxFunc(texts, func(a, b string) int { return len(a) - len(b) }))
	for i, text := range texts {
		texts[i] = strings.Repeat(" ", width-len(text)) + text
	}
	return texts
}

// A line is drawn in braille, which has eight dots to a character.
const (
	plotRows           = 12
	dotsWide, dotsTall = 2, 4
	blankBraille       = '\u2800'
)

var brailleDots = [dotsTall][dotsWide]rune{{0x01, 0x08}, {0x02, 0x10}, {0x04, 0x20}, {0x40, 0x80}}

// Plot draws the numbers as a line, evenly spaced from left to right. However many they are, no peak is lost.
func (s *Series) Plot(width int) []string {
	if len(s.numbers) == 0 {
		return nil
	}
	low, high := slices.Min(s.numbers), slices.Max(s.numbers)
	scale := figures([]float64{low, high}, high/plotRows-low/plotRows)
	room := max(width-len(scale[0])-len(" |"), 1)
	canvas := s.draw(room, low, high)
	var lines []string
	for i, dots := range canvas {
		axis := strings.Repeat(" ", len(scale[0])) + " │"
		if i == 0 {
			axis = scale[1] + " ┤"
		} else if i == len(canvas)-1 {
			axis = scale[0] + " ┤"
		}
		lines = append(lines, strings.TrimRight(axis+strings.ReplaceAll(string(dots), string(blankBraille), " "), " "))
	}
	if s.first+s.last == "" {
		return lines
	}
	half := max(room/2-1, 1)
	first, last := newCell(s.first).shortened(half), newCell(s.last).shortened(half)
	return append(lines, strings.Repeat(" ", len(scale[0])+len(" |"))+first.text+last.padded(room-first.width, true))
}

func (s *Series) draw(room int, low, high float64) [][]rune {
	rows := plotRows
	if low == high {
		rows = 1
	}
	canvas := make([][]rune, rows)
	for i := range canvas {
		canvas[i] = slices.Repeat([]rune{blankBraille}, room)
	}
	span := max(high/2-low/2, math.SmallestNonzeroFloat64)
	place := func(i int) (x, y float64) {
		x = float64(i) / float64(max(len(s.numbers)-1, 1)) * float64(room*dotsWide-1)
		return x, (high/2 - s.numbers[i]/2) / span * float64(rows*dotsTall-1)
	}
	for i := range s.numbers {
		fromX, fromY := place(max(i-1, 0))
		toX, toY := place(i)
		steps := max(math.Ceil(toX-fromX), math.Ceil(math.Abs(toY-fromY)), 1)
		for step := 0.0; step <= steps; step++ {
			x, y := int(math.Round(between(fromX, toX, step/steps))), int(math.Round(between(fromY, toY, step/steps)))
			canvas[y/dotsTall][x/dotsWide] |= brailleDots[y%dotsTall][x%dotsWide]
		}
	}
	return canvas
}
