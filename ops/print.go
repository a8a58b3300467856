package ops

import (
	"cmp"

	"marceau/internal/format/show"
	"marceau/internal/pipeline/op"
	"marceau/internal/stream"
	"marceau/internal/types/color"
	"marceau/internal/value"
)

func init() { declared.Print = &op.Op{Name: "print", Start: startPrint} }

func startPrint(c *op.Call) (op.Stage, error) {
	if _, captures := c.Shell.(op.Capturing); captures {
		return op.Stage{Push: withPaths(printLines(c, show.NewLines(c.Thread)))}, nil
	}
	if !c.Shell.Output().IsTerminal() {
		return op.Stage{
			Push:     printLines(c, show.NewLines(c.Thread)),
			Needs:    needsBoxed,
			NewTaker: func() op.Taker { return printTaker(c) },
		}, nil
	}
	p := &terminalPrinter{call: c, plain: printLines(c, show.TerminalLines(c.Thread))}
	return op.Stage{Push: p.push, Close: func(error) error { return p.endTable() }}, nil
}

// withPaths turns a File into its path, as a word does. $(pwd) is no use as a line of a listing.
func withPaths(next stream.Sink) stream.Sink {
	return func(row stream.Row) error {
		if path, ok := row.Value.(value.PathLike); ok {
			row.Value = path.FSPath()
		}
		return next(row)
	}
}

func printLines(c *op.Call, lines *show.Lines) stream.Sink {
	output := c.Shell.Output()
	var line []byte
	return func(row stream.Row) error {
		if ok, err := c.Attempt(op.NoRow, func() { line = lines.Append(line[:0], row) }); !ok {
			return err
		}
		line = append(line, '\n')
		_, err := output.Write(line)
		return err
	}
}

// terminalPrinter shows each run of records as a table.
type terminalPrinter struct {
	call  *op.Call
	plain stream.Sink
	table *show.LiveTable // Set during a run of records.
}

func (p *terminalPrinter) push(row stream.Row) error {
	if row.Value == nil && op.Service[op.Startup](p.call.Shell.Services()).Running {
		return nil // Calls such as (set_prompt(...)) would greet every shell with None.
	}
	if !show.IsRecord(row) {
		return cmp.Or(p.endTable(), p.plain(row))
	}
	if p.table == nil {
		output, environ := p.call.Shell.Output(), p.call.Shell.Environ()
		p.table = show.NewLiveTable(show.Table{Bold: color.Enabled(environ, output),
			Limit: show.Width(output, environ)}, output)
	}
	return addEntry(p.call, row, p.table.Add)
}

func (p *terminalPrinter) endTable() error {
	table := p.table
	p.table = nil
	if table == nil {
		return nil
	}
	return table.End()
}

func needsBoxed(*stream.KeyTree) *stream.KeyTree { return &stream.KeyTree{Whole: true, Boxed: true} }
