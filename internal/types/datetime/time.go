package datetime

import (
	"cmp"
	"time"

	"marceau/internal/syntax"
	"marceau/internal/value"
)

// Time is a datetime.time.
type Time struct {
	// Micros counts microseconds since midnight.
	Micros int
	// Zone is nil for a naive time.
	Zone *Zone
	// Fold picks the second of two moments that a clock shows alike.
	Fold bool
}

// NewTime makes a naive time, or raises if a part is out of range.
func NewTime(hour, minute, second, microsecond int) Time {
	checkRange("hour", hour, 0, 23)
	checkRange("minute", minute, 0, 59)
	checkRange("second", second, 0, 59)
	checkRange("microsecond", microsecond, 0, microsPerSecond-1)
	return Time{Micros: hour*microsPerHour + minute*microsPerMinute + second*microsPerSecond + microsecond}
}

func (c Time) hour() int        { return c.Micros / microsPerHour }
func (c Time) minute() int      { return c.Micros / microsPerMinute % 60 }
func (c Time) second() int      { return c.Micros / microsPerSecond % 60 }
func (c Time) microsecond() int { return c.Micros % microsPerSecond }

// dated puts the time on the day that strftime assumes. A zone with rules has
// no offset without a date, so it is dropped.
func (c Time) dated() DateTime {
	if c.Zone != nil && c.Zone.rules != nil {
		c.Zone = nil
	}
	return DateTime{NewDate(1900, 1, 1), c}
}

// ISO is isoformat().
func (c Time) ISO() string { return c.dated().isoClock("auto") }

// Type implements value.Object.
func (c Time) Type() *value.Type { return TimeType }

// Str implements value.Printable.
func (c Time) Str() string { return c.ISO() }

// Repr implements value.Representable.
func (c Time) Repr(p *value.Printer) {
	p.Items("datetime.time(", c.reprParts(), "")
	c.reprZone(p)
	c.reprFold(p)
	p.Text(")")
}

func (c Time) reprParts() []any {
	parts := []any{c.hour(), c.minute(), c.second(), c.microsecond()}
	for len(parts) > 2 && parts[len(parts)-1] == 0 {
		parts = parts[:len(parts)-1]
	}
	return parts
}

func (c Time) reprZone(p *value.Printer) {
	if c.Zone != nil {
		p.Text(", tzinfo=")
		p.Repr(c.Zone)
	}
}

func (c Time) reprFold(p *value.Printer) {
	if c.Fold {
		p.Text(", fold=1")
	}
}

// Format implements value.Formattable.
func (c Time) Format(spec string) string { return formatSpec(c, spec) }

// Hash implements value.Hashable.
func (c Time) Hash(depth value.Nesting) int { return c.dated().Hash(depth) }

// Equal implements value.Comparable.
func (c Time) Equal(other any, _ value.Nesting) bool {
	that, ok := other.(Time)
	return ok && c.dated().equal(that.dated())
}

// Compare implements value.Ordered.
func (c Time) Compare(op syntax.CompareOp, other any, _ value.Nesting) (result, ok bool) {
	that, ok := other.(Time)
	return ok && op.Holds(cmp.Compare(c.dated().since(that.dated(), "compare"), 0)), ok
}

// isoClock writes the time of day, as exactly as timespec says, and the offset.
func (d DateTime) isoClock(timespec string) string {
	layout := time.TimeOnly + ".000000"
	switch timespec {
	case "auto":
		if d.Time.microsecond() == 0 {
			layout = time.TimeOnly
		}
	case "hours":
		layout = "15"
	case "minutes":
		layout = "15:04"
	case "seconds":
		layout = time.TimeOnly
	case "milliseconds":
		layout = time.TimeOnly + ".000"
	case "microseconds":
	default:
		panic(value.ValueError.New("Unknown timespec value"))
	}
	return d.wall().Format(layout) + d.offsetText(":")
}
