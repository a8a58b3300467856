package infer

import (
	"strings"
	"time"

	"marceau/internal/types/datetime"
	"marceau/internal/value"
)

// parseMoment is ParseDate for a cell that nobody has called a date, and so is stricter.
func parseMoment(cell string, order Order) (moment any, ok bool) {
	if moment, ok := quickMoment(cell); ok {
		return moment, true
	} else if !couldBeDate(cell) {
		return nil, false
	}
	err := value.Try(func() { moment = order.ParseDate(cell) })
	return moment, err == nil
}

// quickMoment reads the likes of 2024-03-25 and 2024-03-25 14:30:00, and declines other cells.
func quickMoment(cell string) (any, bool) {
	if len(cell) != len(time.DateOnly) && len(cell) != len(time.DateTime) || cell[4] != '-' || cell[7] != '-' {
		return nil, false
	}
	century := twoDigits(cell, 0)
	year := twoDigits(cell, 2)
	month := twoDigits(cell, 5)
	day := twoDigits(cell, 8)
	if century < 1 || year < 0 || month < 1 || month > 12 || day < 1 ||
		day > 28 && day > datetime.DaysIn(century*100+year, month) {
		return nil, false
	}
	date := datetime.NewDate(century*100+year, month, day)
	if len(cell) == len(time.DateOnly) {
		return date.Boxed(), true
	}
	hour := twoDigits(cell, 11)
	minute := twoDigits(cell, 14)
	second := twoDigits(cell, 17)
	if cell[10] != ' ' && cell[10] != 'T' || cell[13] != ':' || cell[16] != ':' ||
		min(hour, minute, second) < 0 || hour > 23 || max(minute, second) > 59 {
		return nil, false
	}
	return datetime.DateTime{Date: date, Time: datetime.NewTime(hour, minute, second, 0)}, true
}

// twoDigits gives the number at a position, or -1.
func twoDigits(text string, at int) int {
	if !isDigit(text[at]) || !isDigit(text[at+1]) {
		return -1
	}
	return int(text[at]-'0')*10 + int(text[at+1]-'0')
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
		if rest == "" || !strings.ContainsAny(rest[:1], "/.-") || i > 0 && rest[0] != mark {
			return parts, 0, false
		}
		mark, rest = rest[0], rest[1:]
	}
	return parts, mark, rest == "" || len(rest) > 1 && strings.ContainsAny(rest[:1], " T,")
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
