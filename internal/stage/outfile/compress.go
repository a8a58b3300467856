package outfile

import (
	"bytes"
	"io"
	"path/filepath"
	"strings"

	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zstd"
	"github.com/ulikunitz/xz"

	"marceau/internal/format/reader"
)

// Compression is a way to compress, by the name of its usual program.
type Compression string

// The compressions. All but Bzip2 can be written.
const (
	Plain Compression = ""
	Gzip  Compression = "gzip"
	Zstd  Compression = "zstd"
	XZ    Compression = "xz"
	Bzip2 Compression = "bzip2"
)

// CompressionFor gives what a file's name asks for.
func CompressionFor(name string) Compression {
	switch strings.ToLower(filepath.Ext(name)) {
	case ".gz":
		return Gzip
	case ".zst":
		return Zstd
	case ".xz":
		return XZ
	case ".bz2":
		return Bzip2
	}
	return Plain
}

// compressionOf goes by a file's first bytes.
func compressionOf(head string) Compression {
	switch {
	case strings.HasPrefix(head, "\x1f\x8b"):
		return Gzip
	case strings.HasPrefix(head, "\x28\xb5\x2f\xfd"), strings.HasPrefix(head, "\x50\x2a\x4d\x18"):
		return Zstd
	case strings.HasPrefix(head, "\xfd7zXZ\x00"):
		return XZ
	case len(head) >= 10 && head[:3] == "BZh" && (head[4:10] == "1AY&SY" || head[4:10] == "\x17rE8P\x90"):
		return Bzip2
	}
	return Plain
}

// IsWritable says whether we can write it.
func (c Compression) IsWritable() bool { return c != Bzip2 }

type compressor interface {
	io.WriteCloser
	Reset(to io.Writer)
}

// xzWriter starts a stream only when it is written to, since the library writes a header at once and has no Reset.
type xzWriter struct {
	to     io.Writer
	stream *xz.Writer
}

func (w *xzWriter) Reset(to io.Writer) { w.to, w.stream = to, nil }

func (w *xzWriter) Write(data []byte) (n int, err error) {
	if w.stream == nil {
		// The library's default takes long to clear, and an append starts many streams.
		const dictionarySize = 2 << 20
		w.stream, err = xz.WriterConfig{DictCap: dictionarySize}.NewWriter(w.to)
		if err != nil {
			return 0, err
		}
	}
	return w.stream.Write(data)
}

func (w *xzWriter) Close() error {
	if _, err := w.Write(nil); err != nil {
		return err
	}
	return w.stream.Close()
}

// compressor is for those that can be written.
func (c Compression) compressor(to io.Writer) (compressor, error) {
	switch c {
	case Gzip:
		return gzip.NewWriter(to), nil
	case XZ:
		return &xzWriter{to: to}, nil
	}
	return zstd.NewWriter(to, zstd.WithZeroFrames(true), zstd.WithEncoderConcurrency(1))
}

// decompressor is for the same. It starts no goroutine, and so needs no Close.
func (c Compression) decompressor(from io.Reader) (io.Reader, error) {
	switch c {
	case Gzip:
		return gzip.NewReader(from)
	case XZ:
		return reader.UnpackXZ(from)
	}
	return zstd.NewReader(from, zstd.WithDecoderConcurrency(1), zstd.WithDecoderMaxWindow(1<<31))
}

// members makes a whole gzip member, zstd frame or xz stream of each Write. The file is then
// valid between any two, whoever else appends and however the process ends.
type members struct {
	file       io.Writer
	compressor compressor
	member     bytes.Buffer
}

func (m *members) Write(text []byte) (int, error) {
	m.member.Reset()
	m.compressor.Reset(&m.member)
	if _, err := m.compressor.Write(text); err != nil {
		return 0, err
	}
	if err := m.compressor.Close(); err != nil {
		return 0, err
	}
	_, err := m.file.Write(m.member.Bytes())
	return len(text), err
}
