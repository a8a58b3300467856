// Package infer gives the columns of a text table their types. A type is taken only if it changes no value: 01234
// stays text, and a number that a float would cut short is a Decimal.
package infer

import (
	"net/netip"
	"strings"

	"marceau/internal/types/datetime"
)

// Defaults settle what a column's own cells leave open.
type Defaults struct {
	// DecimalComma makes the comma the decimal mark.
	DecimalComma bool
	Order        Order
}

// Survey learns a column's type from its cells. The zero Survey is ready.
type Survey struct {
	hasText bool
	// filled counts the cells that are not missing. The fields after it record what those have ruled out.
	filled, nonFinite, addresses int
	notInt, notBool              bool
	// notInteger is notInt for integers that may have a plus sign.
	notInteger bool
	// notNumber and notFloat are for each of decimalMarks.
	notNumber, notFloat [2]bool
	notDate             bool
	notInOrder          [MonthFirst + 1]bool
	// hasOpenDate is set if a date shows no order of its own, and yearInDoubt if each may start with its year.
	hasOpenDate, yearInDoubt, hasTime bool
}

const decimalMarks = ".,"

// isMissing tells the cells that are None in a column that is not text.
func isMissing(cell string) bool {
	switch cell {
	case "", "NA", "N/A", "NULL", "null", `\N`:
		return true
	}
	return false
}

// trim drops the padding that a typed cell may have.
func trim(cell string) string {
	if cell != "" && cell[0]-'!' <= '~'-'!' && cell[len(cell)-1]-'!' <= '~'-'!' {
		return cell
	}
	return strings.TrimSpace(cell)
}

func parseBool(cell string) (truth, ok bool) {
	truth = strings.EqualFold(cell, "true")
	return truth, truth || len(cell) == len("false") && strings.EqualFold(cell, "false")
}

// IsEmpty says whether every cell so far was.
func (s *Survey) IsEmpty() bool { return !s.hasText }

// IsText says whether no further cell could give the column another type.
func (s *Survey) IsText() bool { return s.notNumber[0] && s.notNumber[1] && s.notBool && s.notDate }

// Add takes the next cell.
func (s *Survey) Add(cell string) {
	s.hasText = s.hasText || cell != ""
	cell = trim(cell)
	if s.IsText() || isMissing(cell) {
		return
	}
	s.filled++
	if _, ok := quickInt(cell); ok && len(cell) <= floatDigits {
		s.notBool, s.notDate = true, true
		return
	}
	if !s.notBool {
		_, ok := parseBool(cell)
		s.notBool = !ok
	}
	s.addNumber(cell)
	if !s.notDate {
		s.addDate(cell)
	}
}

func (s *Survey) addNumber(cell string) {
	if !s.notInteger {
		_, isInt := parseInt(cell)
		_, digits := cutSign(cell)
		s.notInt, s.notInteger = s.notInt || !isInt, !isDigits(digits)
	}
	if _, ok := nonFinite(cell); ok {
		s.nonFinite++
		return
	}
	for i := range len(decimalMarks) {
		if s.notNumber[i] {
			continue
		}
		if _, ok := quickFloat(cell, decimalMarks[i]); ok {
			continue
		}
		text, ok := normalise(cell, decimalMarks[i])
		_, exact := ExactFloat(text)
		s.notNumber[i], s.notFloat[i] = !ok, s.notFloat[i] || !exact
	}
	if strings.Count(cell, ".") == 3 {
		if _, err := netip.ParseAddr(cell); err == nil {
			s.addresses++
		}
	}
}

func (s *Survey) addDate(cell string) {
	moment, plain := parseMoment(cell, AnyOrder)
	if parts, _, ok := numericDay(cell); ok && len(parts[0]) <= 2 {
		for _, order := range []Order{DayFirst, MonthFirst} {
			ordered, ok := parseMoment(cell, order)
			s.notInOrder[order] = s.notInOrder[order] || !ok
			if ok {
				moment = ordered
			}
		}
		s.hasOpenDate = s.hasOpenDate || !plain
		s.yearInDoubt = (s.yearInDoubt || s.filled == 1) && mayStartWithYear(cell)
	}
	_, hasTime := moment.(datetime.DateTime)
	s.notDate, s.hasTime = moment == nil, s.hasTime || hasTime
}

// Type gives the type of the cells so far.
func (s *Survey) Type(defaults Defaults) Type {
	preferred := 0
	if defaults.DecimalComma {
		preferred = 1
	}
	if s.notNumber[preferred] {
		preferred = 1 - preferred
	}
	number := Type{Kind: Float, mark: decimalMarks[preferred]}
	switch {
	case s.filled == 0, s.filled == s.nonFinite, s.filled == s.addresses:
		return Type{}
	case !s.notBool:
		return Type{Kind: Bool}
	case !s.notDate:
		return s.dateType(defaults.Order)
	case s.notNumber[preferred], s.notInt && !s.notInteger: // The likes of +4930123456 are no amounts.
		return Type{}
	case !s.notInt:
		number.Kind = Int
	case s.notFloat[preferred]:
		number.Kind = Decimal
	}
	return number
}

func (s *Survey) dateType(given Order) Type {
	t := Type{Kind: Date, order: given}
	if s.hasTime {
		t.Kind = DateTime
	}
	switch {
	case s.notInOrder[DayFirst] && s.notInOrder[MonthFirst]:
		return Type{Doubt: MixedOrders}
	case s.yearInDoubt && given == AnyOrder:
		return Type{Doubt: OpenOrder}
	case s.notInOrder[DayFirst]:
		t.order = MonthFirst
	case s.notInOrder[MonthFirst]:
		t.order = DayFirst
	case s.hasOpenDate && given == AnyOrder:
		return Type{Doubt: OpenOrder}
	}
	return t
}

// Lone reads a text that has no column to be judged with.
func Lone(text string) any {
	var s Survey
	s.Add(text)
	v, _ := s.Type(Defaults{}).Parse(text)
	return v
}
