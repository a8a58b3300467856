package builtins

import (
	"strings"
	"time"

	"marceau/internal/types/datetime"
	"marceau/internal/value"
)

func init() { register("calendar", newCalendar) }

func newCalendar() *value.Module {
	m := value.NewModule("calendar",
		value.Pure("isleap(year)", "Whether a year has a 29th of February.", func(_ *value.Thread, args []any) any {
			return datetime.DaysIn(value.ToInt(args[0])%400, 2) == 29
		}),
		value.Pure("weekday(year, month, day)", "The day of the week, from 0 for Monday.",
			func(_ *value.Thread, args []any) any {
				return datetime.NewDate(value.ToInt(args[0]), value.ToInt(args[1]), value.ToInt(args[2])).Weekday()
			}),
		value.Pure("monthrange(year, month)", "The weekday of a month's first day, and its length.",
			func(_ *value.Thread, args []any) any {
				year, month := value.ToInt(args[0]), value.ToInt(args[1])
				return value.Tuple{datetime.NewDate(year, month, 1).Weekday(), datetime.DaysIn(year, month)}
			}),
		value.Pure("timegm(parts)", "The Unix time of a struct_time in UTC.", func(t *value.Thread, args []any) any {
			return int(datetime.WallOf(value.Unpack(t, args[0], 7, 6)).Unix())
		}),
	)
	months, days := []string{""}, []string{}
	for month := time.January; month <= time.December; month++ {
		months = append(months, month.String())
	}
	for i := range 7 {
		days = append(days, time.Weekday((i+1)%7).String())
		m.Set(strings.ToUpper(days[i]), i)
	}
	addCalendarNames(m, "month", months)
	addCalendarNames(m, "day", days)
	return m
}

func addCalendarNames(m *value.Module, kind string, names []string) {
	var full, short value.List
	for _, name := range names {
		full.Items, short.Items = append(full.Items, name), append(short.Items, name[:min(len(name), 3)])
	}
	m.Set(kind+"_name", &full)
	m.Set(kind+"_abbr", &short)
}
