package show

import (
	"iter"
	"math"
	"strings"

	"marceau/internal/stream"
	"marceau/internal/value"
)

// Chart draws numbers as horizontal bars.
type Chart struct{ bars []bar }

type bar struct {
	label, figure cell
	number        float64
}

// Add takes a row of labels and then a number, or raises.
func (c *Chart) Add(row stream.Row) {
	_, fields := spread(row)
	label, number := readPoint(fields)
	value.CheckSize(len(c.bars), barSize)
	c.bars = append(c.bars, bar{newCell(label), newCell(fields[len(fields)-1]), number})
}

func readPoint(fields []any) (label string, number float64) {
	if len(fields) == 0 {
		panic(value.TypeError.New("a bar needs a label and a number, and the row is empty"))
	}
	last := fields[len(fields)-1]
	if _, isText := last.(string); isText {
		panic(value.TypeError.New("a bar's last field must be a number, not str").
			WithHint("convert it, as with number(text)"))
	}
	number = value.ToFloat(last)
	if math.IsNaN(number) || math.IsInf(number, 0) {
		panic(value.ValueError.New("%s has no length as a bar", value.Str(last)))
	}
	var labels []string
	size := 0
	for _, field := range fields[:len(fields)-1] {
		labels = append(labels, value.Str(field))
		size += len(labels[len(labels)-1])
		value.CheckSize(size, 1)
	}
	return strings.Join(labels, " "), number
}

// barSize is roughly the bytes that a bar takes.
const barSize = 100

// Lines gives a line for each bar, all to one scale. Negative ones go left from zero.
func (c *Chart) Lines(width int) iter.Seq[string] {
	var labelWidth, figureWidth int
	var low, high float64
	for _, b := range c.bars {
		labelWidth, figureWidth = max(labelWidth, b.label.width), max(figureWidth, b.figure.width)
		low, high = min(low, b.number), max(high, b.number)
	}
	labelWidth = min(labelWidth, max(width/2-figureWidth, width/4, 1))
	room := max(width-labelWidth-figureWidth-2*len(gap), 1)
	// Halving keeps the span between the largest floats finite.
	span := max(high/2-low/2, math.SmallestNonzeroFloat64)
	length := func(number float64) float64 { return math.Abs(number/2) / span * float64(room) }
	zero := int(math.Round(length(low)))
	return func(yield func(string) bool) {
		for _, b := range c.bars {
			line := b.figure.padded(figureWidth, true) + gap
			if labelWidth > 0 {
				line = b.label.shortened(labelWidth).padded(labelWidth, false) + gap + line
			}
			if blocks := int(math.Round(length(b.number))); b.number < 0 {
				line += strings.Repeat(" ", zero-blocks) + strings.Repeat(fullBlock, blocks)
			} else {
				line += strings.Repeat(" ", zero) + drawBar(min(length(b.number), float64(room-zero)))
			}
			if !yield(strings.TrimRight(line, " ")) {
				return
			}
		}
	}
}

const fullBlock = "█"

var partBlocks = [...]string{"", "▏", "▎", "▍", "▌", "▋", "▊", "▉"}

// drawBar draws a length in eighths of a column. What is not zero always shows.
func drawBar(length float64) string {
	eighths := int(math.Round(length * 8))
	if length > 0 {
		eighths = max(eighths, 1)
	}
	return strings.Repeat(fullBlock, eighths/8) + partBlocks[eighths%8]
}
