// Package toml reads and writes TOML, and keeps the order of keys, which the library's maps would lose.
package toml

import (
	"marceau/internal/format"
	"marceau/internal/format/nested"
)

// rowsKey holds several rows, since a document is always one table.
const rowsKey = "rows"

func init() {
	format.Register(&format.Format{
		Name: "toml", Extensions: []string{".toml"},
		Reading: &format.Reading{Help: "Read TOML, as one record.",
			Flags: []format.Flag{nested.AtFlag("In TOML, that part of the document.")}, Read: read},
		Writing: &format.Writing{Help: "Write TOML: one record as the document, and several as [[rows]].",
			Stream: newWriter},
	})
}
