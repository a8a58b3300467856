package job

import (
	"testing"
	"time"
)

func TestText(t *testing.T) {
	for _, test := range []struct {
		reading reading
		width   int
		want    string
	}{
		{reading{rows: 1, elapsed: 2 * time.Second}, 80, "1 row  0.5 rows/s  2s"},
		{reading{rows: 2_500_000, done: 1, total: 4, elapsed: 2 * time.Second}, 0,
			"2,500,000 rows  1.2M rows/s  [#####---------------] 25%  2s"},
		{reading{rows: 9000, done: 9, total: 4, elapsed: 90 * time.Second}, 80,
			"9,000 rows  100.0 rows/s  [####################] 100%  1m30s"},
		{reading{rows: 9000, done: 1, total: 4, elapsed: time.Second}, 30, "9,000 rows  9.0k rows/s"},
		{reading{rows: 9000, elapsed: time.Second}, 1, ""},
	} {
		if got := test.reading.text(test.width); got != test.want {
			t.Errorf("%+v in %d columns:\n got: %s\nwant: %s", test.reading, test.width, got, test.want)
		}
	}
}
