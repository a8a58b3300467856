package builtins

import (
	"strings"
	"time"

	"marceau/internal/eval/primitive"
	"marceau/internal/format/infer"
	"marceau/internal/types/datetime"
	"marceau/internal/value"
)

func init() {
	predefine(func(m *value.Module) {
		m.Functions(value.Pure("parse_date(text, dayfirst=None)",
			"The date or datetime in a cell such as 25/03/2024, or None if it is empty. Dayfirst settles 03/04/2024.",
			cellDate).With(primitive.Forms{primitive.Of1(unboxedDate)}))
	})
}

func cellDate(t *value.Thread, args []any) any {
	switch args[0].(type) {
	case nil, datetime.Date, datetime.DateTime:
		return args[0]
	}
	return momentIn(t, value.ToStr(args[0], "the text"), args[1])
}

func unboxedDate(m *primitive.Machine, text string) primitive.Value {
	return primitive.ValueOf(momentIn(m.Thread(), text, nil))
}

// singleSpaced leaves one space between words, and none around them.
func singleSpaced(text string) string {
	for i := range len(text) {
		if c := text[i]; c < ' ' || c > '~' || c == ' ' && (i == 0 || i == len(text)-1 || text[i-1] == ' ') {
			return strings.Join(strings.Fields(text), " ")
		}
	}
	return text
}

func momentIn(t *value.Thread, written string, dayFirst any) (moment any) {
	if date, ok := datetime.DateIn(written); ok {
		return date
	}
	text := singleSpaced(narrow(written))
	if text == "" {
		return nil
	}
	order := infer.AnyOrder
	if dayFirst != nil {
		order = infer.MonthFirst
		if value.Truth(dayFirst) {
			order = infer.DayFirst
		}
	}
	if wrong := t.Catch(value.ValueError, func() { moment = order.ParseDate(text) }); wrong != nil {
		panic(value.ValueError.New("cannot read %s as a date: %s", value.Repr(written), value.Str(wrong)).
			WithHint(dateHint(text, wrong)))
	}
	return moment
}

// monthForms are the ways to write a month that has no day.
var monthForms = []struct{ layout, format string }{
	{"2006-1", "%Y-%m"}, {"2006/1", "%Y/%m"}, {"1/2006", "%m/%Y"}, {"1-2006", "%m-%Y"}, {"1.2006", "%m.%Y"},
	{"200601", "%Y%m"}, {"January 2006", "%B %Y"}, {"Jan 2006", "%b %Y"}, {"Jan-2006", "%b-%Y"}, {"2006", "%Y"},
}

// dateHint says how to read a text that is in none of the usual forms.
func dateHint(text string, wrong *value.Exception) string {
	if value.Str(wrong) != infer.NoDateForm {
		return ""
	}
	const start = "after import datetime, write datetime.datetime."
	whole, _, _ := strings.Cut(text, ".")
	switch {
	case isDigits(whole) && (len(whole) == 9 || len(whole) == 10):
		return start + "fromtimestamp(float(text)) for seconds since 1970"
	case isDigits(whole) && (len(whole) == 12 || len(whole) == 13):
		return start + "fromtimestamp(float(text) / 1000) for milliseconds since 1970"
	}
	for _, form := range monthForms {
		if _, err := time.Parse(form.layout, text); err == nil {
			return start + "strptime(text, '" + form.format + "')"
		}
	}
	return start + "strptime(text, FORMAT), with a FORMAT such as '%d.%m.%Y %H.%M'"
}
