package datetime

import (
	"os"
	"strings"
	"sync"
	"time"

	"marceau/internal/value"
)

// localZones holds the *Zone for each value of TZ that has been seen.
var localZones sync.Map

// Local is the session's zone. It goes by the session's TZ, whereas time.Local
// goes by that of the process, so it is an effect.
func Local(t *value.Thread) *Zone {
	t.Affect(value.IOEffect)
	setting, ok := t.Host.Environ().Lookup("TZ")
	if !ok {
		setting = "/etc/localtime"
	}
	zone, known := localZones.Load(setting)
	if !known {
		zone, _ = localZones.LoadOrStore(setting, loadLocal(strings.TrimPrefix(setting, ":")))
	}
	return zone.(*Zone)
}

// InLocal gives a moment as a naive datetime in the session's zone.
func InLocal(t *value.Thread, moment time.Time) DateTime {
	d := In(moment, Local(t))
	d.Time.Zone = nil
	return d
}

// loadLocal reads TZ as the C library does: a zone's name, its file, or a rule
// such as "CET-1CEST". Anything else is UTC.
func loadLocal(setting string) *Zone {
	if zone := findZone(setting); zone != nil {
		return zone
	}
	data := zoneFileOfRule(setting)
	if strings.HasPrefix(setting, "/") {
		data, _ = os.ReadFile(setting)
	}
	rules, err := time.LoadLocationFromTZData(setting, data)
	if err != nil {
		rules = time.UTC
	}
	return &Zone{Name: setting, rules: rules}
}

// zoneFileOfRule makes an RFC 8536 file with no history, because package time
// reads a POSIX rule only as the footer of one.
func zoneFileOfRule(rule string) []byte {
	const oneTypeOfFourLetters = "\x00\x00\x00\x01\x00\x00\x00\x04" + "\x00\x00\x00\x00\x00\x00" + "UTC\x00"
	block := "TZif2" + strings.Repeat("\x00", 31) + oneTypeOfFourLetters
	return []byte(block + block + "\n" + rule + "\n")
}

// Seasons gives the zone's standard time and its summer time this year, which
// are the same if it has no summer time.
func (z *Zone) Seasons() (standard, daylight *Zone) {
	in := func(month time.Month) *Zone {
		name, offset := time.Date(time.Now().Year(), month, 1, 0, 0, 0, 0, z.Location()).Zone()
		return FixedZone(offset, name)
	}
	standard, daylight = in(time.January), in(time.July)
	if standard.Offset > daylight.Offset {
		return daylight, standard
	}
	return standard, daylight
}
