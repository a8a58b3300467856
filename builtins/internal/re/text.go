package re

import "marceau/internal/value"

// text is a str, or bytes of either kind.
type text struct {
	data    string
	isBytes bool
}

func asText(v any) (text, bool) {
	if data, ok := v.(string); ok {
		return text{data: data}, true
	}
	data, ok := value.AsBytes(v)
	return text{data, ok}, ok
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

// part is like, for a short part of x among many.
func (x text) part(t *value.Thread, data string) any {
	if x.isBytes {
		return value.Bytes(data)
	}
	return t.Boxes.Str(data)
}

// list is like, for several parts of x.
func (x text) list(parts []string) *value.List {
	if !x.isBytes {
		return &value.List{Items: value.BoxStrings(parts)}
	}
	list := value.NewList(len(parts))
	for i, part := range parts {
		list.Items[i] = value.Bytes(part)
	}
	return list
}

func (x text) chars() []rune {
	chars := make([]rune, 0, len(x.data))
	if x.isBytes {
		for _, b := range []byte(x.data) {
			chars = append(chars, rune(b))
		}
		return chars
	}
	for _, c := range value.Chars(x.data) {
		chars = append(chars, c)
	}
	return chars
}

// offset gives the byte at which a position lies, or the nearer end.
func (x text) offset(position int) int {
	if x.isBytes || position <= 0 || position >= len(x.data) {
		return min(max(position, 0), len(x.data))
	}
	return value.StrOffset(x.data, position)
}

// position is the inverse of offset. It leaves -1 as it is.
func (x text) position(offset int) int {
	if x.isBytes || offset <= 0 {
		return offset
	}
	return value.StrPosition(x.data, offset)
}

// spans has the offsets where each group starts and stops, from group 0. Both are -1 if it did not match.
type spans []int

func (s spans) of(group int) (start, stop int) { return s[2*group], s[2*group+1] }

func (s spans) matched(group int) bool {
	start, stop := s.of(group)
	return 0 <= start && start <= stop
}

// group gives what a group matched, if it did.
func (x text) group(found spans, number int) (data string, matched bool) {
	if !found.matched(number) {
		return "", false
	}
	start, stop := found.of(number)
	return x.data[start:stop], true
}

// captured gives what a group matched, or else a stand-in.
func (x text) captured(t *value.Thread, found spans, group int, otherwise any) any {
	if data, matched := x.group(found, group); matched {
		return x.part(t, data)
	}
	return otherwise
}

// allCaptured is the tuple of what each group matched, from group 1.
func (x text) allCaptured(t *value.Thread, found spans, otherwise any) any {
	items, tuple := value.NewTuple(len(found)/2 - 1)
	for i := range items {
		items[i] = x.captured(t, found, i+1, otherwise)
	}
	return tuple
}
