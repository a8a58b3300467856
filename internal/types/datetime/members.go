package datetime

import (
	"time"

	"marceau/internal/value"
)

var isoCalendarClass = value.NewTupleClass("datetime.IsoCalendarDate", []string{"year", "week", "weekday"})

func init() {
	DateType.Define(defineDateMakers)
	DateType.Define(defineDate)
	TimeType.Define(defineTime)
	DateTimeType.Define(defineDateTimeMakers)
	DateTimeType.Define(defineDateTime)
}

// expect gives an argument of one of this package's types, or raises.
func expect[T value.Object](v any, name string) T {
	typed, ok := v.(T)
	if !ok {
		panic(value.TypeError.New("%s must be %s, not %s", name, typed.Type().QualifiedName(), value.TypeName(v)))
	}
	return typed
}

// whole fills out a Date or a Time, so that all three types share their members.
func whole(v any) DateTime {
	switch v := v.(type) {
	case Date:
		return DateTime{Date: v}
	case Time:
		return v.dated()
	}
	return v.(DateTime)
}

func clockOf(v any) Time {
	if clock, ok := v.(Time); ok {
		return clock
	}
	return v.(DateTime).Time
}

// getter declares a method without arguments.
func getter(name, help string, get func(DateTime) any) *value.Builtin {
	return value.Pure(name+"(self)", help, func(_ *value.Thread, args []any) any { return get(whole(args[0])) })
}

func intOr(v any, otherwise int) int {
	if value.Given(v) {
		return value.ToInt(v)
	}
	return otherwise
}

// with replaces those of year, month and day that are given.
func (d Date) with(args []any) Date {
	year, month, day := d.parts()
	return NewDate(intOr(args[0], year), intOr(args[1], month), intOr(args[2], day))
}

// with replaces those of hour, minute, second, microsecond, tzinfo and fold that are given.
func (c Time) with(args []any) Time {
	changed := NewTime(intOr(args[0], c.hour()), intOr(args[1], c.minute()),
		intOr(args[2], c.second()), intOr(args[3], c.microsecond()))
	changed.Zone = c.Zone
	if value.Given(args[4]) {
		changed.Zone = toZone(args[4])
	}
	fold := intOr(args[5], value.BoolToInt(c.Fold))
	checkRange("fold", fold, 0, 1)
	changed.Fold = fold == 1
	return changed
}

func toZone(v any) *Zone {
	zone, ok := v.(*Zone)
	if !ok && v != nil {
		panic(value.TypeError.New("a time zone must be None, a timezone or a ZoneInfo, not %s", value.TypeName(v)))
	}
	return zone
}

const (
	clockParams  = "hour=0, minute=0, second=0, microsecond=0, tzinfo=None, *, fold=0)"
	clockChanges = "hour=?, minute=?, second=?, microsecond=?, tzinfo=?, *, fold=?)"
	replaceHelp  = "A copy with some parts changed."
	isoHelp      = "The text in ISO 8601 form."
)

func strftimeMethod() *value.Builtin {
	return value.Pure("strftime(self, format)", "The text in a format such as '%Y-%m-%d %H:%M'.",
		func(_ *value.Thread, args []any) any {
			return whole(args[0]).Strftime(value.ToStr(args[1], "format"))
		})
}

func defineDate(m *value.Members) {
	for i, name := range []string{"year", "month", "day"} {
		m.Property(name, func(_ *value.Thread, self any) any {
			year, month, day := whole(self).Date.parts()
			return [...]int{year, month, day}[i]
		})
	}
	m.Methods(
		strftimeMethod(),
		getter("isoformat", isoHelp, func(d DateTime) any { return d.Date.ISO() }),
		getter("ctime", "The text as C's ctime writes it.", func(d DateTime) any {
			return d.wall().Format(time.ANSIC)
		}),
		getter("toordinal", "The day's number, from 1 for 0001-01-01.", func(d DateTime) any { return d.Date.Ordinal }),
		getter("weekday", "The day of the week, from 0 for Monday.", func(d DateTime) any { return d.Date.Weekday() }),
		getter("isoweekday", "The day of the week, from 1 for Monday.", func(d DateTime) any {
			return d.Date.Weekday() + 1
		}),
		getter("timetuple", "The parts as a time.struct_time.", func(d DateTime) any { return d.timeTuple() }),
		getter("isocalendar", "The ISO year, week and weekday.", func(d DateTime) any {
			year, week := d.wall().ISOWeek()
			return isoCalendarClass.New(year, week, d.Date.Weekday()+1)
		}),
		value.Pure("replace(self, year=?, month=?, day=?)", replaceHelp, func(_ *value.Thread, args []any) any {
			return whole(args[0]).Date.with(args[1:])
		}),
	)
}

