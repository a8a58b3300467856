package reader

import (
	"slices"

	"marceau/internal/format"
	"marceau/internal/stream"
	"marceau/internal/value"
)

// cellsPerChunk is about how many cells of a grid make a chunk.
const cellsPerChunk = 8192

// grid implements format.Grid.
type grid struct {
	*host
	format.GridOptions
	held      []gridLine
	heldCells int
	last      gridLine
	// margin is how many empty columns stand to the left of the table.
	margin int
	// typing is nil until the headings and the types are settled.
	typing *typing
}

type gridLine struct {
	number int
	cells  []any
}

func (l gridLine) texts() []string {
	texts := make([]string, len(l.cells))
	for i, cell := range l.cells {
		if cell != nil {
			texts[i] = value.Str(cell)
		}
	}
	return texts
}

func isBlankCell(cell any) bool { return cell == nil || cell == "" }

func isFilledCell(cell any) bool { return !isBlankCell(cell) }

var errNoHeading = advise("if the wrong line was taken for the headings, use --skip N",
	"the line has a cell that is under no heading")

func (g *grid) Add(line int, cells []any) error {
	for len(cells) > 0 && isBlankCell(cells[len(cells)-1]) {
		cells = cells[:len(cells)-1]
	}
	if g.Headings == nil && (len(cells) == 0 || g.options.Skip != nil && line <= *g.options.Skip) {
		return nil
	}
	g.held, g.heldCells = append(g.held, gridLine{line, cells}), g.heldCells+len(cells)+1
	switch {
	case g.typing != nil && g.heldCells < cellsPerChunk,
		g.typing == nil && g.Infer && len(g.held) < typedLines,
		g.typing == nil && len(g.held) < surveyedLines:
		return nil
	}
	return g.sendHeld()
}

// stall sends on the lines that have arrived.
func (g *grid) stall() error {
	if len(g.held) == 0 || g.typing == nil && g.Headings == nil {
		return nil
	}
	return g.sendHeld()
}

func (g *grid) end() error {
	if len(g.held) > 0 || g.typing == nil && g.Headings != nil {
		if err := g.sendHeld(); err != nil {
			return err
		}
	}
	if g.Headings == nil {
		g.doubtTotalCells(g.last.number, g.last.texts())
	}
	return nil
}

func (g *grid) sendHeld() error {
	lines := g.held
	g.held, g.heldCells = nil, 0
	if g.typing == nil {
		var err error
		lines, err = g.settle(lines)
		if err != nil {
			return err
		}
	}
	for part := range slices.Chunk(lines, max(cellsPerChunk/len(g.typing.types), 1)) {
		g.last = part[len(part)-1]
		if err := g.send(&gridChunk{chunk{source: g.Source}, part, g.typing, g.margin, g.Infer}); err != nil {
			return err
		}
	}
	return nil
}

// settle learns the headings and the types from the first lines, and gives those that are rows.
func (g *grid) settle(lines []gridLine) (rows []gridLine, err error) {
	headings := g.Headings
	if headings == nil {
		headings, lines, err = g.findHeadings(lines)
		if err != nil {
			return nil, err
		}
	}
	found, err := g.newTyping(value.NewTableClass(headings))
	if err != nil {
		return nil, err
	}
	for _, line := range lines {
		if g.Infer && len(line.cells) <= g.margin+len(headings) {
			found.observeRow(line.texts()[g.margin:])
		}
	}
	found.settle(false)
	g.typing = found
	g.announce(found.class.Keys())
	return lines, nil
}

// findHeadings gives the headings, one for each column that has any cell, and the lines below them.
func (g *grid) findHeadings(lines []gridLine) (headings []string, rows []gridLine, err error) {
	margin := len(lines[0].cells)
	for _, line := range lines {
		margin = min(margin, slices.IndexFunc(line.cells, isFilledCell))
	}
	width := 0
	for _, line := range lines {
		width = max(width, len(line.cells))
	}
	sample := make([]sampleLine, len(lines))
	for i, line := range lines {
		cells := append(line.texts(), make([]string, width-len(line.cells))...)[margin:]
		afterBlank := i > 0 && line.number > lines[i-1].number+1
		sample[i] = sampleLine{record{cells: cells, lines: 1}, line.number - 1, afterBlank}
	}
	titles := 0
	if g.options.Skip == nil {
		titles, err = countTitleLines(sample, 1, "\t")
	}
	first := slices.IndexFunc(lines, func(l gridLine) bool { return l.number > titles })
	headings = append(lines[first].texts(), make([]string, width-len(lines[first].cells))...)
	g.margin = margin
	return headings[margin:], lines[first+1:], err
}

// gridChunk is lines of a grid, which become records.
type gridChunk struct {
	chunk
	lines  []gridLine
	typing *typing
	margin int
	infer  bool
}

// Fill implements stream.Chunk.
func (c *gridChunk) Fill(b *stream.Batch) {
	width, kind := len(c.typing.types), stream.Values
	if c.infer {
		kind = stream.Strs
	}
	b.Reset(c.typing.shape, width, kind)
	b.File = &c.source.input.Name
	for _, line := range c.lines {
		inMargin := line.cells[:min(c.margin, len(line.cells))]
		if len(line.cells) > c.margin+width || slices.ContainsFunc(inMargin, isFilledCell) {
			c.addOdd(b, line.number, value.Tuple(line.cells), errNoHeading)
			continue
		}
		line.cells = line.cells[len(inMargin):]
		for i := range width {
			var cell any
			if i < len(line.cells) {
				cell = line.cells[i]
			}
			c.add(&b.Columns[i], cell, c.typing.asText[i])
		}
		b.Lines = append(b.Lines, line.number)
	}
	if c.infer {
		c.typing.convert(b, nil)
	}
}

func (c *gridChunk) add(column *stream.Column, cell any, asText bool) {
	switch text, _ := cell.(string); {
	case c.infer:
		column.Strs = append(column.Strs, text)
	case isBlankCell(cell):
		column.AppendNull()
	case asText:
		column.Append(value.Str(cell))
	default:
		column.Append(cell)
	}
}
