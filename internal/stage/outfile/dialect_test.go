package outfile

import (
	"bytes"
	"io"
	"testing"
)

func TestEveryCutInAMemberIsSeen(t *testing.T) {
	for _, compression := range []Compression{Gzip, Zstd} {
		var file bytes.Buffer
		compressor, _ := compression.compressor(nil)
		output := &members{file: &file, compressor: compressor}
		whole := map[int]bool{}
		for range 2 {
			_, _ = output.Write([]byte("a row\n"))
			whole[file.Len()] = true
		}
		for size := 4; size <= file.Len(); size++ {
			_, err := study(t.Context(), io.NewSectionReader(bytes.NewReader(file.Bytes()), 0, int64(size)), false)
			if (err == nil) != whole[size] {
				t.Errorf("%d bytes of %s gave %v", size, compression, err)
			}
		}
	}
}
