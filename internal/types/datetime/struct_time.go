package datetime

import (
	"slices"
	"time"

	"marceau/internal/value"
)

// StructTimeType is time.struct_time.
var StructTimeType = value.NewType("time.struct_time", value.TupleType)

var structTimeClass = value.TupleClass{
	Type:   StructTimeType,
	Fields: []string{"tm_year", "tm_mon", "tm_mday", "tm_hour", "tm_min", "tm_sec", "tm_wday", "tm_yday", "tm_isdst"},
}

// Positions in a struct_time.
const (
	secondsAt = 5
	isDSTAt   = 8
)

// StructTime is a time.struct_time: a named tuple with two more attributes.
type StructTime struct {
	*value.NamedTuple
	// Zone gives tm_zone and tm_gmtoff. It is fixed, or nil.
	Zone *Zone
}

func newStructTime(moment time.Time, isDST int) *StructTime {
	year, month, day := moment.Date()
	hour, minute, second := moment.Clock()
	weekday := (int(moment.Weekday()) + 6) % 7
	return &StructTime{NamedTuple: structTimeClass.New(year, int(month), day, hour, minute, second, weekday,
		moment.YearDay(), isDST)}
}

// StructTimeOf gives the parts of a Go time in its own zone.
func StructTimeOf(moment time.Time) *StructTime {
	s := newStructTime(moment, value.BoolToInt(moment.IsDST()))
	name, offset := moment.Zone()
	s.Zone = FixedZone(offset, name)
	return s
}

func (d DateTime) timeTuple() *StructTime {
	if d.Time.Zone == nil || d.Time.Zone.IsFixed() {
		return newStructTime(d.wall(), -1)
	}
	return newStructTime(d.wall(), value.BoolToInt(d.period().IsDST()))
}

// ParseStructTime is time.strptime, which unlike Strptime takes a leap second.
func ParseStructTime(t *value.Thread, text, format string) *StructTime {
	r := read(t, text, format)
	s := newStructTime(DateTime{r.date(), NewTime(r.hour(), r.fields[minuteField], 0, 0)}.wall(), -1)
	s.Tuple[secondsAt], s.Zone = r.fields[secondField], r.zone
	return s
}

// ToStructTime gives a struct_time or a tuple of nine integers, or raises.
func ToStructTime(v any) *StructTime {
	if s, ok := v.(*StructTime); ok {
		return s
	}
	items, ok := value.AsTuple(v)
	if !ok || len(items) != len(structTimeClass.Fields) {
		panic(value.TypeError.New("a struct_time or a tuple of 9 integers is required"))
	}
	return &StructTime{NamedTuple: structTimeClass.New(items...)}
}

// WallOf gives the Go time in UTC that shows a year, month, day, hour, minute and
// second. A part that is out of range carries into the next.
func WallOf(parts []any) time.Time {
	var n [secondsAt + 1]int
	for i := range n {
		n[i] = value.ToInt(parts[i])
		if n[i] != int(int32(n[i])) {
			panic(value.OverflowError.New("%s is out of range", structTimeClass.Fields[i]))
		}
	}
	return time.Date(n[0], time.Month(n[1]), n[2], n[3], n[4], n[5], 0, time.UTC)
}

// In gives the moment at which a zone's clock shows s. As mktime does, it
// believes a tm_isdst of 0 or 1 over the zone's own rules.
func (s *StructTime) In(zone *Zone) time.Time {
	d := Naive(WallOf(s.Tuple)).Assuming(zone)
	isDST := value.ToInt(s.Tuple[isDSTAt])
	if isDST >= 0 && d.period().IsDST() != (isDST > 0) {
		standard, daylight := zone.Seasons()
		d.Time.Zone = standard
		if isDST > 0 {
			d.Time.Zone = daylight
		}
	}
	return d.GoTime()
}

// Strftime is time.strftime, where local is the zone of a time that has none.
func (s *StructTime) Strftime(format string, local *Zone) string {
	wall := WallOf(s.Tuple)
	if !value.Equal(newStructTime(wall, 0).Tuple[:secondsAt], s.Tuple[:secondsAt]) {
		panic(value.ValueError.New("a part of the time is out of range"))
	}
	if s.Zone != nil {
		return Naive(wall).Assuming(s.Zone).Strftime(format)
	}
	return Naive(wall).Assuming(local).Strftime(format)
}

// Field implements value.HasFields.
func (s *StructTime) Field(name string) (any, bool) {
	switch {
	case name != "tm_zone" && name != "tm_gmtoff":
		return s.NamedTuple.Field(name)
	case s.Zone == nil:
		return nil, true
	case name == "tm_zone":
		return s.Zone.Str(), true
	}
	return s.Zone.Offset, true
}

// FieldNames implements value.HasFields.
func (s *StructTime) FieldNames() []string {
	return append(slices.Clone(structTimeClass.Fields), "tm_zone", "tm_gmtoff")
}

func init() {
	StructTimeType.Define(func(m *value.Members) {
		m.Constructor(value.Pure("struct_time(sequence)", "The nine parts of a time.",
			func(t *value.Thread, args []any) any {
				return ToStructTime(value.Tuple(value.Collect(t, args[0])))
			}))
	})
}
