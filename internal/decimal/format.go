package decimal

import (
	"fmt"
	"strings"

	"github.com/cockroachdb/apd/v3"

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
	text, negative := strings.CutPrefix(shown.number.Text(notation), "-")
	if f.Code == '%' {
		text += "%"
	} else if (f.Code == 'e' || f.Code == 'E') && !d.Truth() && f.Precision > 0 {
		// A zero has one digit however it is scaled, so apd cannot pad it.
		text = fmt.Sprintf("0.%s%c%+d", value.Repeat("0", f.Precision), f.Code, int(d.number.Exponent)+f.Precision)
	}
	rest := strings.TrimLeft(text, "0123456789")
	negative = negative && (shown.Truth() || !f.NoNegativeZero)
	return string(f.AppendNumber(nil, negative, []byte(text[:len(text)-len(rest)]), []byte(rest)))
}

// prepare rounds d for a format code, and picks apd's notation. Places is negative if not given.
func (d *Decimal) prepare(code rune, places int) (rounded *Decimal, notation byte) {
	switch code {
	case '%':
		return d.shifted(2).prepare('f', places)
	case 'f', 'F':
		if places < 0 {
			places = max(-int(d.number.Exponent), 0)
		}
		return d.rescaled(-places, apd.RoundHalfEven), 'f'
	case 'e', 'E':
		if places >= 0 && d.Truth() {
			d = d.withDigits(places + 1)
		}
		return d, byte(code)
	}
	if places >= 0 && int(d.number.NumDigits()) > places {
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

func (d *Decimal) withDigits(count int) *Decimal {
	rounded := d.rescaled(d.adjusted()-count+1, apd.RoundHalfEven)
	// Rounding 9.99 up gains a digit.
	return rounded.rescaled(rounded.adjusted()-count+1, apd.RoundHalfEven)
}

// shifted multiplies by a power of ten, exactly.
func (d *Decimal) shifted(places int) *Decimal {
	factor := &Decimal{*apd.New(1, int32(min(max(places, 2*apd.MinExponent), 2*apd.MaxExponent)))}
	return d.combine(apd.BaseContext.Mul, factor)
}
