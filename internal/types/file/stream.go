package file

import (
	"bytes"
	"errors"
	"io"
	"os"
	"strings"
	"syscall"
	"unicode/utf8"

	"marceau/internal/base/charset"
	"marceau/internal/stream"
	"marceau/internal/sys/process"
	"marceau/internal/value"
)

// Stream is an open file, or one of the session's standard streams.
type Stream struct {
	name, mode string
	binary     bool
	// Without an encoding, text is UTF-8 that keeps any invalid bytes.
	encoding, errors string
	mark             string // The encoding's byte order mark.
	marked           bool   // The mark is not to be written any more.
	// newline ends lines, and if empty any line ending does. With translate they are read as \n.
	newline   string
	translate bool

	file   *os.File // Nil for a standard stream.
	source io.Reader
	sink   io.Writer
	closed bool

	blocks  bool                   // Reading may wait for ever.
	pending <-chan outcome[[]byte] // A read that an interrupt left behind.
	decoded io.Reader
	ahead   []byte // Read and decoded, but not yet handed out.
}

// Standard makes a text stream of one of a session's. Source or sink is nil.
func Standard(name string, source io.Reader, sink io.Writer) *Stream {
	s := &Stream{name: name, mode: "w", translate: true, source: source, sink: sink, blocks: true}
	if source != nil {
		s.mode = "r"
	}
	return s
}

var errUnsupported = value.NewType("io.UnsupportedOperation", value.OSError)

func (s *Stream) require(able bool, what string) {
	if s.closed {
		panic(value.ValueError.New("I/O operation on closed file."))
	} else if !able {
		panic(errUnsupported.New("not %s", what))
	}
}

func (s *Stream) wrap(data string) any {
	if s.binary {
		return value.Bytes(data)
	}
	return data
}

// input gives the reader of the stream's contents as UTF-8.
func (s *Stream) input() io.Reader {
	if s.decoded == nil {
		s.decoded = s.source
		if encoding, ok := charset.Lookup(s.encoding); ok && s.errors == "strict" {
			s.decoded = encoding.NewReader(s.source)
		}
	}
	return s.decoded
}

// readSize is the least that is asked of a file at once.
const readSize = 4 << 10

// fetch appends the next piece of input, unless there is none.
func (s *Stream) fetch(t *value.Thread) bool {
	t.Poll()
	value.CheckSize(len(s.ahead), 1)
	input, size := s.input(), max(readSize, len(s.ahead))
	read := func() outcome[[]byte] {
		piece := make([]byte, size)
		n, err := io.ReadAtLeast(input, piece, 1)
		return outcome[[]byte]{piece[:n], err}
	}
	var got outcome[[]byte]
	if s.blocks {
		if s.pending == nil {
			t.Wait(func() { _ = process.AwaitInput(t.Context(), input) })
			t.Poll()
			s.pending = begin(read)
		}
		got, s.pending = await(t, s.pending), nil
	} else {
		got = read()
	}
	if _, fromSystem := errors.AsType[syscall.Errno](got.err); fromSystem {
		panic(Error(s.name, got.err))
	} else if got.err != nil && !errors.Is(got.err, io.EOF) {
		panic(value.UnicodeDecodeError.New("%s: %v", s.name, got.err))
	}
	s.ahead = append(s.ahead, got.result...)
	return got.err == nil
}

// prepare readies the stream for reading. An error handler works on whole
// texts, so with one the whole input is decoded at the first read.
func (s *Stream) prepare(t *value.Thread) {
	s.require(s.source != nil, "readable")
	if s.decoded == nil && s.encoding != "" && s.errors != "strict" {
		s.fetchAll(t)
		s.ahead = []byte(value.Decode(string(s.ahead), s.encoding, s.errors))
	}
}

func (s *Stream) fetchAll(t *value.Thread) {
	for more := true; more; {
		more = s.fetch(t)
	}
}

// has says whether n bytes are ahead, fetching them if need be.
func (s *Stream) has(t *value.Thread, n int) bool {
	for len(s.ahead) < n {
		if !s.fetch(t) {
			return false
		}
	}
	return true
}

