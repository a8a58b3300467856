package infer

import (
	"strings"

	"marceau/internal/types/datetime"
	"marceau/internal/value"
)

// parseMoment is ParseDate for a cell that nobody has called a date, and so is stricter.
func parseMoment(cell string, order Order) (moment any, ok bool) {
	if !couldBeDate(cell) {
		return nil, false
	}
	err := value.Try(func() { moment = order.ParseDate(cell) })
	return moment, err == nil
}

// couldBeDate turns away what only looks like a date to a lenient reader, such as 1 2 2024 and the version 3.1.14,
// and a time that is finer than a datetime.
func couldBeDate(cell string) bool {
	const longest, microDigits = 64, 6
	if len(cell) < len("1/1/24") || len(cell) > longest || !strings.ContainsAny(cell, "0123456789") {
		return false
	}
	if colon := strings.IndexByte(cell, ':'); colon >= 0 {
		if point := strings.IndexAny(cell[colon:], ".,"); point >= 0 {
			fraction := cell[colon+point+1:]
			if len(strings.TrimRight(fraction[:countDigits(fraction)], "0")) > microDigits {
				return false
			}
		}
	}
	if parts, mark, ok := numericDay(cell); ok {
		isShort := len(parts[0]) < 4 && len(parts[2]) < 4
		return !isShort || mark == '/' || len(parts[0]) == 2 && len(parts[1]) == 2
	}
	return namesMonth(cell)
}

// numericDay splits the start of a cell into three numbers that one mark divides.
func numericDay(cell string) (parts [3]string, mark byte, ok bool) {
	rest := cell
	for i := range parts {
		digits := countDigits(rest)
		parts[i], rest = rest[:digits], rest[digits:]
		if digits == 0 {
			return parts, 0, false
		}
		if i == len(parts)-1 {
			break
		}
		if rest == "" || !strings.Contains("/.-", rest[:1]) || i > 0 && rest[0] != mark {
			return parts, 0, false
		}
		mark, rest = rest[0], rest[1:]
	}
	return parts, mark, rest == "" || len(rest) > 1 && strings.Contains(" T,", rest[:1])
}

func namesMonth(cell string) bool {
	for word := range strings.FieldsFuncSeq(cell, func(char rune) bool { return strings.ContainsRune(" ,./-", char) }) {
		if monthNamed(word) > 0 {
			return true
		}
	}
	return false
}

// mayStartWithYear tells a date such as 24-03-25, whose year could be at either end.
func mayStartWithYear(cell string) bool {
	parts, mark, ok := numericDay(cell)
	return ok && mark == '-' && len(parts[0]) == 2 && len(parts[2]) == 2 && parts[1] <= "12" && parts[2] <= "31"
}

// widen gives a date as a datetime, at midnight.
func widen(moment any) any {
	if date, ok := moment.(datetime.Date); ok {
		return datetime.DateTime{Date: date}
	}
	return moment
}
