package pipeline

import (
	"slices"
	"sync/atomic"

	"marceau/internal/pipeline/op"
	"marceau/internal/stream"
)

// projection is how little of its rows a segment's source has to parse.
type projection struct {
	// columns, unless nil, is all that later stages expect to read of a table.
	columns *stream.KeyTree
	// chunks counts those that were filled so, and refills those of which more was read after all.
	chunks  int64
	refills atomic.Int64
	// keys, unless nil, is all that the steps read of a boxed record before one maps it
	// to something else. Readers counts those steps. No other stage may see such a
	// record, since nothing can tell that it lacks a key.
	keys    *stream.KeyTree
	readers int
	// width and unread count the columns of the latest chunk, for --explain.
	width, unread int
}

// project works back from the end of the pipeline to what its source must give.
func (g *segment) project(later []*stage) {
	if needed := needs(later); !needed.Whole {
		g.columns = needed
	}
	mapper := slices.IndexFunc(g.steps, func(s *stage) bool { return s.Step.Kind != op.SelectStep })
	if mapper >= 0 && g.steps[mapper].Step.Kind == op.MapStep {
		if needed := needs(g.steps[:mapper+1]); !needed.Loose {
			g.readers, g.keys = mapper+1, needed
		}
	}
}

func needs(stages []*stage) *stream.KeyTree {
	needed := &stream.KeyTree{Whole: true}
	for _, s := range slices.Backward(stages) {
		if s.Needs == nil {
			needed = &stream.KeyTree{Whole: true}
		} else {
			needed = s.Needs(needed)
		}
	}
	return needed
}

func (p *projection) assign(chunk stream.Chunk, plain bool) assignment {
	if plain {
		return assignment{chunk: chunk, plain: true}
	}
	// The first few may well go by rows, as they do before a join has its other side.
	const grace = 16
	p.chunks++
	if p.refills.Load() > grace+p.chunks/2 {
		p.columns = nil
	}
	return assignment{chunk: chunk, columns: p.columns, keys: p.keys, refills: &p.refills}
}

func (p *projection) noteColumns(b *stream.Batch) {
	p.width, p.unread = len(b.Columns), 0
	for j := range b.Columns {
		if b.Columns[j].Kind == stream.Unread {
			p.unread++
		}
	}
}
