package syntax

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
)

// MaxBraceWords is more arguments than a program can be given.
const MaxBraceWords = 200_000

// Cut cuts a word around the first unquoted separator. Either side may have no parts.
func (w *Word) Cut(separator string) (before, after *Word, found bool) {
	for i, part := range w.Parts {
		left, right, found := strings.Cut(part.Text, separator)
		if found && part.Quoting == Bare {
			return w.withParts(w.Parts[:i], part.withText(left)), w.withParts(part.withText(right), w.Parts[i+1:]), true
		}
	}
	return w, nil, false
}

func (w *Word) withParts(parts ...[]Part) *Word {
	return &Word{Span: w.Span, Parts: slices.Concat(parts...)}
}

// withText gives the part with another text, or no part for none.
func (p Part) withText(text string) []Part {
	if text == "" {
		return nil
	}
	p.Text = text
	return []Part{p}
}

// HasBraces says whether sh would expand the word, as it does x{a,b} and {1..3} but not {} or ${x}.
func (w *Word) HasBraces() bool {
	if !slices.ContainsFunc(w.Parts, func(p Part) bool { return p.Quoting == Bare && strings.Contains(p.Text, "{") }) {
		return false
	}
	_, _, choices := firstBraces(w.atoms())
	return choices != nil
}

// ExpandBraces gives the words that sh would make of this one, unless there are over MaxBraceWords.
func (w *Word) ExpandBraces() (words []*Word, ok bool) {
	for waiting := [][]Part{w.atoms()}; len(waiting) > 0; {
		last := len(waiting) - 1
		atoms := waiting[last]
		waiting = waiting[:last]
		before, after, choices := firstBraces(atoms)
		if choices == nil {
			words = append(words, &Word{Span: w.Span, Parts: joinBare(atoms)})
		}
		if len(words)+len(waiting)+len(choices) > MaxBraceWords {
			return nil, false
		}
		for _, choice := range slices.Backward(choices) {
			waiting = append(waiting, slices.Concat(before, choice, after))
		}
	}
	return words, true
}

// atoms gives the parts, with each unquoted brace and comma as one of its own.
func (w *Word) atoms() (atoms []Part) {
	for _, part := range w.Parts {
		if part.Quoting != Bare {
			atoms = append(atoms, part)
			continue
		}
		for text := part.Text; text != ""; {
			size := strings.IndexAny(text, "{,}")
			if size < 0 {
				size = len(text)
			}
			size = max(size, 1)
			atoms = append(atoms, part.withText(text[:size])...)
			text = text[size:]
		}
	}
	return atoms
}

func joinBare(atoms []Part) (parts []Part) {
	for _, atom := range atoms {
		if last := len(parts) - 1; last >= 0 && atom.Quoting == Bare && parts[last].Quoting == Bare {
			parts[last].Text += atom.Text
		} else {
			parts = append(parts, atom)
		}
	}
	return parts
}

func (p Part) is(mark string) bool { return p.Quoting == Bare && p.Text == mark }

// firstBraces finds the first braces that expand. Without any, choices is nil.
func firstBraces(atoms []Part) (before, after []Part, choices [][]Part) {
	for i, atom := range atoms {
		if !atom.is("{") || i > 0 && atoms[i-1].Quoting == Bare && strings.HasSuffix(atoms[i-1].Text, "$") {
			continue
		}
		choices, after = cutChoices(atoms[i+1:])
		if len(choices) > 1 {
			return atoms[:i], after, choices
		}
		if len(choices) == 1 && len(choices[0]) == 1 {
			if items := sequence(choices[0][0]); items != nil {
				return atoms[:i], after, items
			}
		}
	}
	return nil, nil, nil
}

// cutChoices reads up to the brace that closes one just opened, if there is one.
func cutChoices(atoms []Part) (choices [][]Part, after []Part) {
	depth, start := 0, 0
	for i, atom := range atoms {
		switch {
		case atom.is("{"):
			depth++
		case atom.is("}") && depth > 0:
			depth--
		case atom.is("}"):
			return append(choices, atoms[start:i]), atoms[i+1:]
		case atom.is(",") && depth == 0:
			choices = append(choices, atoms[start:i])
			start = i + 1
		}
	}
	return nil, nil
}

var sequencePattern = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^(?:(-?\d{1,18})\.\.(-?\d{1,18})|([a-z]\.\.[a-z]|[A-Z]\.\.[A-Z]))(?:\.\.-?(\d{1,18}))?$`)
})

// sequence gives the items of 1..9, 01..10..2 or a..f, or nil. It stops just past MaxBraceWords.
func sequence(inside Part) (items [][]Part) {
	if inside.Quoting != Bare || !strings.Contains(inside.Text, "..") {
		return nil
	}
	match := sequencePattern().FindStringSubmatch(inside.Text)
	if match == nil {
		return nil
	}
	// The pattern admits only numbers that fit, and a missing one is 0.
	first, _ := strconv.Atoi(match[1])
	last, _ := strconv.Atoi(match[2])
	step, _ := strconv.Atoi(match[4])
	format := "%d"
	if letters := match[3]; letters != "" {
		first, last = int(letters[0]), int(letters[3])
		format = "%c"
	} else if isPadded(match[1]) || isPadded(match[2]) {
		format = fmt.Sprintf("%%0%dd", max(len(match[1]), len(match[2])))
	}
	step = max(step, 1)
	if last < first {
		step = -step
	}
	for i := range min((last-first)/step, MaxBraceWords) + 1 {
		items = append(items, inside.withText(fmt.Sprintf(format, first+i*step)))
	}
	return items
}

func isPadded(number string) bool {
	digits := strings.TrimPrefix(number, "-")
	return len(digits) > 1 && digits[0] == '0'
}
