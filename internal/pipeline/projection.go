package pipeline

import (
	"slices"
	"sync/atomic"

	"marceau/internal/stream"
)

// projection is how little of its rows a segment's source has to parse.
type projection struct {
	// columns, unless nil, is all that later stages expect to read of a table.
	columns *stream.KeyTree
	// chunks counts those that were filled so, and refills those of which more was read after all.
	chunks  int64
	refills atomic.Int64
	// width and unread count the columns of the latest chunk, for --explain.
	width, unread int
}

// project works back from the end of the pipeline to what its source must give.
func (g *segment) project() {
	g.columns = nil
	if !g.source.sendsBatches() {
		return
	}
	if needed := g.source.needsOfLater(); !needed.Whole || len(g.steps) > 0 || g.taker != nil {
		g.columns = needed
	}
}

// needsOfLater gives what is read of the rows that the stage emits.
func (s *stage) needsOfLater() *stream.KeyTree {
	return needs(s.run.stages[s.index+1:], &stream.KeyTree{Whole: true})
}

func needs(stages []*stage, needed *stream.KeyTree) *stream.KeyTree {
	for _, s := range slices.Backward(stages) {
		if s.Needs == nil {
			needed = &stream.KeyTree{Whole: true}
		} else {
			needed = s.Needs(needed)
		}
	}
	return needed
}

func (g *segment) assign(chunk stream.Chunk, plain bool) assignment {
	if _, hasColumns := chunk.(stream.ColumnChunk); plain || !hasColumns {
		return assignment{chunk: chunk, plain: plain}
	}
	// The first few may well go by rows, as they do before a join has its other side.
	const grace = 16
	if g.chunks == 0 || g.chunks == grace { // By then the stages that run pipelines have opened them.
		g.project()
	}
	g.chunks++
	if g.refills.Load() > grace+g.chunks/2 {
		g.columns = nil
	}
	return assignment{chunk: chunk, columns: g.columns, refills: &g.refills}
}

func (p *projection) noteColumns(b *stream.Batch) {
	columns := b.Columns
	if records := b.Ragged(); records != nil {
		columns = records.Items
	}
	p.width, p.unread = len(columns), 0
	for j := range columns {
		if columns[j].Kind == stream.Unread {
			p.unread++
		}
	}
}
