package job

import (
	"fmt"
	"strconv"
	"strings"
	"time"
)

const barWidth = 20

// reading is a command's progress at one moment.
type reading struct {
	rows, done, total int64
	elapsed           time.Duration
}

// text leaves out whole parts, from the last, until it fits a terminal. A width of 0 is unknown.
func (r reading) text(width int) string {
	parts := []string{count(r.rows), rate(float64(r.rows) / r.elapsed.Seconds())}
	if r.total > 0 {
		share := min(float64(r.done)/float64(r.total), 1)
		filled := int(share * barWidth)
		parts = append(parts, fmt.Sprintf("[%s%s] %d%%", strings.Repeat("#", filled),
			strings.Repeat("-", barWidth-filled), int(share*100)))
	}
	parts = append(parts, r.elapsed.Truncate(time.Second).String())
	for width > 0 && len(strings.Join(parts, "  ")) >= width {
		parts = parts[:len(parts)-1]
	}
	return strings.Join(parts, "  ")
}

func count(rows int64) string {
	if rows == 1 {
		return "1 row"
	}
	digits := strconv.FormatInt(rows, 10)
	for at := len(digits) - 3; at > 0; at -= 3 {
		digits = digits[:at] + "," + digits[at:]
	}
	return digits + " rows"
}

func rate(perSecond float64) string {
	prefixes := []string{"", "k", "M", "G"}
	for ; perSecond >= 1000 && len(prefixes) > 1; prefixes = prefixes[1:] {
		perSecond /= 1000
	}
	return fmt.Sprintf("%.1f%s rows/s", perSecond, prefixes[0])
}
