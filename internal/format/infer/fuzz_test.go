package infer

import (
	"math/big"
	"strings"
	"testing"
	"unicode"

	"marceau/internal/stream"
	"marceau/internal/types/datetime"
	"marceau/internal/value"
)

// FuzzColumn judges a column, whose cells are the lines of a text, by its first few cells.
func FuzzColumn(f *testing.F) {
	for _, seed := range []string{
		"1\n-20\nNA\n\n2.5\n007", "1.250\n7,5\n1 000,25", "1,234.5\n12,34,567\n−3", "+49301\n+1.5", "1e5\n1E-400\nnan",
		"12345678901234567.89\n0.1", "9007199254740993\n0.5", "TRUE\nfalse\nnull\nyes",
		"03/04/2024\n25/04/2024\n1/1/24",
		"2024-02-29\n2023-02-29\n2024-03-25T10:00:00Z", "March 25, 2024 1:05 pm\n25-Mar-24", "192.168.100.200",
		" 5 \n\t",
	} {
		f.Add(seed, uint8(2), false)
		f.Add(seed, uint8(9), true)
	}
	f.Fuzz(func(t *testing.T, text string, judged uint8, decimalComma bool) {
		cells := strings.Split(text, "\n")
		var survey Survey
		for _, cell := range cells[:min(int(judged), len(cells))] {
			survey.Add(cell)
		}
		kind := survey.Type(Defaults{DecimalComma: decimalComma})
		column := stream.Column{Kind: stream.Strs, Strs: strings.Split(text, "\n")}
		misfit, _ := kind.Convert(&column)
		if misfit >= 0 && misfit < int(judged) {
			t.Errorf("%q does not fit the %s that it was judged with", cells[misfit], kind.Kind.Plural())
		}
		for i, cell := range cells {
			parsed, _ := kind.Parse(cell)
			if got := value.Repr(column.Value(i)); got != value.Repr(parsed) {
				t.Errorf("%q is %s in its column, but %s alone", cell, got, value.Repr(parsed))
			}
			if !keepsValue(cell, parsed, kind.mark) {
				t.Errorf("%q became %s", cell, value.Repr(parsed))
			}
		}
	})
}

func keepsValue(cell string, v any, mark byte) bool {
	switch v := v.(type) {
	case nil:
		return isMissing(strings.TrimSpace(cell))
	case string:
		return v == cell
	case bool:
		return strings.EqualFold(strings.TrimSpace(cell), value.Str(v))
	case datetime.DateTime:
		return keepsValue(cell, v.Date, mark)
	case datetime.Date:
		return strings.Contains(cell, v.ISO()[2:4]) && strings.Contains(cell, strings.TrimPrefix(v.ISO()[8:], "0"))
	}
	if _, ok := nonFinite(strings.TrimSpace(cell)); ok {
		return true
	}
	printed, _ := new(big.Rat).SetString(value.Str(v))
	// A fraction among integers may have either mark.
	return printed != nil && (isWritten(cell, printed, rune(mark)) || isWritten(cell, printed, rune('.'+','-mark)))
}

// isWritten reads a number in the plainest way: whatever is not a digit, a sign, a power or the mark is dropped.
func isWritten(cell string, number *big.Rat, mark rune) bool {
	written, ok := new(big.Rat).SetString(strings.Map(func(char rune) rune {
		switch {
		case char == mark:
			return '.'
		case char == '−':
			return '-'
		case unicode.IsDigit(char), strings.ContainsRune("+-eE", char):
			return char
		}
		return -1
	}, cell))
	return ok && written.Cmp(number) == 0
}
