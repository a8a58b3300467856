package reader

import "strings"

// refuseForeign names the kinds of file that are mistaken for tables.
func refuseForeign(head string) error {
	switch {
	case strings.HasPrefix(head, zipSignature):
		return advise("read a workbook with from --xlsx, and unpack an archive first",
			"it is a spreadsheet workbook or a zip archive, not text")
	case strings.HasPrefix(head, "\xd0\xcf\x11\xe0"):
		return advise("save the sheet as CSV", "it is a spreadsheet workbook, not text")
	}
	for _, format := range binaryFormats {
		if strings.HasPrefix(head, format.signature) {
			return advise(format.hint, "it is %s, not text", format.name)
		}
	}
	return nil
}

const exportHint = "export its table as CSV or JSON"

var binaryFormats = []struct{ signature, name, hint string }{
	{"PAR1\x15", "a Parquet file", "read it with from --parquet"},
	{"\x89marceau", "what --rows writes", "read it with from --rows"},
	{"ARROW1\x00", "an Arrow file", exportHint},
	{"Obj\x01", "an Avro file", exportHint},
	{"\x89HDF", "an HDF5 file", exportHint},
	{"\x93NUMPY", "a NumPy array", exportHint},
	{"SQLite format 3\x00", "an SQLite database", "query it with sql"},
	{"%PDF-", "a PDF document", ""},
	{"\x89PNG", "a PNG image", ""},
	{"\xff\xd8\xff", "a JPEG image", ""},
	{"\x7fELF", "a program", ""},
	{"7z\xbc\xaf\x27\x1c", "a 7-Zip archive", "unpack it first"},
	{"Rar!\x1a\x07", "a RAR archive", "unpack it first"},
	{"\x04\x22\x4d\x18", "LZ4 data", "unpack it with lz4 first"},
}

// looksBinary tells data by its many control characters. It leaves out those that serve as separators.
func looksBinary(head string) bool {
	const tarMagicAt = 257
	if len(head) > tarMagicAt && strings.HasPrefix(head[tarMagicAt:], "ustar") && strings.Contains(head, "\x00") {
		return true
	}
	controls := 0
	for _, b := range []byte(head) {
		if 3 < b && b < '\t' || '\x0f' < b && b < '\x1a' {
			controls++
		}
	}
	return controls >= 4 && controls > len(head)/50
}
