package writer

import (
	"io"
	"path/filepath"
	"strings"

	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zstd"
)

// Compressor gives the writer that a file's name asks for, or nil. Closing it leaves file open.
func Compressor(name string, file io.Writer) (io.WriteCloser, error) {
	switch strings.ToLower(filepath.Ext(name)) {
	case ".gz":
		return gzip.NewWriter(file), nil
	case ".zst":
		return zstd.NewWriter(file, zstd.WithZeroFrames(true), zstd.WithEncoderConcurrency(1))
	}
	return nil, nil
}
