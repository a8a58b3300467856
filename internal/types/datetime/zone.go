package datetime

import (
	"cmp"
	"fmt"
	"sync"
	"time"
	_ "time/tzdata" // For machines without a zone database.

	"marceau/internal/value"
)

// ZoneNotFoundError is zoneinfo.ZoneInfoNotFoundError.
var ZoneNotFoundError = value.NewType("zoneinfo.ZoneInfoNotFoundError", value.KeyError)

// Zone is a datetime.timezone or a zoneinfo.ZoneInfo. It never changes.
type Zone struct {
	// Offset is a fixed zone's seconds east of UTC.
	Offset int
	// Name is the key of a ZoneInfo, or the optional name of a fixed zone.
	Name  string
	rules *time.Location
}

// UTC is timezone.utc.
var UTC = &Zone{}

// FixedZone makes a datetime.timezone, or raises if the offset is a day or more.
func FixedZone(offset int, name string) *Zone {
	if offset <= -secondsPerDay || offset >= secondsPerDay {
		panic(value.ValueError.New("offset must be strictly between -24 and 24 hours"))
	}
	if offset == 0 && name == "" {
		return UTC
	}
	return &Zone{Offset: offset, Name: name}
}

// namedZones holds the one *Zone of each key, since datetimes tell by identity
// that they share a zone.
var namedZones sync.Map

// NamedZone is ZoneInfo(key). It raises if there is no such zone.
func NamedZone(key string) *Zone {
	zone := findZone(key)
	if zone == nil {
		panic(ZoneNotFoundError.New("No time zone found with key %s", key).
			WithHint("zones have names such as 'Europe/Paris' and 'UTC'"))
	}
	return zone
}

func findZone(key string) *Zone {
	zone, known := namedZones.Load(key)
	if !known {
		rules, err := time.LoadLocation(key)
		if err != nil || key == "" || key == "Local" {
			return nil
		}
		zone, _ = namedZones.LoadOrStore(key, &Zone{Name: key, rules: rules})
	}
	return zone.(*Zone)
}

// IsFixed says whether the zone is a datetime.timezone.
func (z *Zone) IsFixed() bool { return z.rules == nil }

// Location is the zone for package time.
func (z *Zone) Location() *time.Location {
	switch {
	case z == UTC:
		return time.UTC
	case z.rules != nil:
		return z.rules
	}
	return time.FixedZone(z.Name, z.Offset)
}

// Type implements value.Object.
func (z *Zone) Type() *value.Type {
	if z.IsFixed() {
		return TimezoneType
	}
	return ZoneInfoType
}

// Str implements value.Printable.
func (z *Zone) Str() string {
	if z.Name != "" || z.Offset == 0 {
		return cmp.Or(z.Name, "UTC")
	}
	return "UTC" + offsetText(z.Offset, ":")
}

// Repr implements value.Representable.
func (z *Zone) Repr(p *value.Printer) {
	switch {
	case z == UTC:
		p.Text("datetime.timezone.utc")
	case !z.IsFixed():
		p.Items("zoneinfo.ZoneInfo(key=", []any{z.Name}, ")")
	case z.Name == "":
		p.Items("datetime.timezone(", []any{deltaOfSeconds(z.Offset)}, ")")
	default:
		p.Items("datetime.timezone(", []any{deltaOfSeconds(z.Offset), z.Name}, ")")
	}
}

// Hash implements value.Hashable.
func (z *Zone) Hash(value.Nesting) int { return z.Offset }

// Equal implements value.Comparable.
func (z *Zone) Equal(other any, _ value.Nesting) bool {
	that, ok := other.(*Zone)
	return ok && z.rules == that.rules && z.Offset == that.Offset
}

func offsetText(offset int, colon string) string {
	sign := '+'
	if offset < 0 {
		sign, offset = '-', -offset
	}
	text := fmt.Sprintf("%c%02d%s%02d", sign, offset/3600, colon, offset/60%60)
	if offset%60 != 0 {
		text += fmt.Sprintf("%s%02d", colon, offset%60)
	}
	return text
}

