package op

import (
	"slices"
	"sync/atomic"
	"time"

	"marceau/internal/stream"
	"marceau/internal/stream/record"
)

// How long rows wait for a record that has a column, before the name is taken for a slip.
const (
	mostAwaitingRows = 10_000
	longestAwaiting  = time.Second
)

// columnGate holds rows back until every column that the stage names has been seen. The first records of a stream
// may lack an optional key, and a misspelt one must fail before anything is made of it.
type columnGate struct {
	call   *Call
	stage  Stage
	reader record.Reader
	seen   record.Union
	held   []stream.Row
	since  time.Time
	open   atomic.Bool
}

// AwaitColumns gives the stage that the runner is to use in the place of the operator's.
func (c *Call) AwaitColumns(stage Stage) Stage {
	if c.First || stage.Push == nil || c.wanted.words == nil && c.wanted.functions == nil {
		return stage
	}
	g := &columnGate{call: c, stage: stage}
	stage.Push, stage.End = g.push, g.end
	if stage.NewTransform != nil {
		stage.NewTransform = func() Transform {
			g.noticeAnnounced()
			return g.stage.NewTransform()
		}
	}
	if stage.NewTaker != nil {
		stage.NewTaker = func() Taker {
			g.noticeAnnounced()
			return g.stage.NewTaker()
		}
	}
	if stage.Keeper.Push != nil {
		stage.Keeper.Push = g.pushKept
	}
	if stage.PushBatch != nil {
		stage.PushBatch = g.pushBatch
	}
	// No batch may pass the rows that the gate holds.
	return Gated(stage, g.open.Load)
}

func (g *columnGate) pushBatch(b *stream.Batch, from, to int) (int, error) {
	if !g.open.Load() {
		return 0, nil
	}
	return g.stage.PushBatch(b, from, to)
}

// pushKept takes a row whose key has been worked out, so the columns are there.
func (g *columnGate) pushKept(row stream.Row, key any) error {
	if columns, _, isRecord := g.reader.Read(row); isRecord && !g.open.Load() {
		g.open.Store(g.notice(columns))
	}
	return g.stage.Keeper.Push(row, key)
}

func (g *columnGate) push(row stream.Row) error {
	if g.open.Load() {
		return g.stage.Push(row)
	}
	columns, _, isRecord := g.reader.Read(row)
	satisfied := isRecord && g.notice(columns)
	if satisfied && g.held == nil {
		g.open.Store(true)
		g.reader = record.Reader{} // It would keep this record for as long as the run lasts.
	}
	if g.held == nil && (satisfied || !isRecord) {
		return g.stage.Push(row)
	}
	if g.held == nil {
		g.since = time.Now()
	}
	g.held = append(g.held, row)
	if !satisfied && len(g.held) < mostAwaitingRows && time.Since(g.since) < longestAwaiting {
		return nil
	}
	return g.release(g.call.Thread.Pos + 1)
}

// notice takes the columns of a record, and says whether all that are awaited have now been seen.
func (g *columnGate) notice(columns *record.Columns) (satisfied bool) {
	words := g.call.wanted.words
	notice(words, columns)
	satisfied = !slices.ContainsFunc(words, func(word *Column) bool { return !word.found() })
	for _, f := range g.call.wanted.functions {
		notice(f.named(), columns)
		satisfied = satisfied && !slices.ContainsFunc(f.named(), f.awaits)
	}
	if !satisfied {
		g.seen.Add(columns)
	}
	return satisfied
}

// noticeAnnounced opens the gate without a record, if the source has said that the columns are there.
func (g *columnGate) noticeAnnounced() {
	if g.open.Load() || g.held != nil {
		return
	}
	if names := g.call.InputColumns(); names != nil {
		g.open.Store(g.notice(record.Named(names)))
	}
}

// awaits says whether a variable has no meaning so far.
func (f *ByName) awaits(variable *Column) bool {
	_, defined := variable.variable.Value()
	provided := f.Provided != nil && variable.In(f.Provided) >= 0
	return !defined && !provided && !variable.found() && variable.Name != wholeName
}

// release judges the words, and passes on the rows, of which the stage has been sent so many in all.
func (g *columnGate) release(sent int) error {
	for _, word := range g.call.wanted.words {
		if !word.found() {
			return word.Missing(g.seen.Columns())
		}
	}
	held, t := g.held, g.call.Thread
	g.held = nil
	defer func(position int) { t.Pos = position }(t.Pos)
	for i, row := range held {
		t.Pos = sent - len(held) + i
		if err := g.stage.Push(row); err != nil {
			return err
		}
	}
	g.open.Store(true)
	return nil
}

func (g *columnGate) end() error {
	g.noticeAnnounced()
	if !g.open.Load() && g.seen.HasAny() {
		if err := g.release(g.call.Thread.Pos); err != nil {
			return err
		}
	}
	if g.stage.End == nil {
		return nil
	}
	return g.stage.End()
}
