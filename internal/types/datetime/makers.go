package datetime

import (
	"time"

	"marceau/internal/value"
)

func fromISOFunction[T any](parse func(string) (T, bool)) *value.Builtin {
	return value.Pure("fromisoformat(text, /)", "Read ISO 8601 text.", func(_ *value.Thread, args []any) any {
		parsed, ok := parse(value.ToStr(args[0], "fromisoformat: argument"))
		if !ok {
			panic(value.ValueError.New("Invalid isoformat string: %s", value.Repr(args[0])))
		}
		return parsed
	})
}

// defineDayMakers adds the functions that give a date, or its midnight.
func defineDayMakers(m *value.Members, convert func(Date) any) {
	m.Functions(
		value.Pure("fromordinal(ordinal, /)", "The day with a number, from 1 for 0001-01-01.",
			func(_ *value.Thread, args []any) any {
				ordinal := value.ToInt(args[0])
				checkRange("ordinal", ordinal, 1, MaxOrdinal)
				return convert(Date{ordinal})
			}),
		value.Pure("fromisocalendar(year, week, day)", "The day in an ISO week, from 1 for Monday.",
			func(_ *value.Thread, args []any) any {
				return convert(fromISOCalendar(value.ToInt(args[0]), value.ToInt(args[1]), value.ToInt(args[2])))
			}),
	)
}

func dateOfArgs(args []any) Date {
	return NewDate(value.ToInt(args[0]), value.ToInt(args[1]), value.ToInt(args[2]))
}

func defineDateMakers(m *value.Members) {
	defineDayMakers(m, func(d Date) any { return d })
	m.Constructor(value.Pure("date(year, month, day)", "A day of the calendar.", func(_ *value.Thread, args []any) any {
		return dateOfArgs(args)
	}))
	m.Constant("min", Date{1})
	m.Constant("max", Date{MaxOrdinal})
	m.Constant("resolution", Delta{Days: 1})
	m.Functions(
		fromISOFunction(ParseISODate),
		value.IO("today()", "The local date.", func(t *value.Thread, _ []any) any {
			return InLocal(t, time.Now()).Date
		}),
		value.IO("fromtimestamp(timestamp, /)", "The local date at a Unix time.",
			func(t *value.Thread, args []any) any {
				return InLocal(t, Instant(args[0])).Date
			}),
	)
}

func inZoneOrLocal(t *value.Thread, moment time.Time, zone any) DateTime {
	if zone == nil {
		return InLocal(t, moment)
	}
	return In(moment, toZone(zone))
}

func defineDateTimeMakers(m *value.Members) {
	defineDayMakers(m, func(d Date) any { return DateTime{Date: d} })
	m.Constructor(value.Pure("datetime(year, month, day, "+clockParams, "A date with a time of day.",
		func(_ *value.Thread, args []any) any {
			return DateTime{dateOfArgs(args), Time{}.with(args[3:])}
		}))
	m.Constant("min", DateTime{Date: Date{1}})
	m.Constant("max", DateTime{Date{MaxOrdinal}, Time{Micros: MicrosPerDay - 1}})
	m.Functions(
		fromISOFunction(ParseISO),
		value.IO("today()", "The local date and time.", func(t *value.Thread, _ []any) any {
			return InLocal(t, time.Now())
		}),
		value.IO("utcnow()", "The date and time in UTC, without a zone.", func(*value.Thread, []any) any {
			return Naive(time.Now().UTC())
		}),
		value.IO("now(tz=None)", "The date and time in a zone, or the local ones.",
			func(t *value.Thread, args []any) any {
				return inZoneOrLocal(t, time.Now(), args[0])
			}),
		value.Pure("fromtimestamp(timestamp, tz=None)", "A Unix time in a zone, or the local one.",
			func(t *value.Thread, args []any) any {
				return inZoneOrLocal(t, Instant(args[0]), args[1])
			}),
		value.Pure("utcfromtimestamp(timestamp, /)", "A Unix time in UTC, without a zone.",
			func(_ *value.Thread, args []any) any {
				return Naive(Instant(args[0]).UTC())
			}),
		value.Pure("strptime(text, format, /)", "Read text in a format such as '%Y-%m-%d %H:%M'.",
			func(t *value.Thread, args []any) any {
				return Strptime(t, value.ToStr(args[0], "strptime() argument 1"),
					value.ToStr(args[1], "strptime() argument 2"))
			}),
		value.Pure("combine(date, time, tzinfo=?)", "A date and a time as one.", combine),
	)
}

func combine(_ *value.Thread, args []any) any {
	d, ok := args[0].(DateTime)
	if !ok {
		d.Date = expect[Date](args[0], "date")
	}
	d.Time = expect[Time](args[1], "time")
	if value.Given(args[2]) {
		d.Time.Zone = toZone(args[2])
	}
	return d
}
