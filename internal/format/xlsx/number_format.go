package xlsx

import (
	"math"
	"strconv"
	"strings"

	"marceau/internal/types/datetime"
)

// numberFormat is what a cell's format says that its number is.
type numberFormat struct {
	date, clock bool
	// elapsed is set for [h]:mm, a length of time.
	elapsed bool
	// code is set for a format such as 00000 or 000-00-0000, whose zeros stand for digits.
	code string
}

func builtinFormat(id string) numberFormat {
	switch n, _ := strconv.Atoi(id); {
	case n == 22, n == 77:
		return numberFormat{date: true, clock: true}
	case n == 46, n == 79:
		return numberFormat{elapsed: true}
	case 18 <= n && n <= 21, 32 <= n && n <= 35, n == 45, n == 47, n == 75, n == 76, n == 78, n == 80:
		return numberFormat{clock: true}
	// From 27 on they are those of East Asia and Thailand.
	case 14 <= n && n <= 17, 27 <= n && n <= 36, 50 <= n && n <= 58, 71 <= n && n <= 74, n == 81:
		return numberFormat{date: true}
	}
	return numberFormat{}
}

// parseFormat looks at the section for positive numbers, outside its quotes and brackets.
func parseFormat(format string) (f numberFormat) {
	var symbols, shown strings.Builder
	for rest := format; rest != "" && rest[0] != ';'; {
		var inner string
		first := rest[0]
		rest = rest[1:]
		switch first {
		case '"':
			inner, rest, _ = strings.Cut(rest, `"`)
			shown.WriteString(inner)
		case '[':
			inner, rest, _ = strings.Cut(rest, "]")
			f.elapsed = f.elapsed || inner != "" && strings.Trim(inner, "hmsHMS") == ""
		case '\\':
			inner, rest = rest[:min(1, len(rest))], rest[min(1, len(rest)):]
			shown.WriteString(inner)
		case '_', '*': // The next character is only padding.
			rest = rest[min(1, len(rest)):]
		default:
			symbols.WriteByte(first)
			shown.WriteByte(first)
		}
	}
	letters := strings.ToLower(symbols.String())
	if strings.Contains(letters, "general") || strings.Contains(letters, "standard") {
		return f
	}
	f.clock = strings.ContainsAny(letters, "hs")
	f.date = strings.ContainsAny(letters, "yd") || !f.clock && strings.Contains(letters, "m")
	code := shown.String()
	if digits := strings.Count(code, "0"); digits > 1 && digits == strings.Count(letters, "0") &&
		code[0] == '0' && strings.Trim(code, "0- ") == "" {
		f.code = code
	}
	return f
}

// spell writes digits into the format's code. Those that do not fit go in front.
func (f numberFormat) spell(digits string) string {
	code := []byte(f.code)
	for i := len(code) - 1; i >= 0 && digits != ""; i-- {
		if code[i] == '0' {
			code[i], digits = digits[len(digits)-1], digits[:len(digits)-1]
		}
	}
	return digits + string(code)
}

// The ordinals of the day that is 0 in each epoch. That of 1900 holds from firstTrueSerial on: Excel has a 29 February
// 1900, which never was.
const (
	epoch1900, epoch1904 = 693594, 695056
	firstTrueSerial      = 61
	millisPerDay         = datetime.MicrosPerDay / 1000
)

// moment gives what a serial number stands for, to the millisecond that Excel works to.
func (f numberFormat) moment(serial float64, from1904 bool) (v any, ok bool) {
	if math.Abs(serial) > datetime.MaxOrdinal {
		return nil, false
	}
	millis := int(math.Round(serial * millisPerDay))
	days, clock := millis/millisPerDay, datetime.Time{Micros: millis % millisPerDay * 1000}
	day := datetime.Date{Ordinal: epoch1900 + days}
	switch {
	case f.elapsed:
		return datetime.NewDelta(days, clock.Micros), true
	case millis < 0:
		return nil, false
	case days == 0 && (!f.date || !from1904 && f.clock):
		return clock, true
	case from1904:
		day.Ordinal = epoch1904 + days
	case days == 0, days == firstTrueSerial-1:
		return nil, false
	case days < firstTrueSerial:
		day.Ordinal++
	}
	if !f.clock && clock.Micros == 0 {
		return day, day.Ordinal <= datetime.MaxOrdinal
	}
	return datetime.DateTime{Date: day, Time: clock}, day.Ordinal <= datetime.MaxOrdinal
}
