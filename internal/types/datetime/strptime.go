package datetime

import (
	"strings"
	"time"
	"unicode"

	"marceau/internal/value"
)

// Libraries for strptime take dates that do not exist and never try a shorter
// number, so they disagree with Python on just the rows that are in doubt.

// field is a part of a date that a format may give, once.
type field int

const (
	yearField field = iota
	monthField
	dayField
	hourField
	hour12Field
	afternoonField
	minuteField
	secondField
	microField
	yearDayField
	weekdayField // From 0 for Monday.
	sundayWeekField
	mondayWeekField
	isoYearField
	isoWeekField
	fieldCount
)

// numeral describes a directive that reads a number.
type numeral struct {
	field                  field
	fewest, most, min, max int
}

var numerals = [128]numeral{
	'Y': {yearField, 4, 4, 0, 9999}, 'y': {yearField, 2, 2, 0, 99}, 'G': {isoYearField, 4, 4, 0, 9999},
	'm': {monthField, 1, 2, 1, 12}, 'd': {dayField, 1, 2, 1, 31}, 'j': {yearDayField, 1, 3, 1, 366},
	'H': {hourField, 1, 2, 0, 23}, 'I': {hour12Field, 1, 2, 1, 12},
	'M': {minuteField, 1, 2, 0, 59}, 'S': {secondField, 1, 2, 0, 61}, 'f': {microField, 1, 6, 0, 999999},
	'w': {weekdayField, 1, 1, 0, 6}, 'u': {weekdayField, 1, 1, 1, 7},
	'U': {sundayWeekField, 1, 2, 0, 53}, 'W': {mondayWeekField, 1, 2, 0, 53}, 'V': {isoWeekField, 1, 2, 1, 53},
}

// shorthands are the directives that stand for others in the C locale.
var shorthands = [128]string{'c': "%a %b %d %H:%M:%S %Y", 'x': "%m/%d/%y", 'X': "%H:%M:%S"}

// reading is the state of one strptime.
type reading struct {
	thread   *value.Thread
	fields   [fieldCount]int
	given    [fieldCount]bool
	zone     *Zone
	zoneName string
	unread   string
}

// Strptime is datetime.strptime(text, format). It raises if they do not match.
func Strptime(t *value.Thread, text, format string) DateTime {
	r := read(t, text, format)
	clock := NewTime(r.hour(), r.fields[minuteField], r.fields[secondField], r.fields[microField])
	if r.zone != nil {
		clock.Zone = FixedZone(r.zone.Offset, r.zoneName)
	}
	return DateTime{r.date(), clock}
}

func read(t *value.Thread, text, format string) reading {
	r := reading{thread: t}
	if !r.match(text, expandFormat(format)) {
		panic(value.ValueError.New("time data %s does not match format %s", value.Repr(text), value.Repr(format)))
	}
	if r.unread != "" {
		panic(value.ValueError.New("unconverted data remains: %s", r.unread))
	}
	return r
}

// expandFormat checks a format and spells out its shorthands. No directive may
// come twice, which bounds how far match can backtrack.
func expandFormat(format string) string {
	var seen [128]bool
	for i := 0; i < len(format); i++ {
		if format[i] != '%' {
			continue
		}
		i++
		if i == len(format) {
			panic(value.ValueError.New("stray %% in format %s", value.Repr(format)))
		}
		switch c := min(format[i], unicode.MaxASCII); {
		case c == '%':
		case shorthands[c] != "":
			format = format[:i-1] + shorthands[c] + format[i+1:]
			i -= 2
		case numerals[c].most == 0 && strings.IndexByte("aAbBpzZ", c) < 0:
			panic(value.ValueError.New("%s is a bad directive in format %s", value.Repr(value.StrAt(format[i:], 0)),
				value.Repr(format)))
		case seen[c]:
			panic(value.ValueError.New("%%%c comes twice in format %s", c, value.Repr(format)))
		default:
			seen[c] = true
		}
	}
	return format
}

func isSpace(c byte) bool { return c == ' ' || '\t' <= c && c <= '\r' }

func hasPrefixFold(text, prefix string) bool {
	return len(text) >= len(prefix) && strings.EqualFold(text[:len(prefix)], prefix)
}

func (r *reading) match(text, format string) bool {
	for format != "" {
		c := format[0]
		switch {
		case c == '%' && format[1] != '%':
			return r.directive(format[1], text, format[2:])
		case text == "":
			return false
		case isSpace(c) && isSpace(text[0]):
			text, format = strings.TrimLeftFunc(text, unicode.IsSpace), strings.TrimLeftFunc(format, unicode.IsSpace)
			continue
		case c != text[0] && (c > unicode.MaxASCII || !hasPrefixFold(text, format[:1])):
			return false
		case c == '%':
			format = format[1:]
		}
		text, format = text[1:], format[1:]
	}
	r.unread = text
	return true
}