// defineClock adds what times and datetimes share.
func defineClock(m *value.Members) {
	m.Property("hour", func(_ *value.Thread, self any) any { return clockOf(self).hour() })
	m.Property("minute", func(_ *value.Thread, self any) any { return clockOf(self).minute() })
	m.Property("second", func(_ *value.Thread, self any) any { return clockOf(self).second() })
	m.Property("microsecond", func(_ *value.Thread, self any) any { return clockOf(self).microsecond() })
	m.Property("fold", func(_ *value.Thread, self any) any { return value.BoolToInt(clockOf(self).Fold) })
	m.Property("tzinfo", func(_ *value.Thread, self any) any {
		if zone := clockOf(self).Zone; zone != nil {
			return zone
		}
		return nil
	})
	m.Constant("resolution", Delta{Micros: 1})
	defineZoneFacts(m, "(self)", func(args []any) DateTime { return whole(args[0]) })
}

func defineTime(m *value.Members) {
	defineClock(m)
	m.Constructor(value.Pure("time("+clockParams, "A time of day.", func(_ *value.Thread, args []any) any {
		return Time{}.with(args)
	}))
	m.Constant("min", Time{})
	m.Constant("max", Time{Micros: MicrosPerDay - 1})
	m.Functions(fromISOFunction(parseISOTime))
	m.Methods(
		strftimeMethod(),
		value.Pure("isoformat(self, timespec='auto')", isoHelp, func(_ *value.Thread, args []any) any {
			return whole(args[0]).isoClock(value.ToStr(args[1], "timespec"))
		}),
		value.Pure("replace(self, "+clockChanges, replaceHelp, func(_ *value.Thread, args []any) any {
			return clockOf(args[0]).with(args[1:])
		}),
	)
}

func defineDateTime(m *value.Members) {
	defineClock(m)
	m.Methods(
		getter("date", "The date alone.", func(d DateTime) any { return d.Date }),
		getter("time", "The time alone, without its zone.", func(d DateTime) any {
			return Time{Micros: d.Time.Micros, Fold: d.Time.Fold}
		}),
		getter("timetz", "The time alone, with its zone.", func(d DateTime) any { return d.Time }),
		getter("utctimetuple", "The parts in UTC as a time.struct_time.", func(d DateTime) any {
			return newStructTime(d.GoTime().UTC(), 0)
		}),
		value.Pure("isoformat(self, sep='T', timespec='auto')", isoHelp, func(_ *value.Thread, args []any) any {
			separator := value.ToStr(args[1], "sep")
			if value.StrLen(separator) != 1 {
				panic(value.TypeError.New("sep must be one character"))
			}
			return whole(args[0]).iso(separator, value.ToStr(args[2], "timespec"))
		}),
		value.Pure("replace(self, year=?, month=?, day=?, "+clockChanges, replaceHelp,
			func(_ *value.Thread, args []any) any {
				d := whole(args[0])
				return DateTime{d.Date.with(args[1:]), d.Time.with(args[4:])}
			}),
		value.Pure("timestamp(self)", "The seconds since 1970 began in UTC.", func(t *value.Thread, args []any) any {
			return NewDelta(0, whole(args[0]).placed(t).utcMicros()).Seconds()
		}),
		value.Pure("astimezone(self, tz=None)", "The same moment in another zone, or the local one.", astimezone),
	)
}

// placed takes a naive datetime to be in the session's zone.
func (d DateTime) placed(t *value.Thread) DateTime {
	if d.Time.Zone == nil {
		d.Time.Zone = Local(t)
	}
	return d
}

func astimezone(t *value.Thread, args []any) any {
	d, zone := whole(args[0]), toZone(args[1])
	if zone != nil && zone == d.Time.Zone {
		return d
	}
	moment := d.placed(t).GoTime()
	if zone == nil {
		name, offset := moment.In(Local(t).Location()).Zone()
		zone = FixedZone(offset, name)
	}
	return In(moment, zone)
}
