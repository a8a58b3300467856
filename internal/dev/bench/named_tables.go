package main

// namedWork is the operators that go by the names of columns, from a file to a report.
func namedWork() []workload {
	const pairs = " | (r: tuple(r.values())) | write -f '{} {}'"
	return []workload{
		{
			"Filter and group by name",
			"from trips.csv | select (fare > 10) | group station total=(sum(minutes)) | sort (station)" + pairs, trips,
			duckDB("select station, sum(minutes) from 'trips.csv' where fare > 10 group by 1 order by 1"),
		},
		{
			"Join on a column, then group",
			"from trips.csv | join --on rider (| from riders.csv |) | group plan total=(sum(minutes)) | sort (plan)" +
				pairs, tripsAndRiders,
			duckDB("select plan, sum(minutes) from 'trips.csv' join 'riders.csv' using (rider) group by 1 order by 1"),
		},
		{
			"The top of each group",
			"from trips.csv | by station (| sort (-fare, trip) | head 3 |) | sort (trip) | cols trip station" + pairs,
			trips,
			duckDB("select trip, station from 'trips.csv' " +
				"qualify row_number() over (partition by station order by fare desc, trip) <= 3 order by 1"),
		},
		{
			"The busiest day of each station",
			"from trips.csv | by station (| group station started n=(count()) | sort (-n, started) | head 1 |) | " +
				"sort (station) | cols station n" + pairs, trips,
			duckDB("select station, max(n) from (select station, count(*) n from 'trips.csv' group by station, started) " +
				"group by 1 order by 1"),
		},
		{
			"JSON Lines to CSV, flattened",
			"from events.jsonl | flatten | cols id kind user.name order.total | to --csv", events,
			duckDB(`copy (select id, kind, "user".name as "user.name", "order".total as "order.total" ` +
				"from 'events.jsonl') to '/dev/stdout' (format csv)"),
		},
		{
			"Add a column, and write CSV", "from trips.csv | put seconds=(minutes * 60) | cols --drop fare | to --csv",
			trips,
			duckDB("copy (select * exclude (fare), minutes * 60 as seconds from 'trips.csv') " +
				"to '/dev/stdout' (format csv)"),
		},
	}
}
