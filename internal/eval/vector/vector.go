// Package vector lowers a program of package ir to whole columns: it runs one operation at a time on
// many rows, which spares a call for each operation on each row.
//
// It takes only numbers, and only what is free of loops once the short ones are unrolled. Both sides
// of a condition are computed. If any operation fails on any row of a block, the caller runs that
// block some other way; so a result here is always the one that Python gives.
package vector

import (
	"marceau/internal/eval/ir"
	"marceau/internal/eval/primitive"
	"marceau/internal/stream"
	"marceau/internal/value"
)

// BlockRows is the most rows that a program takes at a time.
const BlockRows = 256

// operation fills a term for the first n rows, and says whether it succeeded.
type operation func(n int) bool

// part is operations, and then perhaps a test that drops rows.
type part struct {
	operations []operation
	test       *term
	// live are the columns that later parts read.
	live []*term
}

// code is what a Program and a Loop share. One goroutine uses it at a time.
type code struct {
	parts []part
	// spreads fill a block with the variables from outside.
	spreads []func(n int)
	// rows has the position of each row that is left.
	rows [BlockRows]int
}

// Program is a map or a select of batches.
type Program struct {
	code
	// Copied is set if it holds what some list, dict or set held when it was lowered.
	Copied bool
	// Whole is set unless the program is only the first tests of a select.
	Whole bool
	// Results has the types of a map's results.
	Results []primitive.Type

	inputs, outputs []*term
}

// Compile lowers a program for batches of so many columns, or gives nil. Outer gives the variable of a capture.
func Compile(program *ir.Program, selects bool, width int, outer func(*ir.Instr) primitive.Code) *Program {
	p := &Program{}
	c := newCompiler(&p.code, outer)
	p.Whole = value.Try(func() {
		p.inputs = c.inputs(program.Params, width)
		if selects {
			c.filtering(program.Body, false)
			return
		}
		c.block(program.Body)
		p.outputs = c.outputs
		c.finishPart(nil)
	}) == nil
	if !p.Whole && len(p.parts) == 0 {
		return nil
	}
	for _, output := range p.outputs {
		p.Results = append(p.Results, output.scalarType())
	}
	p.Copied = c.copied
	c.findLive()
	return p
}

// inputs gives each parameter its term, and gives those of the columns. One that is not a number has none.
func (c *compiler) inputs(params []*ir.Instr, width int) []*term {
	columns := make([]*term, width)
	for j, param := range params {
		c.values[param] = &term{kind: opaque}
		if param.Type == primitive.Ints {
			for i := range columns {
				columns[i] = c.newTerm(ints)
			}
			c.values[param] = sequenceOf(false, columns)
		} else if param.Type.IsNumber() && param.Uses > 0 {
			columns[j] = c.newTerm(kindOfType[param.Type])
			c.values[param] = columns[j]
		}
	}
	return columns
}

// Start must be called before the blocks of some rows, since the variables from outside may have changed.
func (c *code) Start(rows int) {
	for _, spread := range c.spreads {
		spread(min(rows, BlockRows))
	}
}

// load copies some rows of a batch into the inputs.
func (p *Program) load(in *stream.Batch, from, to int) {
	for j, input := range p.inputs {
		if input != nil && input.kind == floats {
			copy(input.floats[:], in.Columns[j].Floats[from:to])
		} else if input != nil {
			copy(input.ints[:], in.Columns[j].Ints[from:to])
		}
	}
}

func (p *part) run(n int) bool {
	for _, operate := range p.operations {
		if !operate(n) {
			return false
		}
	}
	return true
}

// Select gives the positions of the rows, of a block, that pass the tests. They are good until the next call.
func (p *Program) Select(in *stream.Batch, from, to int) (passed []int, ok bool) {
	p.load(in, from, to)
	if len(p.parts) != 1 {
		n, ok := p.runParts(from, to-from)
		return p.rows[:n], ok
	}
	if !p.parts[0].run(to - from) {
		return nil, false
	}
	kept := uint(0)
	for i, passes := range p.parts[0].test.ints[:to-from] {
		p.rows[kept%BlockRows] = from + i
		kept += uint(passes)
	}
	return p.rows[:kept], true
}

// runParts says how many of n rows are left.
func (c *code) runParts(from, n int) (left int, ok bool) {
	var alive, keep [BlockRows]int
	for i := range n {
		c.rows[i], alive[i] = from+i, 1
	}
	for step := range c.parts {
		part := &c.parts[step]
		if !part.run(n) {
			return 0, false
		} else if part.test == nil {
			break
		}
		kept := 0
		for i, passes := range part.test.ints[:n] {
			alive[i] &= passes
			keep[uint(kept)%BlockRows] = i
			kept += alive[i]
		}
		// Closing up the rows costs about as much as a test, so wait until it halves them.
		lastTest := step+1 == len(c.parts) || c.parts[step+1].test == nil
		if kept == 0 {
			return 0, true
		} else if kept < n && (lastTest || kept <= n/2) {
			n = kept
			closeUp(&c.rows, keep[:n])
			closeUp(&alive, keep[:n])
			part.closeUp(keep[:n])
		}
	}
	return n, true
}

func (p *part) closeUp(keep []int) {
	for _, column := range p.live {
		if column.kind == floats {
			closeUp(column.floats, keep)
		} else {
			closeUp(column.ints, keep)
		}
	}
}

func closeUp[T any](values *[BlockRows]T, keep []int) {
	for i, position := range keep {
		values[uint(i)%BlockRows] = values[uint(position)%BlockRows]
	}
}

// Map adds the results for a block of rows to a column for each.
func (p *Program) Map(in *stream.Batch, from, to int, results []*stream.Column) (ok bool) {
	p.load(in, from, to)
	n := to - from
	if !p.parts[0].run(n) {
		return false
	}
	for j, output := range p.outputs {
		if column := results[j]; output.kind == floats {
			column.Floats = append(column.Floats, output.floats[:n]...)
		} else {
			column.Ints = append(column.Ints, output.ints[:n]...)
		}
	}
	return true
}
