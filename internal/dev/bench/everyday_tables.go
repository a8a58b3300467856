package main

import (
	"errors"
	"fmt"
	"math/rand/v2"
)

var (
	trips = lines("trips.csv", "trip,rider,started,station,minutes,fare\n", 1e6, func(i int, r *rand.Rand) string {
		return fmt.Sprintf("%d,rider%d,2024-%02d-%02d,s%d,%d,%d.%02d",
			i, r.IntN(150_000), 1+r.IntN(12), 1+r.IntN(28), r.IntN(600), 1+r.IntN(90), r.IntN(40), r.IntN(100))
	})
	riders = lines("riders.csv", "rider,plan,born\n", 150_000, func(i int, r *rand.Rand) string {
		return fmt.Sprintf("rider%d,%s,%d", i, []string{"day", "month", "year"}[r.IntN(3)], 1950+r.IntN(55))
	})
)

func tripsAndRiders(dir string) error { return errors.Join(trips(dir), riders(dir)) }

// duckDB prints a query's rows with a space between their fields.
func duckDB(query string) []peer {
	return []peer{{"DuckDB", []string{"duckdb", "-noheader", "-list", "-separator", " ", "-c", query}}}
}

func tableWork() []workload {
	const read, pairs = "read -ch trips.csv | ", " | write -f '{} {}'"
	const asText = "read_csv('trips.csv', all_varchar = true)"
	const asCSV = "to '/dev/stdout' (format csv, header false, force_quote *)"
	return []workload{
		{
			"The longest trip from each station",
			read + "(t: (t.station, int(t.minutes))) | red . max | sort" + pairs, trips,
			duckDB("select station, max(minutes) from 'trips.csv' group by 1 order by 1"),
		},
		{
			"150,000 groups: the ten keenest riders",
			read + "(t: (t.rider, 1)) | red . + | sort (rider, n: (-n, rider)) | head 10" + pairs, trips,
			duckDB("select rider, count(*) from 'trips.csv' group by 1 order by 2 desc, 1 limit 10"),
		},
		{
			"Join, then group",
			read + "(t: (t.rider, int(t.minutes))) | join (| read -ch riders.csv | (r: (r.rider, int(r.born))) |)" +
				" | (rider, minutes, born: (born // 10, minutes)) | red . + | sort" + pairs, tripsAndRiders,
			duckDB("select born // 10, sum(minutes) from 'trips.csv' join 'riders.csv' using (rider) " +
				"group by 1 order by 1"),
		},
		{
			"Records in mid-stream",
			read + "(t: o(station=t.station, seconds=60 * int(t.minutes))) | select (t: t.seconds < 600)" +
				" | (t: (t.station, t.seconds)) | red . + | sort" + pairs, trips,
			duckDB("select station, sum(60 * minutes) from 'trips.csv' where 60 * minutes < 600 group by 1 order by 1"),
		},
		{
			"Numbers and dates from text",
			read + "select (t: number(t.fare) < 10) | (t: (parse_date(t.started).isoweekday(), 1)) | red . + | sort" +
				pairs, trips,
			duckDB("select isodow(started), count(*) from 'trips.csv' where fare < 10 group by 1 order by 1"),
		},
		{
			"Distinct pairs", read + "(t: (t.station, t.started)) | unique | red count", trips,
			duckDB("select count(*) from (select distinct station, started from 'trips.csv')"),
		},
		{
			"Filter, and write CSV", read + "select (t: int(t.minutes) > 20) | write --csv", trips,
			duckDB("copy (from " + asText + " where minutes::int > 20) " + asCSV),
		},
		{
			"Sort, and write CSV", read + "sort (t: (t.station, t.trip)) | write --csv", trips,
			duckDB("copy (from " + asText + " order by station, trip) " + asCSV),
		},
		{
			"JSON Lines: group by a field",
			"read --jsonl events.jsonl | (e: (e.kind, e.order.total)) | red . + | sort" + pairs, events,
			duckDB(`select kind, sum("order".total) from 'events.jsonl' group by 1 order by 1`),
		},
		{
			"Rises from one row to the next",
			read + "(t: int(t.minutes)) | window -o 2 | select (a, b: b is not None and b > a) | red count", trips,
			duckDB("select count(*) from (select minutes a, lead(minutes) over () b from 'trips.csv') where b > a"),
		},
	}
}
