package re

import (
	"slices"
	"sync"

	"marceau/internal/value"
)

// text is a str, or bytes of either kind.
type text struct {
	data    string
	isBytes bool
}

func asText(v any) (text, bool) {
	if data, ok := value.AsBytes(v); ok {
		return text{data, true}, true
	}
	data, ok := v.(string)
	return text{data: data}, ok
}

func toText(v any) text {
	x, ok := asText(v)
	if !ok {
		panic(value.TypeError.New("expected string or bytes-like object, got '%s'", value.TypeName(v)))
	}
	return x
}

// like makes a value of the same type as x.
func (x text) like(data string) any {
	if x.isBytes {
		return value.Bytes(data)
	}
	return data
}

func (x text) appendChars(chars []rune) []rune {
	if x.isBytes || value.IsASCII(x.data) {
		start := len(chars)
		chars = slices.Grow(chars, len(x.data))[:start+len(x.data)]
		for i := range len(x.data) {
			chars[start+i] = rune(x.data[i])
		}
		return chars
	}
	for _, c := range value.Chars(x.data) {
		chars = append(chars, c)
	}
	return chars
}

// indexed is a text that can be cut by character positions.
type indexed struct {
	text
	// offsets has that of each character and of the end, unless they are bytes.
	offsets []int32
}

func (x *indexed) slice(start, stop int) string {
	if x.offsets == nil {
		return x.data[start:stop]
	}
	return x.data[x.offsets[start]:x.offsets[stop]]
}

// subject is a text made ready for regexp2, which matches code points.
type subject struct {
	indexed
	chars   []rune
	isASCII bool
}

// subjects spares each row an allocation, and a text that is matched again and
// again, as by a tokenizer, its conversion.
var subjects = sync.Pool{New: func() any { return &subject{isASCII: true} }}

func loadSubject(x text) *subject {
	s := subjects.Get().(*subject)
	if s.text == x {
		return s
	}
	value.CheckSize(len(x.data), 1)
	s.text = x
	s.offsets = nil
	s.chars = x.appendChars(s.chars[:0])
	s.isASCII = value.IsASCII(x.data)
	if len(s.chars) < len(x.data) {
		s.offsets = make([]int32, 0, len(s.chars)+1)
		for offset := range x.data {
			s.offsets = append(s.offsets, int32(offset))
		}
		s.offsets = append(s.offsets, int32(len(x.data)))
	}
	return s
}
