// Package xlsx reads and writes Excel's workbooks, a row at a time.
//
// It uses no spreadsheet library: excelize would double the initialisation that every start of the shell pays, and the
// small readers know only one epoch of dates.
package xlsx

import (
	"encoding/binary"
	"strings"

	"marceau/internal/format"
)

// The size of a sheet, and of a cell's text in UTF-16.
const maxRows, maxColumns, maxTextLength = 1 << 20, 1 << 14, 1<<15 - 1

const (
	zipSignature = "PK\x03\x04"
	// compoundSignature starts an .xls file, and an encrypted workbook.
	compoundSignature = "\xd0\xcf\x11\xe0"
)

func init() {
	format.Register(&format.Format{
		Name: "xlsx", Extensions: []string{".xlsx", ".xlsm"}, Binary: true, Sniff: isSpreadsheet,
		Reading: &format.Reading{Help: "Read a sheet of an Excel workbook.", Read: read,
			Flags: []format.Flag{{Name: "sheet", Value: "NAME", Help: "The sheet to read, by default the first."}}},
		Writing: &format.Writing{Help: "Write an Excel workbook of one sheet.", Table: write,
			Flags: []format.Flag{{Name: "sheet", Value: "NAME", Help: "The name of the sheet."}}},
	})
}

// isSpreadsheet goes by an archive's first member. It takes the kinds that cannot be read too, so as to name them.
func isSpreadsheet(head string) bool {
	const nameLengthAt, nameAt = 26, 30
	if !strings.HasPrefix(head, zipSignature) || len(head) < nameAt {
		return strings.HasPrefix(head, compoundSignature)
	}
	length := int(binary.LittleEndian.Uint16([]byte(head[nameLengthAt:])))
	name := head[nameAt:min(len(head), nameAt+length)]
	folder, _, _ := strings.Cut(name, "/")
	return name == "[Content_Types].xml" || name == "mimetype" || folder == "_rels" || folder == "docProps" ||
		folder == "xl"
}
