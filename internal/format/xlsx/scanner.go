package xlsx

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"strconv"
	"unicode/utf8"
)

const (
	scanBufferSize = 256 << 10
	// maxTokenSize bounds a tag, and a text.
	maxTokenSize = 16 << 20
)

var (
	errMalformed = errors.New("its XML is malformed")
	errLongToken = fmt.Errorf("a tag or a text is longer than the limit of %d MiB", maxTokenSize>>20)
)

// scanner steps through the tags of a part. It is several times as fast as encoding/xml, since it copies nothing and
// parses only the attributes that are asked for. What it gives is valid until it moves on.
type scanner struct {
	input  io.Reader
	buffer []byte
	rest   []byte // What is unread of buffer.
	err    error

	// name is that of the current tag, without its prefix.
	name       []byte
	attributes []byte
	// closing is set for </a>, and empty for <a/>.
	closing, empty bool
	depth          int
	// collected takes the text that is passed, unless it is nil.
	collected []byte
}

func newScanner(input io.Reader) *scanner { return &scanner{input: input} }

// next moves to the next tag. It fails at the end, or with err set.
func (s *scanner) next() bool {
	for s.err == nil {
		text, ok := s.until("<")
		if !ok {
			if s.err == nil && s.depth > 0 {
				s.err = io.ErrUnexpectedEOF
			}
			return false
		}
		if s.collected != nil {
			s.collect(text, true)
		}
		if len(s.rest) < len("![CDATA[") {
			s.fill()
		}
		if len(s.rest) > 0 && s.rest[0] != '!' && s.rest[0] != '?' {
			return s.tag()
		}
		s.passOther()
	}
	return false
}

// passOther passes what starts as a tag but is none. No part of a workbook may have a DOCTYPE.
func (s *scanner) passOther() {
	ok := false
	switch {
	case bytes.HasPrefix(s.rest, []byte("?")):
		_, ok = s.until("?>")
	case bytes.HasPrefix(s.rest, []byte("!--")):
		_, ok = s.until("-->")
	case bytes.HasPrefix(s.rest, []byte("![CDATA[")):
		var text []byte
		text, ok = s.until("]]>")
		if ok && s.collected != nil {
			s.collect(text[len("![CDATA["):], false)
		}
	}
	if !ok {
		s.fail(errMalformed)
	}
}

func (s *scanner) fail(err error) {
	if s.err == nil {
		s.err = err
	}
}

// fill reads more, if there is any.
func (s *scanner) fill() bool {
	if len(s.rest) > maxTokenSize {
		s.fail(errLongToken)
		return false
	}
	if 2*len(s.rest) >= len(s.buffer) {
		s.buffer = make([]byte, max(scanBufferSize, 2*len(s.buffer)))
	}
	kept := copy(s.buffer, s.rest)
	end := kept
	for end < len(s.buffer) && s.input != nil {
		n, err := s.input.Read(s.buffer[end:])
		end += n
		if err != nil {
			s.input = nil
		}
		if err != nil && !errors.Is(err, io.EOF) {
			s.fail(err)
		}
	}
	s.rest = s.buffer[:end]
	return end > kept && s.err == nil
}

// until takes what comes before a mark, and the mark.
func (s *scanner) until(mark string) ([]byte, bool) {
	if len(mark) == 1 && len(s.rest) > 0 && s.rest[0] == mark[0] {
		s.rest = s.rest[1:]
		return nil, true
	}
	for {
		if before, after, found := bytes.Cut(s.rest, []byte(mark)); found {
			s.rest = after
			return before, true
		} else if !s.fill() {
			return nil, false
		}
	}
}

func (s *scanner) tag() bool {
	end := tagEnd(s.rest)
	for end < 0 && s.fill() {
		end = tagEnd(s.rest)
	}
	if end <= 0 {
		s.fail(errMalformed)
		return false
	}
	tag := s.rest[:end]
	s.rest = s.rest[end+1:]
	s.closing = tag[0] == '/'
	s.empty = !s.closing && tag[end-1] == '/'
	switch {
	case s.closing:
		tag, s.depth = tag[1:], s.depth-1
	case s.empty:
		tag = tag[:end-1]
	default:
		s.depth++
	}
	start, stop := 0, 0
	for ; stop < len(tag) && tag[stop] > ' '; stop++ {
		if tag[stop] == ':' {
			start = stop + 1
		}
	}
	s.name, s.attributes = tag[start:stop], tag[stop:]
	return true
}

