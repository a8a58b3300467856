package ops

import (
	"errors"
	"slices"
	"strings"

	"marceau/internal/format/infer"
	"marceau/internal/format/reader"
	"marceau/internal/pipeline/op"
	"marceau/internal/stage/walk"
	"marceau/internal/stream/diag"
	"marceau/internal/syntax"
)

func init() {
	declare(op.Op{
		Name:    "from",
		Summary: "Emit the records of files, with a type for each column.",
		Details: "It reads the files that are named, in turn, or else the Files, text or bytes that are piped in, " +
			"or else the standard input. " +
			"The format comes from a flag, else from the name, else from the content. " +
			"A JSON array gives its elements as it is read.\n\n" +
			"A column of a text table is int, float, Decimal, bool, date or datetime if all its cells in the first " +
			"10,000 lines are, and otherwise str, so `01234` stays as it is. An empty cell is None. " +
			"A later cell that does not fit stays text, with a warning.",
		Place: op.Anywhere,
		Flags: slices.Concat(readFormats.flags(), []op.Flag{
			{Long: "text", Value: "A,B", Help: "Keep these columns as text; `'*'` is all of them."},
			{Long: "dayfirst", Help: "Read 03/04/2024 as the 3rd of April, unless its column shows otherwise."},
			{Long: "monthfirst", Help: "Read it as March the 4th."},
			{Long: "names", Value: "A,B", Help: "Name the columns of a CSV or TSV table that has no headings."},
		}, inputFlags),
		Exclusive: [][]string{readFormats.names(), {"dayfirst", "monthfirst"}, walk.DepthNames},
		Operands: []op.Operand{
			{Name: "NAME", Kind: op.Path, Optional: true, Many: true,
				Help: "Files, folders and wildcards, as for `ls`."},
		},
		Examples: []op.Example{
			{Run: "(['zip;price', '01234;2,50']) | expand | from | (r: (r.zip, r.price))", Want: "('01234', 2.5)\n"},
			{Run: "('{\"data\": [{\"id\": 7}]}') | from --at data | (r: r.id)", Want: "7\n"},
		},
		Start: startFrom,
	})
}

func startFrom(c *op.Call) (op.Stage, error) {
	options, err := readOptions(c)
	if err != nil {
		return op.Stage{}, err
	}
	if chosen := readFormats.chosen(c); chosen == nil {
		options.Format = reader.Unknown
	} else if err := readFormats.checkFlags(c, chosen); err != nil {
		return op.Stage{}, err
	}
	options.Headings = reader.UseHeadings
	options.Records = &reader.Records{Text: listedNames(c, "text"), Names: listedNames(c, "names")}
	if c.Has("dayfirst") {
		options.Records.Order = infer.DayFirst
	} else if c.Has("monthfirst") {
		options.Records.Order = infer.MonthFirst
	}
	stage, err := inputStage(c, options)
	if failure, ok := errors.AsType[*diag.Error](err); ok && isPythonImport(c) {
		failure.Hint = "to import a name from a module, write import MODULE NAME"
	}
	return stage, err
}

func isPythonImport(c *op.Call) bool {
	if len(c.Syntax.Args) < 2 {
		return false
	}
	word, ok := c.Syntax.Args[1].(*syntax.Word)
	if !ok {
		return false
	}
	text, _ := word.Literal()
	return text == "import"
}

func listedNames(c *op.Call, flag string) []string {
	if !c.Has(flag) {
		return nil
	}
	return strings.Split(c.Text(flag), ",")
}
