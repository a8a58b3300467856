// Package parquet reads and writes Apache Parquet.
//
// Of parquet-go it uses the metadata, Thrift and the encoders. Its root package would add a quarter to every start of
// the shell, hands over one boxed value at a time, and allocates whatever a file claims; so pages are walked here.
package parquet

import (
	"strings"

	"marceau/internal/format"
)

func init() {
	format.Register(&format.Format{
		Name: "parquet", Extensions: []string{".parquet", ".parq", ".pq"}, Binary: true,
		Sniff: func(head string) bool {
			// A page header or a footer follows, or else the length of an encrypted one.
			return strings.HasPrefix(head, magic+"\x15") ||
				strings.HasPrefix(head, encryptedMagic) && strings.Contains(head, "\x00")
		},
		Reading: &format.Reading{Help: "Read Parquet, and only the columns that are used.", Read: read},
		Writing: &format.Writing{Help: "Write Parquet, with one type for each column.", Table: write},
	})
}
