package ops

import (
	"bytes"
	"cmp"
	"io"
	"slices"

	"marceau/internal/format/writer"
	"marceau/internal/pipeline/op"
	"marceau/internal/stage/outfile"
	"marceau/internal/stage/program"
	"marceau/internal/stage/walk"
	"marceau/internal/stream"
	"marceau/internal/stream/diag"
	"marceau/internal/syntax"
)

func init() {
	declare(op.Op{
		Name:    "write",
		Summary: "Write each row as a line, to the output or a file, and pass it on.",
		Details: "`> FILE` is short for `write FILE`, and `>> FILE` for `write --append FILE`. " +
			"At the end of a command it prints nothing more. A file named `.gz` or `.zst` is compressed. " +
			"In a table, records are spread by the first one's keys. " +
			"With a format and no FILE, directly before an arrow or a program, it sends its lines there.\n\n" +
			"An existing file is replaced in one step when the command ends. It is left as it was if the command fails " +
			"or is interrupted and, where the command also reads it, after any error row or failing executable.",
		Place:  op.Anywhere,
		Drains: true,
		Flags: append(writeFormats.flags(),
			op.Flag{Short: 'f', Long: "format", Value: "FORMAT", Help: "Write `FORMAT.format(*fields)`."},
			op.Flag{Short: 'h', Long: "headings", Help: "Start a table with the names of its columns."},
			appendFlag),
		Exclusive: [][]string{append(writeFormats.names(), "format")},
		Operands: []op.Operand{
			{Name: "FILE", Kind: op.Path, Optional: true, Help: "Where to write. It takes `~` but no wildcards."},
		},
		KeepsColumns: true,
		Writes:       op.WritesAndPasses,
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
	excel  bool
	line   []byte
	// target is nil until the first row, so that a command that cannot start changes nothing.
	target io.Writer
	file   *outfile.Target
	// feeds is set if the lines go to the next stage, in the place of the rows.
	feeds bool
	// stride is how many rows later stages get through quickly.
	stride int
}

func startWrite(c *op.Call) (op.Stage, error) {
	if err := checkWrite(c); err != nil {
		return op.Stage{}, err
	}
	if formatsForArrow(c) {
		return op.Stage{Push: c.Emit}, nil
	}
	flags := c
	if c.Before != nil && formatsForArrow(c.Before) {
		flags = c.Before
	}
	if flags.Op.Writes == op.Converts || writesAsTo(flags) {
		return startExport(c, flags)
	}
	if c.Has("append") && flags.Has("json") {
		return op.Stage{}, diag.At(c.Arg("append").Syntax, "a JSON array cannot be added to").WithHint("use --jsonl")
	}
	w := &writing{Call: c, format: writeFormat(flags), excel: flags.Has("excel")}
	w.feeds = onlyFormats(c) && c.After.Op.OwnFlags
	if c.Has("FILE") {
		var err error
		w.name, err = walk.Name(c, c.Arg("FILE"))
		if err != nil {
			return op.Stage{}, err
		}
		if program.Redirect(c, w.name) {
			return op.Stage{}, nil
		}
		if c.Syntax.Form == syntax.Shorthand && c.Last && c.Before != nil && c.Before.Op.Control {
			return op.Stage{Push: w.push, TakeBytes: w.takeBytes, End: w.end, Close: w.close}, nil
		}
		if err := checkCompression(c, w.name); err != nil {
			return op.Stage{}, err
		}
	}
	return op.Stage{Push: w.push, End: w.end, Close: w.close, NewTaker: w.newTaker()}, nil
}

func checkCompression(c *op.Call, name string) error {
	if compression := outfile.CompressionFor(name); !compression.IsWritable() {
		return diag.At(c.Arg("FILE").Syntax, "only .gz, .zst and .xz can be written, and %s is none of them",
			name).
			WithHint("use one of those, or pipe the rows to the program: ... | " + string(compression) + " > FILE")
	}
	return nil
}

// writesAsTo tells the formats that write has no way of its own for.
func writesAsTo(c *op.Call) bool {
	chosen := writeFormats.chosen(c)
	return chosen != nil && !slices.Contains([]string{"csv", "tsv", "json", "jsonl"}, chosen.Name) || c.Has("indent")
}

// onlyFormats tells a to, or a write that has a format, with no FILE and a stage after it.
func onlyFormats(c *op.Call) bool {
	formats := c.Op.Writes == op.Converts ||
		c.Op.Writes == op.WritesAndPasses && (writeFormats.chosen(c) != nil || c.Has("format"))
	return formats && c.After != nil && !c.Has("FILE")
}

// formatsForArrow tells a stage that leaves its work to the > or >> after it, which knows the file.
func formatsForArrow(c *op.Call) bool {
	return onlyFormats(c) && c.After.Op.Writes == op.WritesAndPasses && c.After.Syntax.Form == syntax.Shorthand
}

func checkWrite(c *op.Call) error {
	switch {
	case c.First && c.Syntax.Form != syntax.Shorthand:
		return diag.At(c.Syntax.Name, "it needs rows piped in, so it cannot come first")
	case c.Has("append") && !c.Has("FILE"):
		return c.UsageError("--append needs a FILE")
	}
	if c.Has("delimiter") {
		if separator, err := readDelimiter(c.Arg("delimiter")); err != nil {
			return err
		} else if len(separator) > 1 {
			return diag.At(c.Arg("delimiter").Syntax, "--delimiter wants an ASCII character").WithHint("`to` takes any")
		}
	}
	return cmp.Or(needsTable(c, "headings"), writeFormats.checkFlags(c, writeFormats.chosen(c)))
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
	case c.Has("delimiter"):
		separator, _ := readDelimiter(c.Arg("delimiter")) // It has been checked.
		return &writer.CSV{Separator: separator[0], Headings: c.Has("headings"), Excel: c.Has("excel")}
	case c.Has("csv"):
		return &writer.CSV{Separator: ',', Headings: c.Has("headings"), Excel: c.Has("excel")}
	case c.Has("tsv"):
		return &writer.CSV{Separator: '\t', Headings: c.Has("headings"), Excel: c.Has("excel")}
	case c.Has("json"):
		return writer.JSON(jsonLines(c))
	case c.Has("jsonl"):
		return jsonLines(c)
	case c.Has("format"):
		return writer.Template(c.Thread, c.Text("format"))
	}
	return writer.Text(c.Thread)
}

func jsonLines(c *op.Call) *writer.JSONLines {
	return writer.NewJSONLines(c.Thread, func() {
		op.Warn(c.Shell,
			"%s: write: NaN and Infinity are not JSON, and other programs may refuse them; None gives null",
			c.Syntax.Position())
	})
}

func (w *writing) open(hasRows bool) (err error) {
	switch {
	case w.target != nil:
		return nil
	case w.feeds:
		w.target = &lineEmitter{call: w.Call}
	case !w.Has("FILE"):
		w.target = w.Shell.Output()
	default:
		if err := checkCompression(w.Call, w.name); err != nil {
			return err
		}
		w.file, err = outfile.OpenTarget(w.Call, w.name, w.Has("append"), hasRows, w.format)
		if err != nil {
			return err
		}
		w.target = w.file
	}
	if w.excel && (w.file == nil || !w.file.HadContent) {
		_, err = w.target.Write([]byte("\ufeff"))
	}
	return err
}

// takeBytes lets a program in a block write the file as it would just before the arrow.
func (w *writing) takeBytes() (sink op.ByteSink, err error) {
	if w.file == nil {
		w.file, err = outfile.OpenForBytes(w.Call, w.name, w.Has("append"))
		if err != nil {
			return nil, err
		}
		w.target = w.file
	}
	return func(data []byte) error {
		_, err := w.file.Write(data)
		return err
	}, nil
}

func (w *writing) push(row stream.Row) error {
	if err := w.open(true); err != nil {
		return err
	}
	ok, err := w.Attempt(row, func() {
		w.line = w.format.Append(w.line[:0], row)
		if w.file != nil {
			w.line = w.file.Convert(w.line)
			w.file.NoRows = false
		}
	})
	if ok {
		_, err = w.target.Write(w.line)
	}
	if err != nil || !w.passesOn() {
		return err
	}
	return w.Emit(row)
}

// end closes the file at once, so that it is whole before later stages end.
func (w *writing) end() error {
	if err := w.open(false); err != nil {
		return err
	}
	if err := w.writeLoneHeadings(); err != nil {
		return err
	}
	if _, err := w.target.Write([]byte(w.format.End())); err != nil {
		return err
	}
	return w.close(nil)
}

// writeLoneHeadings gives a table that has had no row its headings, if they are known.
func (w *writing) writeLoneHeadings() error {
	table, ok := w.format.(*writer.CSV)
	if !ok || w.file != nil && w.file.HadContent {
		return nil
	}
	_, err := w.target.Write(table.LoneHeadings(w.InputColumns()))
	return err
}

func (w *writing) close(failure error) error {
	file := w.file
	w.file = nil
	if file == nil {
		return nil
	}
	return file.Close(failure)
}

// lineEmitter sends whole lines of text to a program, which puts the last line end back.
type lineEmitter struct {
	call    *op.Call
	pending []byte
}

func (e *lineEmitter) Write(text []byte) (int, error) {
	e.pending = append(e.pending, text...)
	end := bytes.LastIndexByte(e.pending, '\n')
	if end < 0 {
		return len(text), nil
	}
	lines := string(e.pending[:end])
	e.pending = append(e.pending[:0], e.pending[end+1:]...)
	return len(text), e.call.Emit(stream.Of(lines))
}
