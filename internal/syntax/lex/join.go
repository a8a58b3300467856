package lex

import (
	"sort"
	"strings"
)

// joinedText is a source without its continuations and the CR of each CRLF.
// Removing them first keeps them out of every other rule of the lexer.
type joinedText struct {
	text string
	cuts []cut
	// dangling is where the source has a continuing backslash that no line
	// follows, or -1.
	dangling int
}

// cut says that text[at] lies shift bytes further on in the source.
type cut struct{ at, shift int }

func joinLines(source string) joinedText {
	joined := joinedText{text: source, dangling: -1}
	var text strings.Builder
	copied := 0
	for i := 0; i < len(source); {
		end := removableEnd(source, i)
		if end == i {
			i++
			continue
		}
		if source[i] == '\\' && end == len(source) {
			joined.dangling = i
		}
		text.WriteString(source[copied:i])
		joined.cuts = append(joined.cuts, cut{at: text.Len(), shift: end - text.Len()})
		copied, i = end, end
	}
	if copied > 0 {
		joined.text = text.String() + source[copied:]
	}
	return joined
}

// removableEnd gives the end of what is to be removed at i, or i for nothing.
func removableEnd(source string, i int) int {
	if source[i] == '\r' && strings.HasPrefix(source[i:], "\r\n") {
		return i + 1
	}
	if source[i] != '\\' {
		return i
	}
	// Take the rest of the backslash's line, and the blank lines after it.
	rest := strings.TrimLeftFunc(source[i+1:], IsSpace)
	if rest == "" {
		return len(source)
	}
	blank := source[i+1 : len(source)-len(rest)]
	if last := strings.LastIndexByte(blank, '\n'); last >= 0 {
		return i + 1 + last + 1
	}
	return i
}

// inSource turns a range of the text into the tightest range of the source.
func (j *joinedText) inSource(start, end int) (int, int) {
	if start == end {
		return j.offset(start), j.offset(start)
	}
	return j.offset(start), j.offset(end-1) + 1
}

func (j *joinedText) offset(at int) int {
	before := sort.Search(len(j.cuts), func(i int) bool { return j.cuts[i].at > at })
	if before == 0 {
		return at
	}
	return at + j.cuts[before-1].shift
}
