// Package datetime holds Python's dates, times, durations and time zones as
// shell values, on the calendar and the zone database of package time.
package datetime

import (
	"cmp"
	"time"

	"marceau/internal/syntax"
	"marceau/internal/value"
)

// The types of the datetime and zoneinfo modules.
var (
	DateType     = value.NewType("datetime.date", nil)
	DateTimeType = value.NewType("datetime.datetime", DateType)
	TimeType     = value.NewType("datetime.time", nil)
	DeltaType    = value.NewType("datetime.timedelta", nil)
	TZInfoType   = value.NewType("datetime.tzinfo", nil)
	TimezoneType = value.NewType("datetime.timezone", TZInfoType)
	ZoneInfoType = value.NewType("zoneinfo.ZoneInfo", TZInfoType)
)

// The years that a date can have.
const (
	MinYear = 1
	MaxYear = 9999
)

const (
	// MaxOrdinal is that of the last date.
	MaxOrdinal   = 3652059
	epochOrdinal = 719163 // That of 1970-01-01.

	secondsPerDay   = 86400
	microsPerSecond = 1_000_000
	microsPerMinute = 60 * microsPerSecond
	microsPerHour   = 60 * microsPerMinute
	// MicrosPerDay is one more than the most Micros of a Time or a Delta.
	MicrosPerDay = secondsPerDay * microsPerSecond
)

// Date is a datetime.date.
type Date struct {
	// Ordinal counts days, from 1 for 0001-01-01.
	Ordinal int
}

// DayNumber implements keys.Day.
func (d Date) DayNumber() int { return d.Ordinal }

// NewDate makes a date, or raises if there is no such day.
func NewDate(year, month, day int) Date {
	checkYear(year)
	checkRange("month", month, 1, 12)
	if day < 1 || day > 28 && day > DaysIn(year, month) {
		panic(value.ValueError.New("day is out of range for month"))
	}
	return civilDate(year, month, day)
}

// daysBefore counts the days before each month, in a common year.
var daysBefore = [...]int{0, 31, 59, 90, 120, 151, 181, 212, 243, 273, 304, 334, 365}

func isLeap(year int) bool { return year%4 == 0 && (year%100 != 0 || year%400 == 0) }

func civilDate(year, month, day int) Date {
	// The years whose leap day, if they have one, is past.
	past := uint(year - value.BoolToInt(month <= 2))
	return Date{(year-1)*365 + int(past/4-past/100+past/400) + daysBefore[month-1] + day}
}

// DateIn reads the likes of 2024-03-25. It declines any other text, and a day that does not exist.
func DateIn(text string) (Date, bool) {
	if len(text) != len(time.DateOnly) || text[4] != '-' || text[7] != '-' {
		return Date{}, false
	}
	century, year, month, day := twoDigits(text), twoDigits(text[2:]), twoDigits(text[5:]), twoDigits(text[8:])
	if century < 0 || year < 0 || century+year == 0 || month < 1 || month > 12 || day < 1 {
		return Date{}, false
	}
	year += 100 * century
	return civilDate(year, month, day), day <= 28 || day <= DaysIn(year, month)
}

// twoDigits gives the number that text starts with, or -1.
func twoDigits(text string) int {
	tens, ones := text[0]-'0', text[1]-'0'
	if tens > 9 || ones > 9 {
		return -1
	}
	return int(tens)*10 + int(ones)
}

// DaysIn is the length of a month.
func DaysIn(year, month int) int {
	return daysBefore[month] - daysBefore[month-1] + value.BoolToInt(month == 2 && isLeap(year))
}

func checkYear(year int) {
	if year < MinYear || year > MaxYear {
		panic(value.ValueError.New("year %d is out of range", year))
	}
}

func checkRange(name string, n, low, high int) {
	if n < low || n > high {
		panic(value.ValueError.New("%s must be in %d..%d", name, low, high))
	}
}

// fromISOCalendar gives the date of a weekday, from 1 for Monday, in an ISO week.
func fromISOCalendar(year, week, weekday int) Date {
	checkRange("weekday", weekday, 1, 7)
	if _, last := NewDate(year, 12, 28).GoTime().ISOWeek(); week < 1 || week > last {
		panic(value.ValueError.New("Invalid week: %d", week))
	}
	inFirstWeek := NewDate(year, 1, 4)
	return inFirstWeek.plus((week-1)*7 + weekday - 1 - inFirstWeek.Weekday())
}

// GoTime is the date's midnight in UTC.
func (d Date) GoTime() time.Time { return DateTime{Date: d}.wall() }

// Weekday is 0 for Monday and 6 for Sunday.
func (d Date) Weekday() int { return (d.Ordinal + 6) % 7 }

func (d Date) parts() (year, month, day int) {
	year, named, day := time.Unix(int64(d.Ordinal-epochOrdinal)*secondsPerDay, 0).UTC().Date()
	return year, int(named), day
}

func (d Date) plus(days int) Date {
	d.Ordinal += days
	if d.Ordinal < 1 || d.Ordinal > MaxOrdinal {
		panic(value.OverflowError.New("date value out of range"))
	}
	return d
}

// ISO is isoformat().
func (d Date) ISO() string { return string(d.AppendISO(make([]byte, 0, len(time.DateOnly)))) }

// Type implements value.Object.
func (d Date) Type() *value.Type { return DateType }

// Str implements value.Printable.
func (d Date) Str() string { return d.ISO() }

// Repr implements value.Representable.
func (d Date) Repr(p *value.Printer) {
	year, month, day := d.parts()
	p.Items("datetime.date(", []any{year, month, day}, ")")
}

// Format implements value.Formattable.
func (d Date) Format(spec string) string { return formatSpec(d, spec) }

// Hash implements value.Hashable.
func (d Date) Hash(value.Nesting) int { return d.Ordinal }

// Equal implements value.Comparable.
func (d Date) Equal(other any, _ value.Nesting) bool {
	that, ok := other.(Date)
	return ok && d == that
}

// Compare implements value.Ordered.
func (d Date) Compare(op syntax.CompareOp, other any, _ value.Nesting) (result, ok bool) {
	that, ok := other.(Date)
	return op.Holds(cmp.Compare(d.Ordinal, that.Ordinal)), ok
}

// Binary implements value.Operand.
func (d Date) Binary(op syntax.BinaryOp, other any, reflected bool) (any, bool) {
	subtracts := op == syntax.Sub && !reflected
	switch that := other.(type) {
	case Date:
		return Delta{Days: d.Ordinal - that.Ordinal}, subtracts
	case Delta:
		if subtracts {
			return d.plus(-that.Days), true
		} else if op == syntax.Add {
			return d.plus(that.Days), true
		}
	}
	return nil, false
}
