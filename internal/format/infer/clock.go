package infer

import (
	"strconv"
	"strings"

	"marceau/internal/types/datetime"
	"marceau/internal/value"
)

// cellClock is the time of day within a cell, such as the "2:30:05 p.m. GMT+1" of a longer text.
type cellClock struct {
	before, after string
	hour          string
	// minutes starts with a colon, and has the seconds too.
	minutes string
	// half is "a", "p" or empty.
	half string
	zone string
}

// findClock finds the first time of day that follows a space, a T or a colon, and
// that a space, a comma or the end follows.
func findClock(text string) (cellClock, bool) {
	for colon := range len(text) {
		if text[colon] != ':' {
			continue
		}
		start := colon
		for start > 0 && isDigit(text[start-1]) {
			start--
		}
		if start == 0 || start == colon || colon-start > 2 || strings.IndexByte(" Tt:", text[start-1]) < 0 {
			continue
		}
		clock := cellClock{before: text[:start-1], hour: text[start:colon]}
		if clock.readMinutes(text[colon:]) {
			return clock, true
		}
	}
	return cellClock{}, false
}

// Each of these reads its part and all that follow, and tries the longest reading first.

func (c *cellClock) readMinutes(text string) bool {
	var ends [3]int
	if hasShape(text, ":00") {
		ends[2] = len(":00")
	}
	if hasShape(text, ":00:00") {
		ends[1] = len(":00:00")
	}
	if hasShape(text, ":00:00.0") || hasShape(text, ":00:00,0") {
		ends[0] = len(":00:00.") + countDigits(text[len(":00:00."):])
	}
	for _, end := range ends {
		if end > 0 && c.readHalf(text[end:]) {
			c.minutes = text[:end]
			return true
		}
	}
	return false
}

func (c *cellClock) readHalf(text string) bool {
	rest := strings.TrimPrefix(text, " ")
	for _, half := range [...]string{"a", "p"} {
		if !hasShape(rest, half) {
			continue
		}
		tail := strings.TrimPrefix(rest[1:], ".")
		if hasShape(tail, "m") && c.readZone(strings.TrimPrefix(tail[1:], ".")) {
			c.half = half
			return true
		}
	}
	return c.readZone(text)
}

func (c *cellClock) readZone(text string) bool {
	rest := strings.TrimPrefix(text, " ")
	named := hasShape(rest, "utc") || hasShape(rest, "gmt")
	if named {
		rest = rest[len("utc"):]
	}
	if hasShape(rest, "+") || hasShape(rest, "-") {
		for _, shape := range [...]string{"00:00", "0000", "00"} {
			if hasShape(rest[1:], shape) && c.readEnd(rest[1+len(shape):]) {
				c.zone = rest[:1+len(shape)]
				return true
			}
		}
	}
	if named && c.readEnd(rest) || !named && hasShape(rest, "z") && c.readEnd(rest[1:]) {
		c.zone = "Z"
		return true
	}
	return c.readEnd(text)
}

func (c *cellClock) readEnd(text string) bool {
	c.after = text[min(1, len(text)):]
	return text == "" || text[0] == ' ' || text[0] == ','
}

// hasShape says whether text starts like a shape, in which 0 is any digit and a letter has either case.
func hasShape(text, shape string) bool {
	if len(text) < len(shape) {
		return false
	}
	for i := range len(shape) {
		c, wanted := text[i], shape[i]
		if c != wanted && (wanted != '0' || !isDigit(c)) && (wanted < 'a' || c|0x20 != wanted) {
			return false
		}
	}
	return true
}

func (c *cellClock) time() datetime.Time {
	hour, _ := strconv.Atoi(c.hour)
	if c.half != "" {
		if hour < 1 || hour > 12 {
			panic(value.ValueError.New("with AM or PM, the hour must be in 1..12"))
		}
		hour = hour%12 + 12*value.BoolToInt(c.half == "p")
	}
	digits := [...]byte{'0' + byte(hour/10), '0' + byte(hour%10)}
	moment, _ := datetime.ParseISO("2000-01-01T" + string(digits[:]) + c.minutes + c.zone)
	return moment.Time
}
