package decimal

import (
	"fmt"
	"strings"

	"marceau/internal/value"
)

// Format implements value.Formattable.
func (d *Decimal) Format(spec string) string {
	f := value.ParseFormatSpec(spec, Type.Name)
	if f.Code != 0 && !strings.ContainsRune("eEfFgGn%", f.Code) || f.Alternate {
		panic(value.ValueError.New("invalid format string %s for a Decimal", value.Repr(spec)))
	}
	shown, notation := d, byte('f')
	if d.IsFinite() {
		shown, notation = d.prepare(f.Code, f.Precision)
	} else {
		f.Zero = false
	}
	text, negative := strings.CutPrefix(shown.text(notation), "-")
	if f.Code == '%' {
		text += "%"
	} else if (f.Code == 'e' || f.Code == 'E') && !d.Truth() && f.Precision > 0 {
		// A zero has one digit however it is scaled, so withDigits cannot pad it.
		text = fmt.Sprintf("0.%s%c%+d", value.Repeat("0", f.Precision), f.Code, d.exponent+f.Precision)
	}
	rest := strings.TrimLeft(text, "0123456789")
	negative = negative && (shown.Truth() || !f.NoNegativeZero)
	return string(f.AppendNumber(nil, negative, []byte(text[:len(text)-len(rest)]), []byte(rest)))
}

// prepare rounds d for a format code, and picks the notation. Places is negative if not given.
func (d *Decimal) prepare(code rune, places int) (rounded *Decimal, notation byte) {
	switch code {
	case '%':
		return d.shifted(2).prepare('f', places)
	case 'f', 'F':
		if places < 0 {
			places = max(-d.exponent, 0)
		}
		return d.rescaled(checkedExponent(-places), halfEven), 'f'
	case 'e', 'E':
		if places >= 0 && d.Truth() {
			d = d.withDigits(checkedExponent(places) + 1)
		}
		return d, byte(code)
	}
	if places >= 0 && d.length() > places {
		d = d.withDigits(max(places, 1))
	}
	switch {
	case !d.needsExponent():
		return d, 'f'
	case code == 'g' || code == 'n':
		return d, 'e'
	}
	return d, 'E'
}

// shifted multiplies by a power of ten, exactly.
func (d *Decimal) shifted(places int) *Decimal {
	if !d.IsFinite() {
		return d
	}
	return finite(d.negative, d.digits, d.exponent+checkedExponent(places))
}

// text writes every digit of d, in the notation 'f', 'e' or 'E'.
func (d *Decimal) text(notation byte) string {
	text := d.digits.String()
	switch {
	case d.isNaN():
		text = "NaN"
	case !d.IsFinite():
		text = "Infinity"
	case notation != 'f':
		text = fmt.Sprintf("%s%c%+d", withPoint(text, len(text)-1), notation, d.adjusted())
	case d.exponent > 0:
		text = d.digitsAt(0).String()
	default:
		text = withPoint(text, -d.exponent)
	}
	if d.negative {
		return "-" + text
	}
	return text
}

// withPoint puts a decimal point before the last places of some digits.
func withPoint(digits string, places int) string {
	if places == 0 {
		return digits
	}
	digits = value.Repeat("0", places+1-len(digits)) + digits
	return digits[:len(digits)-places] + "." + digits[len(digits)-places:]
}
