package ops

import (
	"fmt"
	"io/fs"
	"os"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"marceau/internal/base/charset"
	"marceau/internal/format/reader"
	"marceau/internal/pipeline/op"
	"marceau/internal/stage/infile"
	"marceau/internal/stage/program"
	"marceau/internal/stage/walk"
	"marceau/internal/stream"
	"marceau/internal/stream/diag"
	"marceau/internal/syntax"
	"marceau/internal/types/file"
	"marceau/internal/value"
)

func init() {
	declare(op.Op{
		Name:    "read",
		Summary: "Emit the lines or records of files.",
		Details: "It reads the files that are named, or else the Files that are piped in, or else the standard input. " +
			"With a format flag it emits the cells of each line of a table, or each JSON document, " +
			"and also reads piped text, or a program's output. " +
			"`FILE <` is short for `read FILE`.\n\n" +
			"Compression (gzip, zstd, bzip2), UTF-16, a table's separator and the titles above its headings are " +
			"found out from each file. Cells stay strings. A bad line is an error row, and the rest is still read.",
		Place: op.Anywhere,
		Flags: slices.Concat(readFormats.flags(), []op.Flag{
			{Short: 'h', Long: "headings",
				Help: "Make each line of a table one value, whose fields the headings name."},
			{Short: 's', Long: "skip-headings", Help: "Drop a table's headings."},
			{Short: 'l', Long: "label", Help: "Put the File first in each row."},
		}, inputFlags),
		Exclusive: [][]string{readFormats.names(), {"headings", "skip-headings"}, walk.DepthNames},
		Operands: []op.Operand{
			{Name: "NAME", Kind: op.Path, Optional: true, Many: true,
				Help: "Files, folders and wildcards, as for `ls`."},
		},
		EmitsTextCells: func(c *op.Call) bool { return c.Has("csv") || c.Has("tsv") },
		Examples: []op.Example{
			{Run: "gen 2 > n.txt\nread --label n.txt", Want: "(n.txt, '0')\n(n.txt, '1')\n"},
			{
				Run:  "(['Item;Unit Price', 'tea;2,50']) | expand > stock.csv\nread -ch stock.csv | (r: (r.item, r['Unit Price']))",
				Want: "('tea', '2,50')\n",
			},
		},
		Start: startRead,
	})
}

// inputFlags are those of read and from for any format.
var inputFlags = append([]op.Flag{
	{Long: "encoding", Value: "NAME", Help: "The encoding, by its name in Python."},
	{Long: "skip", Value: "N", Kind: op.Integer, Help: "Drop the first N lines of each file, and look for no titles."},
	{Long: "follow", Help: "Go on reading as the files grow."},
}, walk.DepthFlags...)

func startRead(c *op.Call) (op.Stage, error) {
	options, err := readOptions(c)
	if err == nil {
		err = needsTable(c, "headings", "skip-headings")
	}
	if err == nil {
		err = readFormats.checkFlags(c, readFormats.chosen(c))
	}
	if err != nil {
		return op.Stage{}, err
	}
	if c.Has("label") && options.Format == reader.Other {
		return op.Stage{}, diag.At(c.Arg("label").Syntax, "--label goes only with lines, tables of text and JSON")
	}
	return inputStage(c, options)
}

// inputStage reads the files that are named, or what is piped in, or the standard input.
func inputStage(c *op.Call, options reader.Options) (stage op.Stage, err error) {
	files := infile.New(c, options, c.Has("label"), c.Has("follow"))
	stage = op.Stage{End: files.End, Close: files.Close}
	switch {
	case !c.First && c.Has("NAME"):
		err = diag.At(c.Arg("NAME").Syntax, "it reads either the files named or those piped in, not both")
	case !c.First:
		stage.Push = func(row stream.Row) error { return readPiped(c, files, row) }
		if options.Format != reader.Text {
			program.WantBytes(c)
			stage.Push = func(row stream.Row) error { return readPipedContent(c, files, row) }
		}
	case c.Has("NAME"):
		stage.Run, err = readNamed(c, files, options.Records != nil)
	default:
		stage.Run = files.ReadStdin
	}
	return stage, err
}