// take hands out n bytes.
func (s *Stream) take(n int) string {
	text := string(s.ahead[:n])
	s.ahead = s.ahead[n:]
	if s.translate && strings.Contains(text, "\r") {
		return strings.ReplaceAll(strings.ReplaceAll(text, "\r\n", "\n"), "\r", "\n")
	}
	return text
}

// span gives how many bytes make up a number of characters.
func (s *Stream) span(t *value.Thread, chars int) (end int) {
	if s.binary {
		s.has(t, chars)
		return min(chars, len(s.ahead))
	}
	for ; chars > 0 && s.has(t, end+1); chars-- {
		if !utf8.FullRune(s.ahead[end:]) {
			s.has(t, end+utf8.UTFMax)
		}
		_, size := utf8.DecodeRune(s.ahead[end:])
		if s.translate && s.pairAt(t, end) {
			size++
		}
		end += size
	}
	return end
}

// pairAt says whether \r\n is at a position.
func (s *Stream) pairAt(t *value.Thread, i int) bool {
	return s.ahead[i] == '\r' && s.has(t, i+2) && s.ahead[i+1] == '\n'
}

// read gives some characters, or all that are left if the count is negative.
func (s *Stream) read(t *value.Thread, count int) string {
	s.prepare(t)
	if count >= 0 {
		return s.take(s.span(t, count))
	}
	s.fetchAll(t)
	return s.take(len(s.ahead))
}

// readLine gives a line with its ending, but unless limit is negative no more characters than that.
func (s *Stream) readLine(t *value.Thread, limit int) string {
	s.prepare(t)
	end := s.lineEnd(t)
	if 0 <= limit && limit < end {
		end = min(end, s.span(t, limit))
	}
	return s.take(end)
}

func (s *Stream) lineEnd(t *value.Thread) int {
	for from := 0; ; {
		if s.newline != "" {
			if i := bytes.Index(s.ahead[from:], []byte(s.newline)); i >= 0 {
				return from + i + len(s.newline)
			}
		} else if i := indexLineEnd(s.ahead[from:]); i >= 0 {
			return from + i + 1 + value.BoolToInt(s.pairAt(t, from+i))
		}
		from = max(len(s.ahead)-1, 0)
		if !s.fetch(t) {
			return len(s.ahead)
		}
	}
}

// indexLineEnd finds \n or \r. It looks at a little at a time, or else each line that ends
// in the one would cost a search of everything for the other.
func indexLineEnd(data []byte) int {
	const step = 256
	for start := 0; start < len(data); start += step {
		part := data[start:min(start+step, len(data))]
		end := bytes.IndexByte(part, '\n')
		if end >= 0 {
			part = part[:end]
		}
		if earlier := bytes.IndexByte(part, '\r'); earlier >= 0 {
			return start + earlier
		} else if end >= 0 {
			return start + end
		}
	}
	return -1
}

// encode gives the bytes that writing data stands for.
func (s *Stream) encode(data any) string {
	if s.binary {
		return value.ToBytes(data)
	}
	text := value.ToStr(data, "what is written")
	if s.newline != "" {
		text = strings.ReplaceAll(text, "\n", s.newline)
	}
	if s.encoding == "" {
		return text
	}
	encoded := string(value.Encode(text, s.encoding, s.errors))
	if s.marked {
		return encoded[len(s.mark):]
	}
	s.marked = true
	return encoded
}

func (s *Stream) write(data any) {
	s.require(s.sink != nil, "writable")
	if len(s.ahead) > 0 {
		s.seek(0, io.SeekCurrent)
	}
	_, err := io.WriteString(s.sink, s.encode(data))
	if _, ours := errors.AsType[*stream.OutputError](err); ours {
		panic(&value.Interrupt{Cause: err})
	}
	Check(s.name, err)
}

func (s *Stream) seek(offset, whence int) int {
	s.require(!s.blocks, "seekable")
	if whence == io.SeekCurrent {
		// What has been decoded no longer tells how many bytes it was.
		s.require(s.encoding == "" || s.decoded == nil, "able to tell its position after reading with an encoding")
		offset -= len(s.ahead)
	}
	position, err := s.file.Seek(int64(offset), whence)
	Check(s.name, err)
	s.ahead, s.decoded, s.marked = nil, nil, position > 0
	return int(position)
}