// tagEnd finds the first > outside quotes, or gives -1.
func tagEnd(data []byte) int {
	var quote byte
	for i, b := range data {
		switch {
		case b > '>':
		case quote != 0:
			if b == quote {
				quote = 0
			}
		case b == '>':
			return i
		case b == '"' || b == '\'':
			quote = b
		}
	}
	return -1
}

func (s *scanner) opens(name string) bool { return !s.closing && string(s.name) == name }

// inside gives the level to pass to nextWithin, to go through the element that has just been opened.
func (s *scanner) inside() int {
	if s.empty {
		return s.depth + 1
	}
	return s.depth
}

// nextWithin moves to the next opening tag inside an element, or else past the element's end.
func (s *scanner) nextWithin(level int) bool {
	for s.depth >= level && s.next() {
		if !s.closing {
			return true
		}
	}
	return false
}

// skip passes the element that has just been opened.
func (s *scanner) skip() {
	level := s.inside()
	for more := true; more; {
		more = s.nextWithin(level)
	}
}

// appendText passes the element that has just been opened, and appends its text.
func (s *scanner) appendText(text []byte) []byte {
	s.collected = text
	if text == nil {
		s.collected = []byte{}
	}
	s.skip()
	text, s.collected = s.collected, nil
	return text
}

func (s *scanner) collect(text []byte, escaped bool) {
	switch {
	case len(s.collected) > maxTokenSize:
		s.fail(errLongToken)
	case escaped:
		s.collected = s.appendUnescaped(s.collected, text)
	default:
		s.collected = append(s.collected, text...)
	}
}

// cutAttribute takes the first of some attributes. Its name has no prefix, and is nil if there is none.
func cutAttribute(attributes []byte) (name, raw, rest []byte) {
	start, stop := 0, 0
	for i, b := range attributes {
		switch {
		case b == '"' || b == '\'':
			end := i + 1
			for end < len(attributes) && attributes[end] != b {
				end++
			}
			return attributes[start:max(start, stop)], attributes[i+1 : end], attributes[min(end+1, len(attributes)):]
		case b == ':' || b <= ' ' && stop == 0:
			start = i + 1
		case b > ' ' && b != '=':
			stop = i + 1
		}
	}
	return nil, nil, nil
}

// attribute gives the value of one of the current tag's, or "".
func (s *scanner) attribute(wanted string) string {
	for name, raw, rest := cutAttribute(s.attributes); name != nil; name, raw, rest = cutAttribute(rest) {
		if string(name) == wanted {
			return string(s.appendUnescaped(nil, raw))
		}
	}
	return ""
}

// appendUnescaped replaces references, and makes every line end \n, as XML asks.
func (s *scanner) appendUnescaped(text, raw []byte) []byte {
	for i := 0; i < len(raw); i++ {
		switch b := raw[i]; {
		case b == '&':
			name, _, closed := bytes.Cut(raw[i+1:], []byte(";"))
			char, known := reference(string(name))
			if !closed || !known {
				s.fail(errMalformed)
				return text
			}
			text = utf8.AppendRune(text, char)
			i += len(name) + 1
		case b != '\r':
			text = append(text, b)
		case i+1 == len(raw) || raw[i+1] != '\n':
			text = append(text, '\n')
		}
	}
	return text
}

func reference(name string) (char rune, known bool) {
	switch name {
	case "amp":
		return '&', true
	case "lt":
		return '<', true
	case "gt":
		return '>', true
	case "quot":
		return '"', true
	case "apos":
		return '\'', true
	}
	if len(name) < 2 || name[0] != '#' {
		return 0, false
	}
	digits, base := name[1:], 10
	if digits[0] == 'x' {
		digits, base = digits[1:], 16
	}
	code, err := strconv.ParseUint(digits, base, 31)
	return rune(code), err == nil && utf8.ValidRune(rune(code))
}
