package writer

import (
	"cmp"
	"fmt"
	"io"
	"slices"
	"sync/atomic"

	"marceau/internal/format"
	"marceau/internal/stream"
	"marceau/internal/stream/record"
	"marceau/internal/value"
)

const byteOrderMark = "\ufeff"

// delimited writes CSV or TSV with headings.
type delimited struct {
	out   *format.Output
	style *cellStyle
	union union
	// above has the first lines of the table that is being added to.
	above [][]string
	// begun is set once the headings are written, which fixes the columns. Until then lines wait in held.
	begun bool
	held  heldLines
	line  []byte
	// columns is the keys of the union, for the workers.
	columns atomic.Pointer[stream.Header]
}

// Delimited gives the way to start a table that has some separator, unless --delimiter gives another.
func Delimited(usual string) func(out *format.Output) (format.Writer, error) {
	return func(out *format.Output) (format.Writer, error) {
		w := &delimited{out: out, held: heldLines{environ: out.Environ}}
		separator := cmp.Or(out.Flags["delimiter"], usual)
		if out.Continue != nil {
			var err error
			separator, w.above, err = out.Continue(separator)
			if err != nil {
				return nil, fmt.Errorf("cannot add to the file: %w", err)
			}
		}
		w.style = newCellStyle(separator, out.LineEnd, out.Flags.Has("excel"))
		return w, nil
	}
}

func (w *delimited) Write(row stream.Row) error {
	if !w.union.started {
		if err := w.start(row); err != nil {
			return err
		}
	}
	width := len(w.union.headings)
	cells := w.union.align(row)
	if w.begun && len(w.union.headings) > width {
		return fmt.Errorf("a record has the column %s, which the file's headings lack",
			value.Repr(w.union.headings[width]))
	}
	if !w.union.plain && len(cells) <= mostAligned && (len(cells) > width || w.columns.Load() == nil) {
		w.columns.Store(stream.RecordShape(w.union.keys()).Record)
	}
	w.line = w.style.appendLine(w.line[:0], cells)
	return w.writeLines(w.line)
}

// mostAligned is the most columns that the gaps in a batch are filled for.
const mostAligned = 1000

// Align implements format.BatchWriter. It gives records all the columns so far.
func (w *delimited) Align(b, spare *stream.Batch) *stream.Batch {
	all := w.columns.Load()
	if b.Ragged() == nil && (all == nil || b.Names() == nil || slices.Equal(b.Names(), all.Names)) {
		return b
	}
	var view record.View
	if all == nil || !view.SetRagged(b) {
		return nil
	}
	spare.Share(stream.Shape{Record: all})
	found := 0
	for _, name := range all.Names {
		position := slices.Index(view.Columns.Keys(), name)
		spare.Columns, found = append(spare.Columns, *view.Column(position)), found+value.BoolToInt(position >= 0)
	}
	if found < len(view.Columns.Keys()) || len(view.Misfits) > 0 || found == 0 {
		return nil
	}
	return spare
}

// Encoder implements format.BatchWriter.
func (w *delimited) Encoder() format.Encoder { return w.style.appendRow }

// WriteEncoded implements format.BatchWriter. A file that is added to may have an encoding that refuses some rows.
func (w *delimited) WriteEncoded(shape stream.Shape, text []byte) (bool, error) {
	if w.out.Continue != nil || !w.union.fits(shape) {
		return false, nil
	}
	return true, w.writeLines(text)
}

func (w *delimited) writeLines(text []byte) error {
	if !w.begun {
		return w.held.add(text, len(w.union.headings))
	}
	_, err := w.out.Write(text)
	return err
}

// start learns what it can from the first row.
func (w *delimited) start(first stream.Row) error {
	w.union.align(first)
	switch {
	case w.out.Continue != nil && !w.union.plain:
		return w.adoptHeadings()
	case w.union.plain,
		w.out.HasFixedColumns && w.out.Columns() != nil && slices.Equal(w.out.Columns(), w.union.keys()):
		return w.begin()
	}
	return nil
}

// adoptHeadings takes the columns from the line of the file that names all the first record's.
func (w *delimited) adoptHeadings() error {
	own := w.union.keys()
	best, missing := []string(nil), own
	for _, line := range w.above {
		keys := value.NewTableClass(line).Keys()
		lacked := slices.DeleteFunc(slices.Clone(own), func(key string) bool { return slices.Contains(keys, key) })
		if len(lacked) < len(missing) {
			best, missing = keys, lacked
		}
	}
	if len(missing) > 0 {
		return fmt.Errorf("a record has the column %s, which the file's headings lack", value.Repr(missing[0]))
	}
	w.union, w.begun = union{started: true}, true
	for _, key := range best {
		w.union.add(key, key)
	}
	return nil
}

// begin writes what stands above the rows.
func (w *delimited) begin() error {
	w.begun = true
	var text []byte
	if w.style.excel && w.out.Continue == nil {
		text = append(text, byteOrderMark...)
	}
	if len(w.union.headings) > 0 {
		text = w.style.appendLine(text, value.ListOf(w.union.headings).Items)
	}
	_, err := w.out.Write(text)
	return err
}

func (w *delimited) End() error {
	if w.begun {
		return nil
	}
	if !w.union.started {
		w.union.headings = w.out.Columns()
	}
	if err := w.begin(); err != nil || len(w.union.headings) == 0 {
		return err
	}
	return w.held.copyTo(checked{w.out, w.out.Thread}, w.style, len(w.union.headings))
}

func (w *delimited) Close() error { return w.held.close() }

// checked looks for an interrupt before each write.
type checked struct {
	io.Writer
	thread *value.Thread
}

func (w checked) Write(text []byte) (int, error) {
	if err := w.thread.Check(); err != nil {
		return 0, err
	}
	return w.Writer.Write(text)
}