func (r *reading) set(f field, n int) { r.fields[f], r.given[f] = n, true }

func (r *reading) directive(letter byte, text, format string) bool {
	var found bool
	switch letter {
	case 'b', 'B':
		text, found = r.word(monthField, text, 1, 12, letter == 'b', func(n int) string {
			return time.Month(n).String()
		})
	case 'a', 'A':
		text, found = r.word(weekdayField, text, 0, 6, letter == 'a', func(n int) string {
			return time.Weekday((n + 1) % 7).String()
		})
	case 'p':
		text, found = r.word(afternoonField, text, 0, 1, false, func(n int) string {
			return [...]string{"AM", "PM"}[n]
		})
	case 'z':
		s := scanner{rest: text}
		r.zone = s.isoZone()
		text, found = s.rest, r.zone != nil && len(text)-len(s.rest) != len("+01") && text[0] != ' '
	case 'Z':
		text, found = r.zoneWord(text)
	default:
		return r.numeral(letter, text, format)
	}
	return found && r.match(text, format)
}

func (r *reading) word(f field, text string, first, last int, short bool,
	nameOf func(int) string) (rest string, found bool) {
	for n := first; n <= last; n++ {
		name := nameOf(n)
		if short {
			name = name[:3]
		}
		if hasPrefixFold(text, name) {
			r.set(f, n)
			return text[len(name):], true
		}
	}
	return text, false
}

// zoneWord knows only the names of UTC and of the local zone, as Python does.
func (r *reading) zoneWord(text string) (rest string, found bool) {
	is := func(name string) bool {
		if !hasPrefixFold(text, name) {
			return false
		}
		r.zoneName, rest = text[:len(name)], text[len(name):]
		return true
	}
	if is("UTC") || is("GMT") {
		return rest, true
	}
	standard, daylight := Local(r.thread).Seasons()
	found = is(standard.Name) || is(daylight.Name)
	return rest, found
}

// numeral tries the longest number first.
func (r *reading) numeral(letter byte, text, format string) bool {
	kind := &numerals[letter]
	if letter == 'd' {
		text = strings.TrimPrefix(text, " ")
	}
	for width := kind.most; width >= kind.fewest; width-- {
		s := scanner{rest: text}
		n := s.number(width)
		if s.failed || n < kind.min || n > kind.max {
			continue
		}
		switch letter {
		case 'f':
			n = (&scanner{rest: text}).micros(width)
		case 'y':
			n = 1969 + (n+31)%100
		case 'w', 'u':
			n = (n + 6) % 7
		}
		r.set(kind.field, n)
		if r.match(s.rest, format) {
			return true
		}
	}
	return false
}

func (r *reading) hour() int {
	if r.given[hour12Field] {
		return r.fields[hour12Field]%12 + 12*r.fields[afternoonField]
	}
	return r.fields[hourField]
}

func (r *reading) date() Date {
	year, weekday := 1900, r.fields[weekdayField]
	if r.given[yearField] {
		year = r.fields[yearField]
	}
	switch {
	case r.given[isoYearField] || r.given[isoWeekField]:
		if !r.given[isoYearField] || !r.given[isoWeekField] || !r.given[weekdayField] {
			panic(value.ValueError.New("the ISO directives %%G and %%V must be used together, and with a weekday"))
		}
		return fromISOCalendar(r.fields[isoYearField], r.fields[isoWeekField], weekday+1)
	case r.given[yearDayField]:
		return NewDate(year, 1, 1).plus(r.fields[yearDayField] - 1)
	case r.given[weekdayField] && r.given[mondayWeekField]:
		return dayInWeek(year, r.fields[mondayWeekField], weekday, 0)
	case r.given[weekdayField] && r.given[sundayWeekField]:
		return dayInWeek(year, r.fields[sundayWeekField], weekday, 1)
	}
	return NewDate(year, max(r.fields[monthField], 1), max(r.fields[dayField], 1))
}

// dayInWeek counts weeks that start early days before Monday. Week 0 holds the
// days before the first whole week.
func dayInWeek(year, week, weekday, early int) Date {
	newYear := NewDate(year, 1, 1)
	first, weekday := (newYear.Weekday()+early)%7, (weekday+early)%7
	if week == 0 {
		return newYear.plus(weekday - first)
	}
	return newYear.plus((7-first)%7 + 7*(week-1) + weekday)
}
