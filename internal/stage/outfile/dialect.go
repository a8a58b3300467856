package outfile

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"strings"
	"time"
	"unicode/utf8"

	"marceau/internal/base/charset"
	"marceau/internal/format/reader"
)

const (
	// sampleSize is how much of each end of a file is looked at. Any code unit divides it.
	sampleSize = 64 << 10
	// settleTime is how long another writer is given to finish what looks cut short.
	settleTime = 10 * time.Millisecond
	looks      = 5
)

// dialect is how a file is written, which whatever is added must follow.
type dialect struct {
	compression Compression
	encoding    *charset.Encoding // Nil for UTF-8.
	lineEnd     string
	openLine    bool
	binary      bool   // Only the compression and the head count.
	head        string // The start of the text.
}

// learnDialect studies a file that has content. One that we may not read is taken to be as its name says.
func learnDialect(ctx context.Context, path string, byName dialect) (dialect, error) {
	file, err := os.Open(path)
	if errors.Is(err, fs.ErrPermission) {
		return byName, nil
	} else if err != nil {
		return byName, err
	}
	defer func() { _ = file.Close() }()
	for look := 1; ; look++ {
		before, err := file.Stat()
		if err != nil {
			return byName, err
		}
		d, err := study(ctx, io.NewSectionReader(file, 0, before.Size()), byName.binary)
		if err == nil && !d.openLine || look == looks {
			return d, err
		}
		time.Sleep(settleTime)
		if after, failure := file.Stat(); failure != nil || after.Size() == before.Size() {
			return d, err
		}
	}
}

func study(ctx context.Context, content *io.SectionReader, binary bool) (d dialect, err error) {
	s, err := samplePlain(content)
	if err != nil {
		return d, err
	}
	d.compression = compressionOf(s.head)
	if !d.compression.IsWritable() {
		return d, fmt.Errorf("it is compressed with %s, which write cannot do", d.compression)
	}
	if d.compression != Plain {
		s, err = sampleCompressed(ctx, d.compression, content)
		if err != nil {
			return d, fmt.Errorf("its %s data is cut short or damaged, so new rows could not be read", d.compression)
		}
	}
	if binary {
		return dialect{compression: d.compression, lineEnd: "\n", binary: true, head: s.head}, nil
	}
	d.encoding = reader.WideEncoding(s.head)
	if d.encoding != nil {
		if unit, _ := d.encoding.AppendChar(nil, '\n'); s.size%int64(len(unit)) != 0 {
			return d, fmt.Errorf("its last %s character is cut short", d.encoding.Name)
		}
		s.head, s.tail = decode(d.encoding, s.head), decode(d.encoding, s.tail)
	} else if isLegacy(s.head + s.tail) {
		d.encoding, _ = charset.Lookup("cp1252")
	}
	if strings.HasSuffix(s.tail, "\x1a") {
		return d, errors.New("it ends with a DOS end-of-file mark, which would hide new rows")
	}
	tail := strings.TrimPrefix(s.tail, byteOrderMark)
	d.head, d.lineEnd = s.head, lineEndOf(s.head+tail)
	d.openLine = tail != "" && !strings.HasSuffix(tail, "\n") && !strings.HasSuffix(tail, d.lineEnd)
	return d, nil
}

// sample is the two ends of some content, which may overlap.
type sample struct {
	head, tail string
	size       int64
}

func samplePlain(content *io.SectionReader) (sample, error) {
	size := content.Size()
	head, headErr := io.ReadAll(io.NewSectionReader(content, 0, sampleSize))
	tail, tailErr := io.ReadAll(io.NewSectionReader(content, max(size-sampleSize, 0), sampleSize))
	return sample{string(head), string(tail), size}, cmp.Or(headErr, tailErr)
}

// sampleCompressed unpacks everything, as nothing less shows that the last member is whole.
func sampleCompressed(ctx context.Context, compression Compression, content io.Reader) (s sample, err error) {
	text, err := compression.decompressor(content)
	if err != nil {
		return s, err
	}
	block := make([]byte, sampleSize)
	for err == nil && ctx.Err() == nil {
		var n int
		n, err = text.Read(block)
		s.size += int64(n)
		s.head += string(block[:min(n, sampleSize-len(s.head))])
		s.tail = s.tail[max(len(s.tail)+n-sampleSize, 0):] + string(block[:n])
	}
	if errors.Is(err, io.EOF) {
		return s, nil
	}
	return s, cmp.Or(err, ctx.Err())
}

func decode(encoding *charset.Encoding, data string) string {
	text, _ := io.ReadAll(encoding.NewMarkingReader(strings.NewReader(data))) // Faults are only marked.
	return string(text)
}

// isLegacy tells text that has bytes beyond ASCII, mostly not those of UTF-8.
func isLegacy(text string) bool {
	valid, invalid := 0, 0
	for _, char := range text {
		if char == utf8.RuneError {
			invalid++
		} else if char >= utf8.RuneSelf {
			valid++
		}
	}
	return invalid-strings.Count(text, string(utf8.RuneError)) > valid
}

// lineEndOf goes by the last line end, since an earlier one may be inside a cell.
func lineEndOf(text string) string {
	switch last := strings.LastIndexByte(text, '\n'); {
	case last > 0 && text[last-1] == '\r':
		return "\r\n"
	case last < 0 && strings.Contains(text, "\r"):
		return "\r"
	}
	return "\n"
}
