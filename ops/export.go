package ops

import (
	"bytes"
	"cmp"
	"errors"
	"io"
	"strings"
	"sync/atomic"

	"marceau/internal/format"
	"marceau/internal/format/reader"
	"marceau/internal/format/writer"
	"marceau/internal/pipeline/op"
	"marceau/internal/stage/outfile"
	"marceau/internal/stage/walk"
	"marceau/internal/stream"
	"marceau/internal/stream/diag"
	"marceau/internal/value"
)

// export is one run of to, or of a write in a format that it shares with to.
type export struct {
	*op.Call
	format *format.Format
	flags  format.Flags
	name   string
	// passesOn is set if the rows themselves go to the next stage.
	passesOn bool
	// writer is nil until the first row, so that a command that cannot start changes nothing.
	writer format.Writer
	file   *outfile.Target
	// batchWriter is that writer, for the workers, if it takes batches.
	batchWriter atomic.Pointer[format.BatchWriter]
}

// startExport starts a stage with the format and the flags that another may hold.
func startExport(c, flagged *op.Call) (stage op.Stage, err error) {
	e := &export{Call: c, format: writeFormats.chosen(flagged)}
	e.passesOn = flagged.Op.Writes == op.WritesAndPasses && !c.Last && !(onlyFormats(c) && c.After.Op.OwnFlags)
	if c.Has("FILE") {
		e.name, err = walk.Name(c, c.Arg("FILE"))
		if err != nil {
			return stage, err
		}
	}
	if err := e.settleFormat(flagged); err != nil {
		return stage, err
	}
	c.EmitsContent = e.format.Binary && !e.passesOn
	stage = op.Stage{Push: e.push, End: e.end, Close: e.close}
	if !e.passesOn && (c.Has("FILE") || e.printsDirectly() || c.After != nil && c.After.Op.OwnFlags) {
		stage.NewTaker = e.newTaker
	}
	return stage, checkCompression(c, e.name)
}

func (e *export) settleFormat(flagged *op.Call) (err error) {
	if e.format == nil {
		e.format = format.ByName(e.name)
	}
	choices := "name one: --" + strings.Join(writeFormats.names(), ", --")
	switch {
	case e.format == nil && e.Has("FILE"):
		return diag.At(e.Arg("FILE").Syntax, "the name %s shows no format", value.Repr(e.name)).WithHint(choices)
	case e.format == nil:
		return diag.At(e.Syntax, "it needs a format, or a FILE whose name shows one").WithHint(choices)
	case e.format.Writing == nil:
		return diag.At(e.Syntax, "%s can be read, but not written", e.format.Name).WithHint(choices)
	case e.Has("append") && !e.format.Writing.Appendable:
		return diag.At(e.Arg("append").Syntax, "a %s file cannot be added to", strings.ToUpper(e.format.Name)).
			WithHint("use --jsonl or --csv")
	case e.format.Binary && e.printsDirectly() && e.Shell.Output().IsTerminal():
		return diag.At(e.Syntax, "%s is binary, and no use on a terminal", e.format.Name).WithHint("name a FILE")
	}
	e.flags, err = writeFormats.given(flagged)
	if err == nil && flagged.Has("delimiter") {
		e.flags["delimiter"], err = readDelimiter(flagged.Arg("delimiter"))
	}
	return cmp.Or(err, writeFormats.checkFlags(flagged, e.format))
}

func (e *export) printsDirectly() bool {
	return !e.Has("FILE") &&
		(e.passesOn || e.Last && e.Op.Writes == op.WritesAndPasses ||
			e.After != nil && e.After.Op == e.Shell.Operators().Print)
}

func (e *export) open(hasRows bool) (err error) {
	if e.writer != nil {
		return nil
	}
	out := &format.Output{Flags: e.flags, Thread: e.Thread, Warn: e.Warn, Environ: e.Shell.Environ(), LineEnd: "\n",
		Columns: e.InputColumns, HasFixedColumns: e.HasFixedColumns()}
	switch {
	case e.Has("FILE"):
		e.file, err = e.openFile(hasRows)
		if err != nil {
			return err
		}
		if e.file.HadContent && !hasRows {
			return nil
		}
		e.fitToFile(out)
	case e.printsDirectly():
		out.Writer = e.Shell.Output()
	case e.format.Binary:
		out.Writer = bytesEmitter{e.Call}
	case e.After != nil && e.After.Op.OwnFlags:
		out.Writer = &lineEmitter{call: e.Call}
	default:
		out.Writer = &lineSplitter{call: e.Call}
	}
	e.writer, err = writer.Open(e.format, out)
	if batches, ok := e.writer.(format.BatchWriter); ok {
		e.batchWriter.Store(&batches)
	}
	return err
}

func (e *export) openFile(hasRows bool) (*outfile.Target, error) {
	if e.format.Binary {
		return outfile.OpenBinaryTarget(e.Call, e.name, e.Has("append"), hasRows, e.format.Sniff)
	}
	return outfile.OpenTarget(e.Call, e.name, e.Has("append"), hasRows, nil)
}

func (e *export) fitToFile(out *format.Output) {
	if !format.HasFlag(e.format.Writing.Flags, "delimiter") {
		e.file.DropCodePage()
	}
	head, lineEnd := e.file.Dialect()
	out.Writer, out.LineEnd = encoded{e.file}, lineEnd
	if head != "" {
		out.Continue = func(usual string) (string, [][]string, error) {
			return reader.Continuation(e.Thread.Context(), usual, head)
		}
	}
}

func (e *export) push(row stream.Row) error {
	if err := e.open(true); err != nil {
		return err
	}
	var failure error
	ok, err := e.Attempt(row, func() { failure = e.writer.Write(row) })
	if ok && e.file != nil {
		e.file.NoRows = false
	}
	if err := cmp.Or(err, failure); err != nil || !e.passesOn {
		return err
	}
	return e.Emit(row)
}

// end closes the file at once, so that it is whole before later stages end.
func (e *export) end() error {
	err := e.open(false)
	if err == nil && e.writer != nil {
		err = e.writer.End()
	}
	if err != nil {
		return err
	}
	return e.close(nil)
}

func (e *export) close(failure error) (err error) {
	if closer, ok := e.writer.(io.Closer); ok {
		err = closer.Close()
	}
	file := e.file
	e.writer, e.file = nil, nil
	if file == nil {
		return err
	}
	return errors.Join(err, file.Close(failure))
}

// encoded writes whole characters in a file's encoding.
type encoded struct{ file *outfile.Target }

func (w encoded) Write(text []byte) (int, error) {
	_, err := w.file.Write(w.file.Convert(text))
	return len(text), err
}

// bytesEmitter emits what is written as rows of bytes.
type bytesEmitter struct{ call *op.Call }

func (w bytesEmitter) Write(data []byte) (int, error) {
	return len(data), w.call.Emit(stream.Of(value.Bytes(data)))
}

// lineSplitter emits a row for each line that is written.
type lineSplitter struct {
	call    *op.Call
	pending []byte
}

func (w *lineSplitter) Write(text []byte) (int, error) {
	for piece := range bytes.Lines(text) {
		line, ended := bytes.CutSuffix(piece, []byte("\n"))
		w.pending = append(w.pending, line...)
		if !ended {
			break
		}
		row := stream.Of(string(w.pending))
		w.pending = w.pending[:0]
		if err := w.call.EmitRow(row); err != nil {
			return 0, err
		}
	}
	return len(text), nil
}
