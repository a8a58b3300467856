package extsort

import (
	"errors"
	"fmt"
	"math"
	"runtime"

	"github.com/dustin/go-humanize"

	"marceau/internal/storage/spool"
	"marceau/internal/stream"
	"marceau/internal/sys/memory"
	"marceau/internal/sys/process"
	"marceau/internal/value"
)

// BudgetVariable is the environment variable that sets how much memory the rows of one sort may take.
const BudgetVariable = "MARCEAU_SORT_MEMORY"

// Unless it is set, the budget is a share of the memory for all values, so that a
// small machine spills before it runs out.
const (
	largestDefault = 1 << 30
	shareOfTotal   = 4
)

// collectedBudget is the smallest for which a spill is worth a collection of its own.
const collectedBudget = 16 << 20

// spill is the rows that did not fit.
type spill struct {
	// budget is zero until the rows are large enough for it to be worth finding.
	budget  int
	environ *process.Environ
	file    *spool.Spool // Nil until it is needed.
	// runs is the parts of the file, each in order, from the oldest.
	runs []spool.Span
}

// New makes an empty Rows, which must be closed.
func New(order Order, environ *process.Environ) (*Rows, error) {
	r := &Rows{Order: order, spill: spill{environ: environ}}
	if text := environ.Get(BudgetVariable); text != "" {
		size, err := humanize.ParseBytes(text)
		if err != nil || size == 0 {
			return r, fmt.Errorf("%s is %s, but must be a size such as 500MiB", BudgetVariable, value.Repr(text))
		}
		r.budget = int(min(size, math.MaxInt))
	}
	return r, nil
}

// fits says whether rows of some size may stay in memory.
func (s *spill) fits(size int) bool {
	if s.budget == 0 {
		if size <= memory.Small/shareOfTotal {
			return true
		}
		s.budget = int(min(largestDefault, memory.Current().Total/shareOfTotal))
	}
	return size <= s.budget
}

// Close frees the temporary file, if there is one.
func (s *spill) Close() error {
	if s.file == nil {
		return nil
	}
	return s.file.Close()
}

// spillRun moves the rows in memory to the file.
func (r *Rows) spillRun(t *value.Thread) error {
	if r.file == nil {
		r.file = spool.New(r.environ)
	}
	run := newRunWriter(t, r.file)
	write := func(i int) error {
		record := r.record(i)
		// Writing a large part for each row that holds it could fill any disk.
		if r.gauge.shares(record.Value) {
			record.Value = &aside{record.Value}
		}
		return run.write(record)
	}
	if err := r.eachSorted(t, write); err != nil {
		return err
	}
	written, err := run.end()
	r.runs, r.inMemory = append(r.runs, written), inMemory{}
	// Left to itself, the collector would let the next run pile up on this one.
	if r.budget >= collectedBudget {
		runtime.GC()
	}
	return err
}

// aside holds a row's value that is not written. As the codec does not know it, it stays in memory.
type aside struct{ value any }

// record gives what is written for a row: the row, with its key if it has one.
func (r *Rows) record(i int) stream.Row {
	row := r.row(i)
	if r.Keyed {
		return row.With(value.Tuple{row.Value, r.key(i)})
	}
	return row
}

func (o Order) fromRecord(record stream.Row) (row stream.Row, key any) {
	if kept, ok := record.Value.(*aside); ok {
		record.Value = kept.value
	}
	if o.Keyed {
		pair := record.Value.(value.Tuple)
		return record.With(pair[0]), pair[1]
	}
	return record, record.Value
}

// runWriter adds one run to a file.
type runWriter struct {
	thread *value.Thread
	writer *spool.Writer
	run    spool.Span
}

func newRunWriter(t *value.Thread, file *spool.Spool) *runWriter {
	return &runWriter{t, file.Writer(), spool.Span{Spool: file, From: file.End()}}
}

func (w *runWriter) write(record stream.Row) error {
	if err := w.thread.Check(); err != nil {
		return err
	}
	err := w.writer.Write(record)
	if _, refused := errors.AsType[*value.Exception](err); refused {
		return w.writer.Write(record.With(&aside{record.Value}))
	}
	return err
}

func (w *runWriter) end() (spool.Span, error) {
	err := w.writer.Flush()
	w.run.To = w.run.Spool.End()
	return w.run, err
}
