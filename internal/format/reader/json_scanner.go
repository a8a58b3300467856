package reader

import (
	"bytes"
	"fmt"
	"io"
	"strings"
	"unicode/utf8"
)

// jsonScanner finds where JSON values end, in an input of any size. It leaves checking them to the decoder.
type jsonScanner struct {
	input io.Reader
	// data has what is read and not yet dropped. It starts at position, and has been scanned up to at.
	data     []byte
	at       int
	position textPosition
	// beforeRead is called before the scanner may have to wait. It drops what is no longer needed.
	beforeRead func() error
	end        error
}

// textPosition is a line, and how many characters stand before some place in it.
type textPosition struct{ line, indent int }

func (p textPosition) after(text []byte) textPosition {
	if last := bytes.LastIndexByte(text, '\n'); last >= 0 {
		return textPosition{p.line + bytes.Count(text, []byte("\n")), utf8.RuneCount(text[last+1:])}
	}
	return textPosition{p.line, p.indent + utf8.RuneCount(text)}
}

// drop forgets the first bytes.
func (s *jsonScanner) drop(n int) {
	s.position = s.position.after(s.data[:n])
	s.data, s.at = s.data[:copy(s.data, s.data[n:])], s.at-n
}

// more reads until there is a byte to scan.
func (s *jsonScanner) more() error {
	for s.at >= len(s.data) {
		if err := s.beforeRead(); err != nil {
			return err
		}
		if s.end != nil {
			return s.end
		} else if len(s.data) > maxRecord {
			return fmt.Errorf("the value at line %d is longer than %d MiB", s.position.line, maxRecord>>20)
		}
		held := len(s.data)
		if cap(s.data) < held+blockSize {
			s.data = append(make([]byte, 0, 2*held+blockSize), s.data...)
		}
		var n int
		n, s.end = s.input.Read(s.data[held : held+blockSize])
		s.data = s.data[:held+n]
	}
	return nil
}

// peek passes over some kinds of byte, and gives the next.
func (s *jsonScanner) peek(spaces string) (byte, error) {
	for ; ; s.at++ {
		if err := s.more(); err != nil {
			return 0, err
		}
		if c := s.data[s.at]; strings.IndexByte(spaces, c) < 0 {
			return c, nil
		}
	}
}

// isStructural marks the bytes that passValue looks at.
var isStructural = [256]bool{'"': true, '\\': true, '[': true, ']': true, '{': true, '}': true, ',': true}

// passValue goes on to the comma or the closing bracket after a value, and gives that.
func (s *jsonScanner) passValue() (byte, error) {
	for depth, quoted := 0, false; ; {
		if err := s.more(); err != nil {
			return 0, err
		}
		data, at := s.data, s.at
		for ; at < len(data); at++ {
			switch c := data[at]; {
			case !isStructural[c]:
			case c == '"':
				quoted = !quoted
			case c == '\\' && quoted:
				at++
			case quoted, c == '\\':
			case c == '[' || c == '{':
				depth++
			case depth == 0:
				s.at = at
				return c, nil
			case c != ',':
				depth--
			}
		}
		s.at = at
	}
}

// passString goes from an opening quote to just after its partner.
func (s *jsonScanner) passString() error {
	s.at++
	for {
		data, at := s.data, s.at
		for ; at < len(data); at++ {
			if data[at] == '"' {
				s.at = at + 1
				return nil
			} else if data[at] == '\\' {
				at++
			}
		}
		s.at = at
		if err := s.more(); err != nil {
			return err
		}
	}
}

// passLine goes to just after the next line end.
func (s *jsonScanner) passLine() error {
	for {
		if err := s.more(); err != nil {
			return err
		}
		s.at++
		if s.data[s.at-1] == '\n' {
			return nil
		}
	}
}

// here is the position of the byte that is next to be scanned.
func (s *jsonScanner) here() textPosition { return s.position.after(s.data[:min(s.at, len(s.data))]) }
