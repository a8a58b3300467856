package datetime

import (
	"cmp"
	"math"
	"time"

	"marceau/internal/syntax"
	"marceau/internal/value"
)

// DateTime is a datetime.datetime: what a calendar and a clock show.
type DateTime struct {
	Date Date
	Time Time
}

// Naive gives what a Go time shows in its own zone, and leaves the zone out. It
// raises if the year is out of range.
func Naive(moment time.Time) DateTime {
	_, offset := moment.Zone()
	seconds := int(moment.Unix()) + offset
	ordinal := value.FloorDivInts(seconds, secondsPerDay) + epochOrdinal
	if ordinal < 1 || ordinal > MaxOrdinal {
		checkYear(moment.Year())
	}
	micros := value.ModInts(seconds, secondsPerDay)*microsPerSecond + moment.Nanosecond()/1000
	return DateTime{Date{ordinal}, Time{Micros: micros}}
}

// Aware gives a Go time with its offset as a fixed zone.
func Aware(moment time.Time) DateTime {
	_, offset := moment.Zone()
	return In(moment, FixedZone(offset, ""))
}

// In gives a moment as it is in a zone.
func In(moment time.Time, zone *Zone) DateTime {
	moment = moment.In(zone.Location())
	d := Naive(moment)
	d.Time.Zone = zone
	_, offset := moment.Zone()
	d.Time.Fold = d.offset() != offset
	return d
}

// Instant gives the moment of a Unix timestamp, to the microsecond, or raises.
func Instant(timestamp any) time.Time {
	const farthest = 1 << 55 // Seconds, well within what package time can hold.
	seconds, fraction := math.Modf(value.ToFloat(timestamp))
	if math.IsNaN(seconds) {
		panic(value.ValueError.New("Invalid value NaN (not a number)"))
	} else if math.Abs(seconds) > farthest {
		panic(value.OverflowError.New("timestamp out of range for platform time_t"))
	}
	return time.Unix(int64(seconds), int64(math.RoundToEven(fraction*microsPerSecond))*1000)
}

// GoTime gives the moment in its own zone. A naive one is taken to be in UTC.
func (d DateTime) GoTime() time.Time {
	moment := time.UnixMicro(int64(d.utcMicros()))
	return moment.In(cmp.Or(d.Time.Zone, UTC).Location())
}

// Assuming gives a naive datetime a zone, and leaves an aware one alone.
func (d DateTime) Assuming(zone *Zone) DateTime {
	d.Time.Zone = cmp.Or(d.Time.Zone, zone)
	return d
}

func (d DateTime) wallMicros() int { return (d.Date.Ordinal-epochOrdinal)*MicrosPerDay + d.Time.Micros }
func (d DateTime) utcMicros() int  { return d.wallMicros() - d.offset()*microsPerSecond }

// wall is the Go time in UTC that shows what d does.
func (d DateTime) wall() time.Time { return time.UnixMicro(int64(d.wallMicros())).UTC() }

// offset is the seconds east of UTC, and zero if d is naive.
func (d DateTime) offset() int {
	switch zone := d.Time.Zone; {
	case zone == nil:
		return 0
	case zone.rules == nil:
		return zone.Offset
	}
	return offsetOf(d.period())
}

// since gives d - other in microseconds. As in Python, two datetimes of one
// zone are measured by their clocks.
func (d DateTime) since(other DateTime, verb string) int {
	if d.Time.Zone == other.Time.Zone {
		return d.wallMicros() - other.wallMicros()
	}
	if d.Time.Zone == nil || other.Time.Zone == nil {
		panic(value.TypeError.New("can't %s offset-naive and offset-aware datetimes", verb).
			WithHint("give the naive one a zone with .replace(tzinfo=...) or .astimezone()"))
	}
	return d.utcMicros() - other.utcMicros()
}

func (d DateTime) plus(delta Delta) DateTime {
	micros := d.Time.Micros + delta.Micros
	return DateTime{d.Date.plus(delta.Days + micros/MicrosPerDay),
		Time{Micros: micros % MicrosPerDay, Zone: d.Time.Zone}}
}

// foldMatters says whether the clock shows d twice or never.
func (d DateTime) foldMatters() bool {
	other := d
	other.Time.Fold = !d.Time.Fold
	return d.offset() != other.offset()
}

// equal follows PEP 495: so that equal datetimes hash alike, one whose offset
// depends on its fold equals nothing in another zone.
func (d DateTime) equal(other DateTime) bool {
	if d.Time.Zone != other.Time.Zone &&
		(d.Time.Zone == nil || other.Time.Zone == nil || d.foldMatters() || other.foldMatters()) {
		return false
	}
	return d.since(other, "compare") == 0
}

// ISO is isoformat().
func (d DateTime) ISO() string { return d.iso("T", "auto") }

func (d DateTime) iso(separator, timespec string) string {
	return d.Date.ISO() + separator + d.isoClock(timespec)
}

// Type implements value.Object.
func (d DateTime) Type() *value.Type { return DateTimeType }

// Str implements value.Printable.
func (d DateTime) Str() string { return d.iso(" ", "auto") }

// Repr implements value.Representable.
func (d DateTime) Repr(p *value.Printer) {
	year, month, day := d.Date.parts()
	p.Items("datetime.datetime(", append([]any{year, month, day}, d.Time.reprParts()...), "")
	d.Time.reprFold(p)
	d.Time.reprZone(p)
	p.Text(")")
}

// Format implements value.Formattable.
func (d DateTime) Format(spec string) string { return formatSpec(d, spec) }

// Hash implements value.Hashable.
func (d DateTime) Hash(value.Nesting) int {
	d.Time.Fold = false
	return value.HashInt(d.utcMicros())
}

// Equal implements value.Comparable.
func (d DateTime) Equal(other any, _ value.Nesting) bool {
	that, ok := other.(DateTime)
	return ok && d.equal(that)
}

// Compare implements value.Ordered.
func (d DateTime) Compare(op syntax.CompareOp, other any, _ value.Nesting) (result, ok bool) {
	if _, isDate := other.(Date); isDate {
		panic(value.TypeError.New("can't compare datetime.datetime to datetime.date").
			WithHint("take the datetime's .date()"))
	}
	that, ok := other.(DateTime)
	return ok && op.Holds(d.since(that, "compare")), ok
}

// Binary implements value.Operand.
func (d DateTime) Binary(op syntax.BinaryOp, other any, reflected bool) (any, bool) {
	subtracts := op == syntax.Sub && !reflected
	switch that := other.(type) {
	case DateTime:
		if subtracts {
			return NewDelta(0, d.since(that, "subtract")), true
		}
	case Delta:
		if subtracts {
			return d.plus(that.negated()), true
		} else if op == syntax.Add {
			return d.plus(that), true
		}
	}
	return nil, false
}