func (d DateTime) offsetText(colon string) string {
	if d.Time.Zone == nil {
		return ""
	}
	return offsetText(d.offset(), colon)
}

func offsetOf(moment time.Time) int {
	_, offset := moment.Zone()
	return offset
}

// period gives a moment at which the zone's offset and name are those of d.
// Where the clock shows d twice or never, the fold picks the side of the change.
func (d DateTime) period() time.Time {
	wall := d.wall().In(d.Time.Zone.rules)
	preferred, other := wall.Add(-24*time.Hour), wall.Add(24*time.Hour)
	if d.Time.Fold {
		preferred, other = other, preferred
	}
	for _, side := range [...]time.Time{preferred, other} {
		offset := offsetOf(side)
		if moment := wall.Add(-time.Duration(offset) * time.Second); offsetOf(moment) == offset {
			return moment
		}
	}
	return preferred
}

// zoneName is tzname(), or "" if d is naive.
func (d DateTime) zoneName() string {
	switch zone := d.Time.Zone; {
	case zone == nil:
		return ""
	case zone.IsFixed():
		return zone.Str()
	}
	name, _ := d.period().Zone()
	return name
}

// daylightSaving is dst() in seconds, for a zone with rules. The database only
// says whether it is in force, so the amount comes from the period before.
func (d DateTime) daylightSaving() int {
	moment := d.period()
	if !moment.IsDST() {
		return 0
	}
	start, _ := moment.ZoneBounds()
	if before := start.Add(-time.Second); !before.IsDST() && offsetOf(before) != offsetOf(moment) {
		return offsetOf(moment) - offsetOf(before)
	}
	return 3600
}

// zoneFacts answer the methods that zones, times and datetimes share, for an aware datetime.
var zoneFacts = [...]struct {
	name, help string
	of         func(DateTime) any
}{
	{"utcoffset", "The offset from UTC, or None.", func(d DateTime) any { return deltaOfSeconds(d.offset()) }},
	{"tzname", "The name of the zone at the time, or None.", func(d DateTime) any { return d.zoneName() }},
	{"dst", "The daylight saving in force, or None.", func(d DateTime) any {
		if d.Time.Zone.IsFixed() {
			return nil
		}
		return deltaOfSeconds(d.daylightSaving())
	}},
}

func defineZoneFacts(m *value.Members, params string, subject func(args []any) DateTime) {
	for _, fact := range zoneFacts {
		m.Methods(value.Pure(fact.name+params, fact.help, func(_ *value.Thread, args []any) any {
			if d := subject(args); d.Time.Zone != nil {
				return fact.of(d)
			}
			return nil
		}))
	}
}

func init() {
	TZInfoType.Define(func(m *value.Members) {
		defineZoneFacts(m, "(self, dt, /)", func(args []any) DateTime {
			zone := args[0].(*Zone)
			if args[1] == nil {
				return Time{Zone: zone}.dated()
			}
			d := expect[DateTime](args[1], "dt")
			d.Time.Zone = zone
			return d
		})
	})
	TimezoneType.Define(func(m *value.Members) {
		m.Constructor(value.Pure("timezone(offset, name='')", "A zone at a fixed offset from UTC.", constructTimezone))
		m.Constant("utc", UTC)
		m.Constant("min", FixedZone(60-secondsPerDay, ""))
		m.Constant("max", FixedZone(secondsPerDay-60, ""))
	})
	ZoneInfoType.Define(func(m *value.Members) {
		m.Constructor(value.Pure("ZoneInfo(key)", "The zone with a name such as 'Europe/Paris'.",
			func(_ *value.Thread, args []any) any {
				return NamedZone(value.ToStr(args[0], "key"))
			}))
		m.Property("key", func(_ *value.Thread, self any) any { return self.(*Zone).Name })
	})
}

func constructTimezone(_ *value.Thread, args []any) any {
	offset := expect[Delta](args[0], "offset")
	if offset.Micros%microsPerSecond != 0 {
		panic(value.ValueError.New("an offset with a fraction of a second is not supported"))
	}
	return FixedZone(offset.Days*secondsPerDay+offset.Micros/microsPerSecond, value.ToStr(args[1], "name"))
}
