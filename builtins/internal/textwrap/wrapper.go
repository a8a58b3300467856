package textwrap

import (
	"math"
	"slices"
	"strings"

	"marceau/internal/value"
)

// wrapper is a TextWrapper. It never changes once it is in use.
type wrapper struct {
	width, tabSize, maxLines                  int
	firstIndent, laterIndent, placeholder     string
	expandTabs, replaceSpace, fixSentences    bool
	breakLongWords, dropSpace, breakOnHyphens bool
}

// newWrapper takes the width, then the options.
func newWrapper(args []any) *wrapper {
	w := &wrapper{
		width:          value.ToInt(args[0]),
		firstIndent:    value.ToStr(args[1], "initial_indent"),
		laterIndent:    value.ToStr(args[2], "subsequent_indent"),
		expandTabs:     value.Truth(args[3]),
		replaceSpace:   value.Truth(args[4]),
		fixSentences:   value.Truth(args[5]),
		breakLongWords: value.Truth(args[6]),
		dropSpace:      value.Truth(args[7]),
		breakOnHyphens: value.Truth(args[8]),
		tabSize:        value.ToInt(args[9]),
		maxLines:       math.MaxInt,
		placeholder:    value.ToStr(args[11], "placeholder"),
	}
	if args[10] != nil {
		w.maxLines = value.ToInt(args[10])
	}
	return w
}

// indent gives the indent of a line, counted from zero, and the room after it.
func (w *wrapper) indent(line int) (indent string, room int) {
	indent = w.laterIndent
	if line <= 0 {
		indent = w.firstIndent
	}
	return indent, w.width - value.StrLen(indent)
}

func (w *wrapper) check() {
	if w.width <= 0 {
		panic(value.ValueError.New("invalid width %d (must be > 0)", w.width))
	}
	if _, room := w.indent(w.maxLines - 1); w.maxLines != math.MaxInt &&
		value.StrLen(value.StripLeft(w.placeholder)) > room {
		panic(value.ValueError.New("placeholder too large for max width"))
	}
}

func (w *wrapper) fill(t *value.Thread, text string) string { return value.Join(w.wrap(t, text), "\n") }

func (w *wrapper) wrap(t *value.Thread, text string) []string {
	w.check()
	var lines []string
	size := 0
	for left := w.chunks(text); len(left) > 0; t.Poll() {
		if w.dropSpace && len(lines) > 0 && left[0].isBlank() {
			left = left[1:]
		}
		indent, room := w.indent(len(lines))
		var line []chunk
		line, left = w.takeLine(left, room)
		if len(line) == 0 {
			continue
		}
		joined := slices.Concat(line...)
		isAll := len(left) == 0 || w.dropSpace && len(left) == 1 && left[0].isBlank()
		if len(lines)+1 >= w.maxLines && (!isAll || len(joined) > room) {
			return w.cutShort(lines, line)
		}
		size += len(indent) + len(joined) + value.ItemSize
		value.CheckSize(size, 1)
		lines = append(lines, indent+joined.String())
	}
	return lines
}

// takeLine takes the chunks that fit, and some of one that fits on no line.
func (w *wrapper) takeLine(chunks []chunk, room int) (line, left []chunk) {
	used := 0
	for left = chunks; len(left) > 0 && used+len(left[0]) <= room; left = left[1:] {
		line, used = append(line, left[0]), used+len(left[0])
	}
	switch {
	case len(left) == 0 || len(left[0]) <= room:
	case w.breakLongWords && len(left[0]) > 0:
		end := w.breakPoint(left[0], max(room, 1)-used)
		line, left[0] = append(line, left[0][:end]), left[0][end:]
	case len(line) == 0:
		line, left = append(line, left[0]), left[1:]
	}
	if last := len(line) - 1; w.dropSpace && last >= 0 && line[last].isBlank() {
		line = line[:last]
	}
	return line, left
}

// breakPoint is where to cut a word that is too long: after a hyphen, if it can be.
func (w *wrapper) breakPoint(word chunk, room int) int {
	if w.breakOnHyphens && len(word) > room {
		firstLetter := slices.IndexFunc(word[:room], func(char rune) bool { return char != '-' })
		for end := room; firstLetter >= 0 && end > firstLetter; end-- {
			if word[end-1] == '-' {
				return end
			}
		}
	}
	return room
}

// cutShort ends the text with as much of the last line as leaves room for the placeholder.
func (w *wrapper) cutShort(lines []string, line []chunk) []string {
	indent, room := w.indent(len(lines))
	length := len(slices.Concat(line...)) + value.StrLen(w.placeholder)
	for last, c := range slices.Backward(line) {
		if !c.isBlank() && length <= room {
			return append(lines, indent+slices.Concat(line[:last+1]...).String()+w.placeholder)
		}
		length -= len(c)
	}
	if last := len(lines) - 1; last >= 0 {
		if extended := value.StripRight(lines[last]) + w.placeholder; value.StrLen(extended) <= w.width {
			return append(lines[:last], extended)
		}
	}
	return append(lines, indent+strings.TrimLeftFunc(w.placeholder, value.IsSpace))
}
