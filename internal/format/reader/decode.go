package reader

import (
	"bufio"
	"bytes"
	"compress/bzip2"
	"io"
	"strings"
	"unicode/utf8"

	"github.com/klauspost/compress/zstd"

	"marceau/internal/base/charset"
	"marceau/internal/format"
)

// decoder unpacks an input and turns it into UTF-8, as its first bytes ask.
type decoder struct {
	input    Input
	options  Options
	text     io.Reader // Nil until the first Read, which may have to wait for those bytes.
	encoding *charset.Encoding
	found    *findings
}

// findings is what an input's first bytes showed.
type findings struct {
	// binary is the input's format, if its bytes are left undecoded.
	binary *format.Format
	packed bool
	// member is the name of a zip archive's one file.
	member string
}

func (s *Source) newDecoder(input Input) *decoder {
	return &decoder{input: input, options: s.options, found: s.found}
}

// findBinary gives the binary format that was asked for, or else the one that some first bytes show, or nil.
func (d *decoder) findBinary(head string) *format.Format {
	if asked := d.options.registered; asked != nil && asked.Binary {
		return asked
	} else if d.options.Format == Unknown {
		return format.ByContent(head, true)
	}
	return nil
}

func (d *decoder) transcoded() bool { return d.encoding != nil }

// Read implements io.Reader.
func (d *decoder) Read(into []byte) (n int, err error) {
	if d.text == nil {
		d.text, err = d.open()
		if err != nil {
			return 0, err
		}
	}
	return d.text.Read(into)
}

const (
	byteOrderMark = "\ufeff"
	// maxZstdWindow is that of zstd --long=31, the largest.
	maxZstdWindow = 1 << 31
	// headSize is enough to hold the longest signature, and headSample to judge an encoding.
	headSize, headSample = 10, 512
)

func (d *decoder) open() (io.Reader, error) {
	raw, head := peek(d.input.Reader, bufferSize(d.input.Size)/2)
	// A format may be a kind of archive itself.
	if binary := d.findBinary(head); binary != nil && binary.Sniff != nil && binary.Sniff(head) {
		d.found.binary = binary
		return raw, nil
	}
	content, err := unpack(raw, head)
	packed := content != nil
	if strings.HasPrefix(head, zipSignature) {
		content, packed, err = d.unzip(raw)
	}
	if err != nil {
		return nil, err
	} else if content != nil {
		raw, head = peek(content, blockSize/2)
	}
	d.found.binary, d.found.packed = d.findBinary(head), packed
	if d.found.binary != nil {
		return raw, nil
	}
	if err := refuseForeign(head); err != nil && d.options.Format != Text {
		return nil, err
	}
	d.encoding = d.options.Encoding
	if d.encoding == nil {
		d.encoding = findEncoding(head, d.options.Format)
	}
	if d.encoding == nil && d.options.Format != Text && looksBinary(head) {
		return nil, advise("if it is text, name its encoding with --encoding", "it is binary data, not text")
	}
	if d.encoding != nil && d.encoding != charset.UTF8 {
		raw, head = peek(d.encoding.NewMarkingReader(raw), blockSize/2)
	}
	if strings.HasPrefix(head, byteOrderMark) {
		_, err = raw.Discard(len(byteOrderMark))
	}
	return raw, err
}

// peek gives an input's first bytes without taking them. It never waits once a
// line has arrived. An error is met again by whoever reads on.
func peek(input io.Reader, room int) (buffered *bufio.Reader, head string) {
	buffered = bufio.NewReaderSize(&stickyReader{Reader: input}, room)
	for {
		held, _ := buffered.Peek(min(buffered.Buffered(), headSample))
		if len(held) >= headSize || bytes.ContainsAny(held, "\r\n") {
			return buffered, string(held)
		}
		if held, err := buffered.Peek(len(held) + 1); err != nil {
			return buffered, string(held)
		}
	}
}

// stickyReader repeats its first error, as a terminal does not its end of input.
type stickyReader struct {
	io.Reader
	err error
}

func (r *stickyReader) Read(into []byte) (n int, err error) {
	if r.err == nil {
		n, r.err = r.Reader.Read(into)
	}
	return n, r.err
}

// unpack gives nil for an input that is not compressed.
func unpack(input *bufio.Reader, head string) (io.Reader, error) {
	switch {
	case strings.HasPrefix(head, "\x1f\x8b\x08"):
		return newGzipMembers(input)
	case strings.HasPrefix(head, "\x28\xb5\x2f\xfd"), strings.HasPrefix(head, "\x50\x2a\x4d\x18"):
		// With one goroutine, its caller's, the decoder needs no Close.
		return zstd.NewReader(input, zstd.WithDecoderConcurrency(1), zstd.WithDecoderLowmem(true),
			zstd.WithDecoderMaxWindow(maxZstdWindow))
	case len(head) >= headSize && head[:3] == "BZh" && (head[4:10] == "1AY&SY" || head[4:10] == "\x17rE8P\x90"):
		return bzip2.NewReader(input), nil
	case strings.HasPrefix(head, "\xfd7zXZ\x00"):
		return UnpackXZ(input)
	}
	return nil, nil
}

// findEncoding gives nil unless the text is UTF-16 or UTF-32.
func findEncoding(head string, format Format) *charset.Encoding {
	var name string
	switch {
	case strings.HasPrefix(head, "\xff\xfe\x00\x00"), strings.HasPrefix(head, "\x00\x00\xfe\xff"):
		name = "utf-32"
	case strings.HasPrefix(head, "\xff\xfe"), strings.HasPrefix(head, "\xfe\xff"):
		name = "utf-16"
	case looksWide(head, 1, format):
		name = "utf-16-le"
	case looksWide(head, 0, format):
		name = "utf-16-be"
	default:
		return nil
	}
	encoding, _ := charset.Lookup(name)
	return encoding
}

// looksWide tells UTF-16 that has no byte order mark by the zeros in the high
// byte of its ASCII characters. Plain text may hold zeros for other reasons, so
// it must also show a line end.
func looksWide(head string, high int, format Format) bool {
	var ascii, others, lineEnds, narrow int
	for i := 0; i+1 < len(head); i += 2 {
		switch low := head[i+1-high]; {
		case low == 0:
			others++
		case head[i+high] == 0:
			ascii++
			if isLineEnd(low) {
				lineEnds++
			}
		case low < utf8.RuneSelf && head[i+high] < utf8.RuneSelf:
			narrow++
		}
	}
	if format == Text && lineEnds == 0 && (len(head) < headSample || ascii < len(head)/2) {
		return false
	}
	// Pairs of ASCII bytes are ordinary text, though some Chinese characters look the same.
	if narrow > 3*ascii || narrow > ascii && ascii < 4 {
		return false
	}
	return ascii >= 2 && ascii >= len(head)/16 && others <= ascii/8
}
