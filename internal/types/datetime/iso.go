package datetime

import (
	"strings"
	"unicode/utf8"
)

// scanner is the part of a text that is still to be read.
type scanner struct {
	rest   string
	failed bool
}

func (s *scanner) skip(prefix string) bool {
	rest, found := strings.CutPrefix(s.rest, prefix)
	s.rest = rest
	return found
}

// digitsAhead counts the digits that come next.
func (s *scanner) digitsAhead() int {
	n := 0
	for n < len(s.rest) && s.rest[n]-'0' <= 9 {
		n++
	}
	return n
}

// number reads exactly so many digits.
func (s *scanner) number(width int) int {
	n := 0
	for i := range width {
		if i >= len(s.rest) || s.rest[i]-'0' > 9 {
			s.failed = true
			return 0
		}
		n = n*10 + int(s.rest[i]-'0')
	}
	s.rest = s.rest[width:]
	return n
}

// micros reads so many digits as a fraction of a second.
func (s *scanner) micros(width int) int {
	kept := min(width, 6)
	n := s.number(kept)
	s.rest = s.rest[width-kept:]
	for range 6 - kept {
		n *= 10
	}
	s.failed = s.failed || width == 0
	return n
}

func (s *scanner) done() bool { return !s.failed && s.rest == "" }

// ParseISODate is date.fromisoformat. It raises if the text has the right form
// and a part is out of range.
func ParseISODate(text string) (Date, bool) {
	if date, ok := DateIn(text); ok {
		return date, true
	}
	s := scanner{rest: text}
	date := s.isoDate()
	return date, s.done()
}

// ParseISO is datetime.fromisoformat, and raises as ParseISODate does.
func ParseISO(text string) (DateTime, bool) {
	s := scanner{rest: text}
	d := DateTime{Date: s.isoDate()}
	if !s.failed && s.rest != "" {
		_, separator := utf8.DecodeRuneInString(s.rest)
		s.rest = s.rest[separator:]
		d.Time = s.isoTime()
	}
	return d, s.done()
}

func parseISOTime(text string) (Time, bool) {
	s := scanner{rest: strings.TrimPrefix(text, "T")}
	clock := s.isoTime()
	return clock, s.done()
}

func (s *scanner) isoDate() Date {
	year := s.number(4)
	dashed := s.skip("-")
	if s.skip("W") {
		week, weekday := s.number(2), 1
		if dashed && s.skip("-") || !dashed && s.digitsAhead() > 0 {
			weekday = s.number(1)
		}
		if s.failed {
			return Date{}
		}
		return fromISOCalendar(year, week, weekday)
	}
	month := s.number(2)
	s.failed = s.failed || s.skip("-") != dashed
	if day := s.number(2); !s.failed {
		return NewDate(year, month, day)
	}
	return Date{}
}

func (s *scanner) isoTime() Time {
	hour, minute, second, micros := s.isoClock()
	zone := s.isoZone()
	if !s.done() {
		return Time{}
	}
	clock := NewTime(hour, minute, second, micros)
	clock.Zone = zone
	return clock
}

func (s *scanner) isoClock() (hour, minute, second, micros int) {
	hour = s.number(2)
	colons := strings.HasPrefix(s.rest, ":")
	more := func() bool { return colons && s.skip(":") || !colons && s.digitsAhead() > 0 }
	if more() {
		minute = s.number(2)
		if more() {
			second = s.number(2)
		}
	}
	if s.skip(".") || s.skip(",") {
		micros = s.micros(s.digitsAhead())
	}
	return hour, minute, second, micros
}

// isoZone reads an offset, if one comes next.
func (s *scanner) isoZone() *Zone {
	if strings.HasPrefix(s.rest, " +") || strings.HasPrefix(s.rest, " -") || strings.HasPrefix(s.rest, " Z") {
		s.skip(" ")
	}
	sign := 1
	switch {
	case s.skip("Z"):
		return UTC
	case s.skip("-"):
		sign = -1
	case !s.skip("+"):
		return nil
	}
	hours, minutes, seconds, micros := s.isoClock()
	s.failed = s.failed || micros != 0
	if s.failed {
		return nil
	}
	return FixedZone(sign*(hours*3600+minutes*60+seconds), "")
}
