package main

import (
	"fmt"
	"os/exec"

	"marceau/internal/dev/servers"
)

// formats reads files that the peers wrote, so it needs them.
func (b *bench) formats() {
	const section = "Formats"
	makeParquet, duckErr := servers.DuckDB(`copy (select i as id, date '2024-01-01' + (hash(i) % 365)::int as day,
		'region' || hash(i + 1) % 20 as region, 'product' || hash(i + 2) % 5000 as product,
		(hash(i + 3) % 500)::int as units, (hash(i + 4) % 10000) / 100 as price from range(10000000) rows(i))
		to 'sales.parquet'`)
	group, _ := servers.DuckDB(
		"select region, count(*), sum(units) from 'sales.parquet' group by region order by region")
	if duckErr == nil {
		b.compare(section+": Parquet", []workload{{
			"10M rows: group by one column",
			"from sales.parquet | group region n=(count()) units=(sum(units)) | sort (region) | (f'{region}|{n}|{units}')",
			madeBy(makeParquet...), []peer{{"DuckDB", group}},
		}})
	} else if b.wants(section, "") {
		fmt.Printf("\n### %s: Parquet\n\nDuckDB is not installed.\n", section)
	}
	if exec.Command(servers.SystemPython, "-c", "import openpyxl").Run() == nil {
		b.compare(section+": xlsx", []workload{{
			"A sheet of 200k rows: sum a column", "from sales.xlsx | (units) | red +",
			madeBy(servers.SystemPython, "-c", makeSheet),
			[]peer{{"openpyxl", []string{servers.SystemPython, "-c", sumSheet}}},
		}})
	} else if b.wants(section, "") {
		fmt.Printf("\n### %s: xlsx\n\nopenpyxl is not installed.\n", section)
	}
}

const (
	makeSheet = `import datetime, openpyxl, random
random.seed(1)
book = openpyxl.Workbook(write_only=True)
sheet = book.create_sheet()
sheet.append(['id', 'day', 'region', 'customer', 'units', 'price'])
for i in range(200000):
    sheet.append([i, datetime.date(2024, 1, 1) + datetime.timedelta(i % 365), 'region%d' % random.randrange(20),
        'customer%d' % random.randrange(100000), random.randrange(500), random.randrange(10000) / 100])
book.save('sales.xlsx')`
	sumSheet = `import openpyxl
sheet = openpyxl.load_workbook('sales.xlsx', read_only=True).active
print(sum(row[4] for row in sheet.iter_rows(min_row=2, values_only=True)))`
)

// madeBy has a program make a workload's input.
func madeBy(command ...string) func(dir string) error {
	return func(dir string) error {
		process := exec.Command(command[0], command[1:]...)
		process.Dir = dir
		if output, err := process.CombinedOutput(); err != nil {
			return fmt.Errorf("%s: %w: %s", command[0], err, output)
		}
		return nil
	}
}
