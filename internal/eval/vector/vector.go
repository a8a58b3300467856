// Package vector runs a function of numbers on many rows at once, one operation
// at a time, which spares a call for each operation on each row.
//
// It takes only straight-line code. Calls are inlined, loops over constants and
// over a row's fields are unrolled, and both sides of a condition are
// computed. If any operation fails on any row of a block, the caller runs that
// block some other way; so a result here is always the one that Python gives.
package vector

import (
	"marceau/internal/eval/engine"
	"marceau/internal/stream"
	"marceau/internal/value"
)

// BlockRows is the most rows that a program takes at a time.
const BlockRows = 256

// operation fills a term for the first n rows, and says whether it succeeded.
type operation func(n int) bool

// Program is a function compiled for batches of one shape. One goroutine uses it at a time.
type Program struct {
	// Cells are the variables that it takes as constants.
	Cells []*engine.Cell
	// Copied is set if it holds what some list, dict or set held when it was compiled.
	Copied bool
	// Whole is set unless the program is only the first tests of a select.
	Whole bool

	inputs []*term
	// A select has a part for each test that a row must pass; a map has one part.
	parts   []part
	outputs []*term
	single  bool
	rows    [BlockRows]int
}

type part struct {
	operations []operation
	test       *term
}

// Compile gives a program for a select or a map, or nil.
func Compile(f *engine.Function, shape stream.Shape, kinds []stream.Kind, selects bool) *Program {
	if shape.Names() != nil || shape.Single && kinds[0] != stream.Ints && kinds[0] != stream.Floats {
		return nil
	}
	p := &Program{}
	c := newCompiler(p)
	fields := make([]*term, len(kinds))
	for i, kind := range kinds {
		switch kind {
		case stream.Ints:
			fields[i] = c.newTerm(ints)
		case stream.Bools:
			fields[i] = c.newTerm(bools)
		case stream.Floats:
			fields[i] = c.newTerm(floats)
		default:
			fields[i] = &term{kind: opaque}
		}
	}
	p.inputs = fields
	p.Whole = value.Try(func() {
		body, s := c.enter(&term{kind: constant, value: f}, fields)
		if selects {
			c.tests(body, s)
		} else {
			c.results(c.expr(body, s))
		}
	}) == nil
	if len(p.parts) == 0 {
		return nil
	}
	return p
}

// load copies some rows of a batch into the inputs.
func (p *Program) load(in *stream.Batch, from, to int) {
	for j, input := range p.inputs {
		switch input.kind {
		case ints, bools:
			copy(input.ints[:], in.Columns[j].Ints[from:to])
		case floats:
			copy(input.floats[:], in.Columns[j].Floats[from:to])
		default:
		}
	}
}

func (p part) run(n int) bool {
	for _, operate := range p.operations {
		if !operate(n) {
			return false
		}
	}
	return true
}

// Select gives the positions of the rows, of a block, that pass the tests. They
// are good until the next call.
func (p *Program) Select(in *stream.Batch, from, to int) (passed []int, ok bool) {
	p.load(in, from, to)
	if len(p.parts) > 1 {
		return p.selectInParts(from, to-from)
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

func (p *Program) selectInParts(from, n int) (passed []int, ok bool) {
	rows := p.rows[:]
	var alive, keep [BlockRows]int
	for i := range n {
		rows[i], alive[i] = from+i, 1
	}
	for step, part := range p.parts {
		if !part.run(n) {
			return nil, false
		}
		kept := 0
		for i, passes := range part.test.ints[:n] {
			alive[i] &= passes
			keep[uint(kept)%BlockRows] = i
			kept += alive[i]
		}
		// Closing up the rows costs about as much as a test, so wait until it halves them.
		if last := step == len(p.parts)-1 || kept == 0; last || kept <= n/2 {
			closeUp(rows, keep[:kept])
			if n = kept; last {
				break
			}
			closeUp(alive[:], keep[:kept])
			p.closeUpInputs(keep[:kept])
		}
	}
	return rows[:n], true
}

func closeUp[T any](values []T, keep []int) {
	for i, position := range keep {
		values[i] = values[position]
	}
}

func (p *Program) closeUpInputs(keep []int) {
	for _, input := range p.inputs {
		switch input.kind {
		case ints, bools:
			closeUp(input.ints[:], keep)
		case floats:
			closeUp(input.floats[:], keep)
		default:
		}
	}
}

// Prepare empties a batch, and gives it the shape of a map's results.
func (p *Program) Prepare(out *stream.Batch) {
	out.Reset(stream.Shape{Single: p.single}, len(p.outputs), stream.Ints)
	for j, output := range p.outputs {
		if output.kind == floats {
			out.Columns[j].Kind = stream.Floats
		}
	}
}

// Map adds the results for a block of rows to a prepared batch.
func (p *Program) Map(in *stream.Batch, from, to int, out *stream.Batch) (ok bool) {
	p.load(in, from, to)
	n := to - from
	if !p.parts[0].run(n) {
		return false
	}
	for j, output := range p.outputs {
		if column := &out.Columns[j]; output.kind == floats {
			column.Floats = append(column.Floats, output.floats[:n]...)
		} else {
			column.Ints = append(column.Ints, output.ints[:n]...)
		}
	}
	return true
}
