// Package basic registers CSV, TSV, JSON and JSON Lines, which packages reader and writer do themselves.
package basic

import (
	"regexp"
	"strings"
	"sync"

	"marceau/internal/format"
	"marceau/internal/format/writer"
)

var (
	delimiter = format.Flag{Name: "delimiter", Value: "CHAR", Help: "What separates a table's cells; `tab` is a tab."}
	readTable = []format.Flag{
		delimiter,
		{Name: "quotes", Value: "STYLE",
			Help: "How a table's cells are quoted: `double`, `backslash`, `strict` or `none`."},
		{Name: "comment", Value: "TEXT", Help: "Drop a table's lines that start with this."},
	}
	writeTable = []format.Flag{
		delimiter,
		{Name: "excel",
			Help: "Write a table for a spreadsheet: mark it as UTF-8, and keep text from becoming a formula."},
	}
	readJSON = []format.Flag{
		{Name: "at", Value: "PATH", Help: "In JSON, the keys that lead to the array, with dots between."},
	}
)

func init() {
	format.Register(&format.Format{
		Name: "csv", Short: 'c', Extensions: []string{".csv"},
		Reading: &format.Reading{Help: "A table, whose separator is found out.", Flags: readTable},
		Writing: &format.Writing{Help: "A table, with commas between the cells.", Flags: writeTable, Appendable: true,
			Stream: writer.Delimited(",")},
	})
	format.Register(&format.Format{
		Name: "tsv", Short: 't', Extensions: []string{".tsv", ".tab"},
		Reading: &format.Reading{Help: "A table, with tabs between the cells.", Flags: readTable},
		Writing: &format.Writing{Help: "A table, with tabs between the cells.", Flags: writeTable, Appendable: true,
			Stream: writer.Delimited("\t")},
	})
	format.Register(&format.Format{
		Name: "json", Short: 'j', Extensions: []string{".json"}, Sniff: isJSON,
		Reading: &format.Reading{Help: "A JSON document, or JSON Lines.", Flags: readJSON},
		Writing: &format.Writing{Help: "One JSON array of all the rows.", Stream: writer.StrictJSON,
			Flags: []format.Flag{{Name: "indent", Value: "N", Count: true,
				Help: "Spread JSON over lines, with N spaces for each level."}}},
	})
	format.Register(&format.Format{
		Name: "jsonl", Extensions: []string{".jsonl", ".ndjson"}, Sniff: isArrayOnEachLine,
		Reading: &format.Reading{Help: "A JSON value on each line.", Flags: readJSON},
		Writing: &format.Writing{Help: "A JSON value on each line.", Appendable: true, Stream: writer.StrictJSONLines},
	})
}

// jsonStart leaves alone a table whose first heading is in brackets, and the [section] of a configuration file.
var jsonStart = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile("^(?:```jsonl?)?" +
		`[\s\x1e]*(?:\[\s*)*(?:\{\s*(?:["}]|$)|\[\s*(?:["\]]|-?\d[\d.eE+-]*\s*[,\]]|(?:true|false|null)\b|$))`)
})

func isJSON(head string) bool {
	return strings.ContainsAny(head, "[{") && jsonStart().MatchString(head) && !isArrayOnEachLine(head)
}

// isArrayOnEachLine tells rows that were written as JSON Lines from pages of records, one after another.
func isArrayOnEachLine(head string) bool {
	first, rest, _ := strings.Cut(head, "\n")
	return strings.HasPrefix(rest, "[") && strings.HasSuffix(strings.TrimSpace(first), "]") &&
		!strings.Contains(first, "{") && jsonStart().MatchString(head)
}
