package op

import (
	"errors"
	"slices"
	"sync/atomic"
	"time"

	"marceau/internal/eval/engine"
	"marceau/internal/stream"
	"marceau/internal/stream/diag"
	"marceau/internal/stream/record"
	"marceau/internal/syntax"
	"marceau/internal/value"
)

// Column is a column that a stage names, with a word or as a variable. Any goroutine may use it.
type Column struct {
	Name string

	written syntax.Node
	find    func(*record.Columns) int
	// variable is what the name means if it is no column. It is nil for a word.
	variable *engine.Cell
	heading  atomic.Pointer[string]
}

// NewColumn makes the column that a word names. Find gives its position, or -1; if it is nil, the word is matched
// as a heading is.
func NewColumn(name string, written syntax.Node, find func(*record.Columns) int) *Column {
	if find == nil {
		find = func(columns *record.Columns) int { return columns.Column(name) }
	}
	return &Column{Name: name, written: written, find: find}
}

// In gives the column's position in a record, or Lacking.
func (c *Column) In(columns *record.Columns) int { return c.find(columns) }

// Heading is the column's name in the first record that had it, or else the name that it was given.
func (c *Column) Heading() string {
	if heading := c.heading.Load(); heading != nil {
		return *heading
	}
	return c.Name
}

func (c *Column) found() bool { return c.heading.Load() != nil }

// Missing is the error for a word that names none of a table's columns.
func (c *Column) Missing(columns *record.Columns) error {
	lacking := columns.NoColumn(value.KeyError, c.Name)
	return &diag.Error{Span: c.written.Where(), Cause: errors.New(lacking.Message), Hint: lacking.Hint}
}

// notice says whether a record is the first to have any of the wanted columns.
func notice(wanted []*Column, columns *record.Columns) (first bool) {
	for _, column := range wanted {
		if column.found() {
			continue
		}
		if i := column.In(columns); i >= 0 {
			column.heading.Store(&columns.Keys()[i])
			first = true
		}
	}
	return first
}

// wantedColumns is all the columns that a stage names.
type wantedColumns struct {
	words     []*Column
	functions []*ByName
}

// Require has the command fail unless some piped record has a column. In the others it counts as None. It must be
// called from Start.
func (c *Call) Require(column *Column) { c.wanted.words = append(c.wanted.words, column) }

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
	return stage
}

func (g *columnGate) push(row stream.Row) error {
	if g.open.Load() {
		return g.stage.Push(row)
	}
	columns, _, isRecord := g.reader.Read(row)
	satisfied := isRecord && g.notice(columns)
	if satisfied && g.held == nil {
		g.open.Store(true)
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
	g.seen.Add(columns)
	words := g.call.wanted.words
	notice(words, columns)
	satisfied = !slices.ContainsFunc(words, func(word *Column) bool { return !word.found() })
	for _, f := range g.call.wanted.functions {
		notice(f.named(), columns)
		satisfied = satisfied && !slices.ContainsFunc(f.named(), f.awaits)
	}
	return satisfied
}

// noticeAnnounced opens the gate without a record, if the source has said that the columns are there.
func (g *columnGate) noticeAnnounced() {
	if g.open.Load() || g.held != nil {
		return
	}
	if names := g.call.InputColumns(); names != nil {
		g.open.Store(g.notice(value.NewTableClass(names)))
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
