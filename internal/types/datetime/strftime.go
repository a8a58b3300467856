package datetime

import (
	"strings"
	"time"

	"github.com/itchyny/timefmt-go"

	"marceau/internal/value"
)

func formatSpec(v value.Printable, spec string) string {
	if spec == "" {
		return v.Str()
	}
	return whole(v).Strftime(spec)
}

// Strftime is strftime(format), in the C locale.
func (d DateTime) Strftime(format string) string {
	if d.Time.Zone == nil {
		return strftime(d.wall(), format, "", "")
	}
	shown := d.GoTime().In(time.FixedZone("", d.offset()))
	return strftime(shown, format, d.offsetText(""), d.zoneName())
}

// strftime fills in %z and %Z itself, because a Go time is never naive.
func strftime(moment time.Time, format, offset, zoneName string) string {
	if strings.ContainsAny(format, "zZ") {
		format = strings.NewReplacer("%%", "%%", "%z", offset, "%Z",
			strings.ReplaceAll(zoneName, "%", "%%")).Replace(format)
	}
	return timefmt.Format(moment, format)
}
