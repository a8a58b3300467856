package parquet

import (
	"encoding/binary"
	"errors"
	"fmt"
	"io"

	meta "github.com/parquet-go/parquet-go/format"

	"marceau/internal/stream/diag"
)

const (
	magic          = "PAR1"
	encryptedMagic = "PARE"
	// trailerSize is that of the footer's length and the magic.
	trailerSize = 8
)

var errEncrypted = &diag.Error{Cause: errors.New("it is encrypted"), Hint: "decrypt it with the program that wrote it"}

// footer describes a file.
type footer struct {
	meta.FileMetaData
	// annotations tells a logical type that the library does not know from none at all.
	annotations struct {
		Schema []struct {
			LogicalType *struct{} `thrift:"10,optional"`
		} `thrift:"2,required"`
	}
}

func readFooter(file *io.SectionReader) (*footer, error) {
	length, err := footerLength(file)
	if err != nil {
		return nil, err
	}
	data := make([]byte, length)
	if _, err := file.ReadAt(data, file.Size()-trailerSize-length); err != nil {
		return nil, err
	}
	f := &footer{}
	for _, into := range []any{&f.FileMetaData, &f.annotations} {
		_, err := unmarshal(data, into)
		if errors.Is(err, io.ErrUnexpectedEOF) || errors.Is(err, errMalformedThrift) {
			return nil, damaged("its footer is malformed")
		} else if err != nil {
			return nil, fmt.Errorf("its footer is too large: %w", err)
		}
	}
	return f, nil
}

func footerLength(file *io.SectionReader) (int64, error) {
	var head [len(magic)]byte
	if _, err := file.ReadAt(head[:], 0); err != nil && !errors.Is(err, io.EOF) {
		return 0, err
	}
	switch {
	case file.Size() == 0:
		return 0, errors.New("it is empty, which a Parquet file never is")
	case string(head[:]) == encryptedMagic:
		return 0, errEncrypted
	case string(head[:]) != magic:
		return 0, errors.New("it is not a Parquet file")
	}
	var trailer [trailerSize]byte
	room := file.Size() - trailerSize - int64(len(magic))
	if room > 0 {
		if _, err := file.ReadAt(trailer[:], file.Size()-trailerSize); err != nil {
			return 0, err
		}
	}
	length := int64(binary.LittleEndian.Uint32(trailer[:]))
	switch {
	case string(trailer[4:]) != magic:
		return 0, errors.New("it is cut short: the Parquet footer is missing")
	case length > room:
		return 0, damaged("its footer claims to be larger than the file")
	case length > maxFooterSize:
		return 0, fmt.Errorf("its footer is larger than the limit of %d MiB", maxFooterSize>>20)
	}
	return length, nil
}

// checkGroup holds what a row group claims against the schema.
func checkGroup(group *meta.RowGroup, leaves []*leaf) error {
	switch {
	case group.NumRows < 0 || len(group.Columns) != len(leaves):
		return damaged("a row group does not fit the schema")
	case group.NumRows > maxGroupRows:
		return fmt.Errorf("a row group claims %d rows, and the limit is %d", group.NumRows, maxGroupRows)
	}
	for i, leaf := range leaves {
		column := &group.Columns[i]
		switch values := column.MetaData.NumValues; {
		case column.CryptoMetadata.Value != nil:
			return errEncrypted
		case column.FilePath != "":
			return fmt.Errorf("it only describes other files, such as %q", column.FilePath)
		case column.MetaData.Type != leaf.physical:
			return damaged("column %q does not have the type that the schema gives it", leaf.path)
		case values < group.NumRows, leaf.repetition == 0 && values != group.NumRows:
			return damaged("column %q has %d values for %d rows", leaf.path, values, group.NumRows)
		}
	}
	return nil
}
