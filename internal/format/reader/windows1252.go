package reader

import (
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/encoding/charmap"
)

// repair reads each line that is not UTF-8 as Windows-1252.
func repair(text string) string {
	repaired := make([]byte, 0, len(text)+len(text)/4)
	for text != "" {
		_, rest := cutLine(text)
		line := text[:len(text)-len(rest)]
		text = rest
		if utf8.ValidString(line) {
			repaired = append(repaired, line...)
			continue
		}
		for _, b := range []byte(line) {
			char := charmap.Windows1252.DecodeByte(b)
			if char == utf8.RuneError {
				char = rune(b) // As Windows itself reads the five unassigned bytes.
			}
			repaired = utf8.AppendRune(repaired, char)
		}
	}
	return string(repaired)
}

// Warning gives a doubt about the rows so far, or nothing.
func (s *Source) Warning() string {
	line := s.oddLine.Load()
	if line == 0 {
		return ""
	}
	return fmt.Sprintf("%s:%d is not UTF-8, and was read as Windows-1252, which looks wrong; "+
		"name the encoding with --encoding", s.input.Name, line)
}

func (c *chunk) noteOddLine() {
	for text, number := c.text, c.line; text != "" && c.source.oddLine.Load() == 0; number++ {
		var line string
		line, text = cutLine(text)
		if !utf8.ValidString(line) && !looksWestern(line) {
			c.source.oddLine.CompareAndSwap(0, int64(number))
		}
	}
}

// looksWestern is false for what other encodings give when read as Windows-1252:
// unassigned bytes, long runs of accents, and symbols inside words.
func looksWestern(line string) bool {
	const longestRun = 3
	isLetter := func(at int) bool {
		return at >= 0 && at < len(line) && unicode.IsLetter(charmap.Windows1252.DecodeByte(line[at]))
	}
	run := 0
	for i := range len(line) {
		char := charmap.Windows1252.DecodeByte(line[i])
		if char < utf8.RuneSelf || char == '\u00a0' {
			run = 0
			continue
		}
		run++
		inWord := isLetter(i-1) && isLetter(i+1) && !isLetter(i) && !strings.ContainsRune("’‘´–—…·°®™×\u00ad", char)
		if run > longestRun || inWord || char == utf8.RuneError || strings.ContainsRune("ƒˆ˜¸¨¯", char) {
			return false
		}
	}
	return true
}
