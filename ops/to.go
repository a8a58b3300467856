package ops

import (
	"marceau/internal/pipeline/op"
)

var appendFlag = op.Flag{Short: 'a', Long: "append", Help: "Add to the end of FILE."}

func init() {
	declare(op.Op{
		Name:    "to",
		Summary: "Write records in a format, to a file or as lines.",
		Details: "The format comes from a flag, or else from the name of FILE, which is replaced as `write` does it. " +
			"Without FILE it emits the lines or the bytes, for the output, a program or `>`. " +
			"Rows that are not records are written without headings.\n\n" +
			"In CSV and TSV a cell is quoted only if it must be, None is empty, dates are ISO and nested values are " +
			"JSON. Records whose keys may vary wait in a temporary file, and get the union of their columns. " +
			"In JSON, NaN and the infinities are null.",
		MayDrain:  true,
		Flags:     append(writeFormats.flags(), appendFlag),
		Exclusive: [][]string{writeFormats.names()},
		Operands: []op.Operand{
			{Name: "FILE", Kind: op.Path, Optional: true, Help: "Where to write. It takes `~` but no wildcards."},
		},
		Writes: op.Converts,
		Examples: []op.Example{
			{Run: "([o(item='tea'), o(item='jam, red', n=2)]) | expand | to --csv",
				Want: "item,n\ntea,\n\"jam, red\",2\n"},
			{Run: "(o(n=1.5)) | to n.json.gz\nfrom n.json.gz | to --jsonl", Want: "{\"n\": 1.5}\n"},
		},
		Start: startTo,
	})
}

func startTo(c *op.Call) (op.Stage, error) {
	if c.Has("append") && !c.Has("FILE") {
		return op.Stage{}, c.UsageError("--append needs a FILE")
	}
	if formatsForArrow(c) {
		c.OutputColumns = c.InputColumns
		return op.Stage{Push: c.Emit, PushBatch: c.EmitBatch}, nil
	}
	c.Drains = c.Has("FILE")
	return startExport(c, c)
}
