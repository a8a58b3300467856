package textwrap

import (
	"strings"
	"unicode"

	"marceau/internal/value"
)

// A chunk is a run of space, or text that a line should not end inside. Its
// characters are held as code points, because widths count those.
type chunk []rune

func (c chunk) String() string {
	text := make([]byte, 0, len(c))
	for _, char := range c {
		text = value.AppendChar(text, char)
	}
	return string(text)
}

// at gives zero beyond either end.
func (c chunk) at(i int) rune {
	if i < 0 || i >= len(c) {
		return 0
	}
	return c[i]
}

func isBlank(s string) bool { return value.StripLeft(s) == "" }

// isBreakingSpace leaves out the spaces beyond ASCII, some of which forbid a break.
func isBreakingSpace(char rune) bool { return char == ' ' || '\t' <= char && char <= '\r' }

func isWordChar(char rune) bool {
	return char == '_' || unicode.IsLetter(char) || unicode.IsNumber(char)
}

func isLetter(char rune) bool { return isWordChar(char) && !unicode.IsDigit(char) }

func (w *wrapper) chunks(text string) []chunk {
	if w.expandTabs {
		text = value.ExpandTabs(text, w.tabSize)
	}
	var all chunk
	for _, char := range value.Chars(text) {
		if w.replaceSpace && isBreakingSpace(char) {
			char = ' '
		}
		all = append(all, char)
	}
	var chunks []chunk
	for start := 0; start < len(all); {
		c := all[start:w.chunkEnd(all, start)]
		start += len(c)
		if w.fixSentences && len(c) == 1 && c[0] == ' ' && len(chunks) > 0 && chunks[len(chunks)-1].endsSentence() {
			c = chunk("  ")
		}
		value.CheckSize(len(chunks), 2*value.ItemSize)
		chunks = append(chunks, c)
	}
	return chunks
}

func (w *wrapper) chunkEnd(all chunk, start int) int {
	if dash := all.dashLength(start); dash > 0 && w.breakOnHyphens {
		return start + dash
	}
	end := start + 1
	for ; end < len(all) && isBreakingSpace(all[end]) == isBreakingSpace(all[start]); end++ {
		if !w.breakOnHyphens {
			continue
		}
		if all.joinsWords(end) {
			return end + 1
		} else if all.dashLength(end) > 0 {
			break
		}
	}
	return end
}

// dashLength measures two or more hyphens that stand between words.
func (c chunk) dashLength(start int) int {
	if before := c.at(start - 1); !isWordChar(before) && !strings.ContainsRune(`!"'&.,?`, before) {
		return 0
	}
	end := start
	for c.at(end) == '-' {
		end++
	}
	if end-start < 2 || !isWordChar(c.at(end)) {
		return 0
	}
	return end - start
}

// joinsWords says whether there is a hyphen here with two letters on each side.
func (c chunk) joinsWords(i int) bool {
	twoLetters := func(step int) bool {
		return isLetter(c.at(i+step)) && (isLetter(c.at(i+2*step)) || c.at(i+2*step) == '-' && isLetter(c.at(i+3*step)))
	}
	return c[i] == '-' && twoLetters(-1) && twoLetters(1)
}

func (c chunk) endsSentence() bool {
	last := len(c) - 1
	if c[last] == '"' || c[last] == '\'' {
		last--
	}
	return strings.ContainsRune(".!?", c.at(last)) && 'a' <= c.at(last-1) && c.at(last-1) <= 'z'
}

func (c chunk) isBlank() bool {
	for _, char := range c {
		if !value.IsSpace(char) {
			return false
		}
	}
	return true
}