func readOptions(c *op.Call) (options reader.Options, err error) {
	options.Flags, err = readFormats.given(c)
	if err != nil {
		return options, err
	}
	if c.Has("headings") {
		options.Headings = reader.UseHeadings
	} else if c.Has("skip-headings") {
		options.Headings = reader.SkipHeadings
	}
	if c.Has("skip") {
		options.Skip = new(c.Int("skip", 0))
		options.Flags["skip"] = strconv.Itoa(*options.Skip)
		if *options.Skip < 0 {
			return options, diag.At(c.Arg("skip").Syntax, "--skip cannot be negative")
		}
	}
	if c.Has("encoding") {
		var known bool
		options.Encoding, known = charset.Lookup(c.Text("encoding"))
		if !known {
			return options, diag.At(c.Arg("encoding").Syntax, "unknown encoding %s", value.Repr(c.Text("encoding"))).
				WithHint("common ones are utf-8, utf-16, windows-1252, latin-1, shift_jis and gbk")
		}
	}
	if c.Has("delimiter") {
		options.Separator, err = readDelimiter(c.Arg("delimiter"))
		if err != nil {
			return options, err
		}
	}
	if c.Has("quotes") {
		var known bool
		options.Quotes, known = quoteStyles[c.Text("quotes")]
		if !known {
			return options, diag.At(c.Arg("quotes").Syntax, "--quotes wants double, backslash, strict or none")
		}
	}
	options.Comment = c.Text("comment")
	if chosen := readFormats.chosen(c); chosen != nil {
		options = options.With(chosen)
	}
	return options, nil
}

var quoteStyles = map[string]reader.Quotes{
	"double":    reader.DoubledQuotes,
	"backslash": reader.BackslashQuotes,
	"strict":    reader.StrictQuotes,
	"none":      reader.NoQuotes,
}

func readDelimiter(arg op.Argument) (string, error) {
	text := arg.Value.(string)
	if text == `\t` || text == "tab" {
		return "\t", nil
	}
	if utf8.RuneCountInString(text) != 1 || !utf8.ValidString(text) || strings.ContainsAny(text, "\"\r\n") {
		return "", diag.At(arg.Syntax, "--delimiter wants one character, other than a quote or a line end, not %s",
			value.Repr(text))
	}
	return text, nil
}

// readNamed gives the stage's Run. The files are sorted all together, as ls sorts them, unless they go in turn.
func readNamed(c *op.Call, files *infile.Files, inTurn bool) (func() error, error) {
	size := len(c.All("NAME"))
	if inTurn {
		size = 1
	}
	var groups []walk.Matches
	for names := range slices.Chunk(c.All("NAME"), size) {
		matches, err := walk.Match(c, names)
		if err != nil {
			return nil, err
		}
		groups = append(groups, matches)
	}
	return func() error {
		for _, matches := range groups {
			if err := readMatches(c, files, matches); err != nil {
				return err
			}
		}
		return nil
	}, nil
}

func readMatches(c *op.Call, files *infile.Files, matches walk.Matches) error {
	// A pipe or a device may never end, so it is read only if it was asked for by name.
	spelledOut := !slices.ContainsFunc(c.All("NAME"), hasWildcard)
	return matches.WalkEach(c, func(entry walk.Entry) error {
		if kind := entry.TargetKind(); kind.IsRegular() || kind != fs.ModeDir && entry.Named && spelledOut {
			c.MayAddColumns = !entry.Named || !spelledOut || len(c.All("NAME")) > 1
			return files.Read(entry.File)
		}
		return nil
	})
}

func hasWildcard(arg op.Argument) bool {
	word, ok := arg.Syntax.(*syntax.Word)
	return ok && slices.ContainsFunc(word.Parts, func(part syntax.Part) bool {
		return strings.ContainsAny(part.Text, "*?[")
	})
}

func readPipedContent(c *op.Call, files *infile.Files, row stream.Row) error {
	switch whole := row.Whole().(type) {
	case string:
		return files.AddLine(whole)
	case value.Bytes:
		return files.AddBytes(string(whole))
	}
	return readPiped(c, files, row)
}

func readPiped(c *op.Call, files *infile.Files, row stream.Row) error {
	var f *file.File
	switch whole := row.Whole().(type) {
	case *file.File:
		f = whole
	case file.Path:
		f = file.New(string(whole))
	default:
		return c.Reject(row, &diag.Error{
			Cause: fmt.Errorf("wants a row of one File, not a value of type %s", value.TypeName(whole)),
			Hint:  "make a File of a name with (s: File(s))",
		})
	}
	path := c.Thread.Path(string(f.Path))
	info, err := os.Stat(path)
	if err != nil {
		info, err = os.Lstat(path) // A dangling link is one more thing that is not a file.
	}
	if err == nil && !info.Mode().IsRegular() {
		return nil
	}
	c.MayAddColumns = true
	return files.Read(f)
}
