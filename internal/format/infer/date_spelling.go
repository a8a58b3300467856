package infer

import (
	"slices"
	"strconv"
	"strings"
	"time"

	"marceau/internal/types/datetime"
	"marceau/internal/value"
)

// Order is which comes first in a date such as 03/04/2024.
type Order int

// The orders. AnyOrder takes only the dates that show their own.
const (
	AnyOrder Order = iota
	DayFirst
	MonthFirst
)

// ParseDate gives the date or the datetime that a text spells, or raises ValueError.
func (o Order) ParseDate(text string) any {
	// The ISO parser would complain of a time stamp's month.
	if len(text) > len("20240325") && isDigits(text) {
		panic(errDateForm())
	}
	if len(text) <= len("2024-03-25") {
		if date, ok := datetime.ParseISODate(text); ok {
			return date
		}
	} else if strings.ContainsAny(text[8:11], "T ") {
		if moment, ok := datetime.ParseISO(text); ok {
			return moment
		}
	}
	found, ok := findClock(text)
	if !ok {
		return o.parseDay(text)
	}
	return datetime.DateTime{Date: o.parseDay(found.before + " " + found.after), Time: found.time()}
}

// NoDateForm is the message for a text that is no date at all.
const NoDateForm = "it is in no form such as 2024-03-25, 25/03/2024 or March 25, 2024"

func errDateForm() *value.Exception { return value.ValueError.New(NoDateForm) }

// parseDay reads three numbers, or two and the name of a month.
func (o Order) parseDay(text string) datetime.Date {
	numbers := make([]string, 0, 3)
	month := 0
	for word := range strings.FieldsFuncSeq(text, separatesDateParts) {
		if digits, ok := dayNumber(word); ok {
			numbers = append(numbers, digits)
			continue
		}
		switch named := monthNamed(word); {
		case named > 0 && month == 0:
			month = named
		case !isWeekday(word) && !strings.EqualFold(word, "of") && !strings.EqualFold(word, "at"):
			panic(errDateForm())
		}
	}
	if len(numbers)+min(month, 1) != 3 {
		panic(errDateForm())
	}
	switch last := numbers[len(numbers)-1]; {
	case len(numbers[0]) == 4 && month > 0:
		return datetime.NewDate(dateYear(numbers[0]), month, datePart(last))
	case len(numbers[0]) == 4:
		return datetime.NewDate(dateYear(numbers[0]), datePart(numbers[1]), datePart(last))
	case month > 0:
		return datetime.NewDate(dateYear(last), month, datePart(numbers[0]))
	default:
		return o.arrange(datePart(numbers[0]), datePart(numbers[1]), last)
	}
}

func separatesDateParts(char rune) bool {
	return char == ' ' || char == ',' || '-' <= char && char <= '/'
}

// dayNumber gives the digits of 25 or 25th.
func dayNumber(word string) (digits string, ok bool) {
	count := countDigits(word)
	digits, suffix := word[:count], word[count:]
	if digits == "" || suffix == "" {
		return digits, digits != ""
	}
	return digits, slices.Contains([]string{"st", "nd", "rd", "th"}, strings.ToLower(suffix))
}

// arrange makes a date of a day and a month, in either order, and a year.
func (o Order) arrange(first, second int, year string) datetime.Date {
	dayFirst := first > 12
	switch {
	case o != AnyOrder:
		dayFirst = o == DayFirst
	case first <= 12 && second <= 12 && first != second:
		panic(value.ValueError.New(
			"it is ambiguous; pass dayfirst=True if the day comes first, or dayfirst=False if the month does"))
	case len(year) == 2 && second <= 12 && year <= "31" && datePart(year) != first:
		panic(value.ValueError.New(
			"it is ambiguous, as the year could be first or last; pass dayfirst=True if the day comes first"))
	}
	if dayFirst {
		first, second = second, first
	}
	return datetime.NewDate(dateYear(year), first, second)
}

func datePart(digits string) int {
	if len(digits) > 2 {
		panic(errDateForm())
	}
	n, _ := strconv.Atoi(digits)
	return n
}

// dateYear takes two digits for a year from 1969 to 2068, as strptime does.
func dateYear(digits string) int {
	n, _ := strconv.Atoi(digits)
	switch {
	case len(digits) == 4:
		return n
	case len(digits) != 2:
		panic(errDateForm())
	case n >= 69:
		return 1900 + n
	}
	return 2000 + n
}

func monthNamed(word string) int {
	for month := time.January; month <= time.December; month++ {
		if abbreviates(word, month.String()) {
			return int(month)
		}
	}
	return 0
}

func isWeekday(word string) bool {
	for day := time.Sunday; day <= time.Saturday; day++ {
		if abbreviates(word, day.String()) {
			return true
		}
	}
	return false
}

func abbreviates(word, name string) bool {
	return len(word) >= 3 && len(word) <= len(name) && word[0]|0x20 == name[0]|0x20 &&
		strings.EqualFold(word, name[:len(word)])
}
