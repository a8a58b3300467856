package datetime

import (
	"testing"
	"time"
)

func TestLocalZoneFollowsTZ(t *testing.T) {
	summer := time.Date(2024, time.July, 1, 12, 0, 0, 0, time.UTC)
	for setting, want := range map[string]string{
		"Asia/Kolkata":               "17:30 +0530 IST",
		"CET-1CEST,M3.5.0,M10.5.0/3": "14:00 +0200 CEST",
		"XYZ+3":                      "09:00 -0300 XYZ",
		"":                           "12:00 +0000 UTC",
		"/no/such/file":              "12:00 +0000 UTC",
	} {
		if got := In(summer, loadLocal(setting)).Strftime("%H:%M %z %Z"); got != want {
			t.Errorf("TZ=%s: got %s, want %s", setting, got, want)
		}
	}
}

func TestGoTimeSurvivesEveryHourOfAYear(t *testing.T) {
	for _, key := range []string{"America/New_York", "Europe/Dublin", "Australia/Lord_Howe", "Pacific/Apia"} {
		for moment := time.Date(2011, 1, 1, 0, 10, 0, 0,
			time.UTC); moment.Year() == 2011; moment = moment.Add(time.Hour) {
			if d := In(moment, NamedZone(key)); !d.GoTime().Equal(moment) {
				t.Fatalf("%v became %s in %s, which is %v", moment, d.Str(), key, d.GoTime())
			}
		}
	}
}
