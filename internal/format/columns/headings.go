package columns

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// labelHeading names a first column that has no heading, as in the output of free.
const labelHeading = "label"

// findHeadings joins the words of headings such as "Mounted on", as the lines below them show.
func findHeadings(top line, body []line) []word {
	headings := []word{top.words[0]}
	for i, next := range top.words[1:] {
		last := &headings[len(headings)-1]
		if next.left == last.right+1 && isOneHeading(top, i+1, *last, body) {
			*last = top.join(*last, next)
		} else {
			headings = append(headings, next)
		}
	}
	if hasLabels(headings[0], body) {
		return slices.Insert(headings, 0, word{text: labelHeading, right: 1})
	}
	return headings
}

// isOneHeading judges the word at a position of the top line, which is one space after a heading.
func isOneHeading(top line, position int, heading word, body []line) bool {
	next := top.words[position]
	bridging, apart := 0, 0
	for _, l := range body {
		for _, w := range l.words {
			// A number may only have been pushed there.
			if w.left == heading.left && w.right > heading.right && strings.Trim(w.text, "0123456789") != "" {
				bridging++
				break
			} else if w.left >= next.left && w.overlaps(next) {
				apart++
				break
			}
		}
	}
	if startsUpper(heading.text) && startsLower(next.text) {
		// Such words are one heading unless each has a value in every line.
		return apart < len(body) || len(body) == 0
	} else if bridging+apart > 0 {
		return bridging > apart
	}
	return len(body) > 0 && isWidelySpaced(top) && !slices.ContainsFunc(body, func(l line) bool {
		return slices.ContainsFunc(l.words, next.overlaps)
	})
}

func startsUpper(text string) bool {
	first, _ := utf8.DecodeRuneInString(text)
	return unicode.IsUpper(first)
}

func startsLower(text string) bool {
	first, _ := utf8.DecodeRuneInString(text)
	return unicode.IsLower(first)
}

// isWidelySpaced says whether most words have three spaces before them, as in the tables of docker and kubectl.
func isWidelySpaced(top line) bool {
	wide := 0
	for i, w := range top.words[1:] {
		if w.left-top.words[i].right >= 3 {
			wide++
		}
	}
	return 2*wide >= len(top.words)
}

// hasLabels says whether every line starts with a word well to the left of the first heading.
func hasLabels(first word, body []line) bool {
	return len(body) > 0 && !slices.ContainsFunc(body, func(l line) bool {
		return l.words[0].left > 0 || l.words[0].right >= first.left || !slices.ContainsFunc(l.words, first.overlaps)
	})
}
