package reader

import (
	"iter"
	"unicode/utf8"

	"marceau/internal/format/json"
	"marceau/internal/stream"
)

// fillTable makes columns of JSON objects, and parses the wanted ones that hold no array or object. Whatever is no
// object goes to add. It says no unless most of the elements are records with a few sets of keys.
func (c *chunk) fillTable(b *stream.Batch, wanted *stream.KeyTree, elements iter.Seq[element],
	add func(jsonRows, element)) bool {
	const oddAtFirst = 4
	if c.source.input.Label != nil || len(c.text) > json.LongestTable || !utf8.ValidString(c.text) {
		return false
	}
	if wanted != nil && wanted.Boxed && c.source.options.Records == nil {
		return false
	}
	rows := c.startJSON(b)
	defer rows.close()
	records := rows.column
	rows.column = nil
	table, mostlyRecords := json.NewTable(c.text, c.count, rows.decoder.Hooks.Long), true
	for e := range elements {
		if table.Add(e.at, e.at+len(e.text)) {
			b.Lines = append(b.Lines, e.line)
			continue
		}
		mostlyRecords = !table.Overflowed() && len(b.Odd) < oddAtFirst+len(b.Lines)/8
		if !mostlyRecords {
			break
		}
		add(rows, e)
	}
	if !table.Finish(records) || !mostlyRecords || len(b.Lines) == 0 {
		return false
	}
	for j, isWanted := range wanted.Columns(stream.Shape{Record: records.Layouts.Union}) {
		if isWanted {
			records.Items[j].Parse()
		}
	}
	b.SpreadRecords()
	return true
}
