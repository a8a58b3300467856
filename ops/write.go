package ops

import (
	"cmp"
	"io"
	"os"

	"marceau/internal/diag"
	"marceau/internal/op"
	"marceau/internal/outfile"
	"marceau/internal/program"
	"marceau/internal/reader"
	"marceau/internal/stream"
	"marceau/internal/syntax"
	"marceau/internal/walk"
	"marceau/internal/writer"
)

func init() {
	declare(op.Op{
		Name:    "write",
		Summary: "Write each row as a line, to the output or a file, and pass it on.",
		Details: "`> FILE` is short for `write FILE`, and `>> FILE` for `write --append FILE`. " +
			"At the end of a command it prints nothing more. A file named `.gz` or `.zst` is compressed.\n\n" +
			"An existing file is replaced in one step when the command ends. It is left as it was if the command fails " +
			"or is interrupted and, where the command also reads it, after any error row or failing executable.",
		Place:  op.Anywhere,
		Drains: true,
		Flags: []op.Flag{
			{Short: 'c', Long: "csv", Help: "Write fields with commas between. Records are spread by the first one's keys."},
			{Short: 't', Long: "tsv", Help: "The same, with tabs."},
			{Short: 'j', Long: "json", Help: "Write one JSON array of all the rows."},
			{Long: "jsonl", Help: "Write one JSON value a line."},
			{Short: 'f', Long: "format", Value: "FORMAT", Help: "Write `FORMAT.format(*fields)`."},
			{Short: 'h', Long: "headings", Help: "Start a table with the names of its columns."},
			{Long: "excel", Help: "Write a table for a spreadsheet: mark it as UTF-8, and keep text from becoming a formula."},
			{Short: 'a', Long: "append", Help: "Add to the end of FILE."},
		},
		Exclusive: [][]string{{"csv", "tsv", "json", "jsonl", "format"}},
		Operands: []op.Operand{
			{Name: "FILE", Kind: op.Path, Optional: true, Help: "Where to write. It takes `~` but no wildcards."},
		},
		Examples: []op.Example{
			{Run: "gen 2 | (n: (n, n / 4)) | write --format '{}: {:.0%}'", Want: "0: 0%\n1: 25%\n"},
			{Run: "(o(item='tea', n=3)) | write --csv --headings", Want: "\"item\",\"n\"\n\"tea\",3\n"},
			{Run: "(o(item='tea', n=3)) | write --jsonl", Want: "{\"item\": \"tea\", \"n\": 3}\n"},
		},
		Start: startWrite,
	})
}

// writing is one run of write.
type writing struct {
	*op.Call
	name   string
	format writer.Format
	line   []byte
	// target is nil until the first row, so that a command that cannot start changes nothing.
	target     io.Writer
	file       *outfile.File
	compressor io.WriteCloser
}

func startWrite(c *op.Call) (op.Stage, error) {
	if err := checkWrite(c); err != nil {
		return op.Stage{}, err
	}
	w := &writing{Call: c, format: writeFormat(c)}
	if c.Has("FILE") {
		var err error
		if w.name, err = walk.Name(c, c.Arg("FILE")); err != nil {
			return op.Stage{}, err
		}
		if program.Redirect(c, w.name) {
			return op.Stage{}, nil
		}
	}
	return op.Stage{Push: w.push, End: w.end, Close: w.close}, nil
}

func checkWrite(c *op.Call) error {
	switch {
	case c.First && c.Syntax.Form != syntax.Shorthand:
		return diag.At(c.Syntax.Name, "it needs rows piped in, so it cannot come first")
	case c.Has("append") && !c.Has("FILE"):
		return c.UsageError("--append needs a FILE")
	case c.Has("append") && c.Has("json"):
		return diag.At(c.Arg("append").Syntax, "a JSON array cannot be added to").WithHint("use --jsonl")
	}
	return needsTable(c, "headings", "excel")
}

// needsTable refuses flags that mean nothing without --csv or --tsv.
func needsTable(c *op.Call, flags ...string) error {
	for _, flag := range flags {
		if c.Has(flag) && !c.Has("csv") && !c.Has("tsv") {
			return diag.At(c.Arg(flag).Syntax, "--%s needs --csv or --tsv", flag)
		}
	}
	return nil
}

func writeFormat(c *op.Call) writer.Format {
	switch {
	case c.Has("csv"):
		return &writer.CSV{Separator: ',', Headings: c.Has("headings"), Excel: c.Has("excel")}
	case c.Has("tsv"):
		return &writer.CSV{Separator: '\t', Headings: c.Has("headings"), Excel: c.Has("excel")}
	case c.Has("json"):
		return writer.JSON(c.Thread)
	case c.Has("jsonl"):
		return writer.JSONLines(c.Thread)
	case c.Has("format"):
		return writer.Template(c.Thread, c.Text("format"))
	}
	return writer.Text(c.Thread)
}

func (w *writing) open() (err error) {
	switch {
	case w.target != nil:
		return nil
	case !w.Has("FILE"):
		w.target = w.Shell.Output()
	default:
		if w.file, err = outfile.Open(w.Call, w.name, w.Has("append")); err != nil {
			return err
		}
		if w.compressor, err = writer.Compressor(w.name, w.file); err != nil {
			return err
		}
		w.target = cmp.Or[io.Writer](w.compressor, w.file)
		if table, ok := w.format.(*writer.CSV); ok && table.Headings && w.Has("append") && w.file.HadContent {
			table.Above = w.oldHeadings(table.Separator)
		}
	}
	if w.Has("excel") && (w.file == nil || !w.file.HadContent) {
		return w.write([]byte("\ufeff"))
	}
	return nil
}

// oldHeadings gives the first line of the file that is being added to, if it can be read.
func (w *writing) oldHeadings(separator byte) []string {
	old, err := os.Open(w.Thread.Path(w.name))
	if err != nil {
		return nil
	}
	defer old.Close()
	return reader.FirstRecord(w.Thread.Context(), old, string(separator))
}

func (w *writing) write(text []byte) (err error) {
	if w.file == nil || !w.file.MayBlock {
		_, err = w.target.Write(text)
		return err
	}
	w.Thread.Wait(func() { _, err = w.target.Write(text) })
	return cmp.Or(w.Thread.Interrupted(), err)
}

func (w *writing) push(row stream.Row) error {
	if err := w.open(); err != nil {
		return err
	}
	ok, err := w.Attempt(row, func() { w.line = w.format.Append(w.line[:0], row) })
	if ok {
		err = w.write(w.line)
	}
	if err != nil || w.Last {
		return err
	}
	return w.Emit(row)
}

// end closes the file at once, so that it is whole before later stages end.
func (w *writing) end() error {
	if err := w.open(); err != nil {
		return err
	}
	if err := w.write([]byte(w.format.End())); err != nil {
		return err
	}
	return w.close(nil)
}

func (w *writing) close(failure error) (err error) {
	file := w.file
	if w.file = nil; file == nil {
		return nil
	}
	w.Thread.Wait(func() {
		if w.compressor != nil {
			err = w.compressor.Close()
		}
		err = cmp.Or(err, file.Close(cmp.Or(failure, err)))
	})
	return err
}
