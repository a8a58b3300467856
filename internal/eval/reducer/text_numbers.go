package reducer

import (
	"regexp"
	"strings"
	"sync"
)

// sampleSize is how many rows it takes to judge a field.
const sampleSize = 100

var numberInText = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^[-+]?\p{Sc}?(\d*|\d{1,3}([,.' ]\d{3})+)[.,]?\d+([eE][-+]?\d+)? ?\p{Sc}?$`)
})

// TextNumbers finds out whether a field holds numbers that are still text, which +
// would join, and min and max compare letter by letter.
type TextNumbers struct{ seen, filled, numbers int }

// Misfolds says whether a reducer means something else for text than for numbers.
func Misfolds(name string) bool { return shortCuts[name] != none }

// Add takes the field of one more row.
func (s *TextNumbers) Add(field any) {
	s.seen++
	text, _ := field.(string)
	text = strings.TrimSpace(text)
	if text == "" {
		return
	}
	s.filled++
	if numberInText().MatchString(text) {
		s.numbers++
	}
}

// Settled says whether enough rows have been seen.
func (s *TextNumbers) Settled() bool { return s.seen >= sampleSize }

// Likely says whether most of the text was numbers.
func (s *TextNumbers) Likely() bool { return 2*s.numbers > s.filled }
