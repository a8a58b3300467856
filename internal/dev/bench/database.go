package main

import (
	"errors"
	"fmt"

	"marceau/internal/dev/servers"
)

// database loads rows into a PostgreSQL server that it starts on a private socket.
func (b *bench) database() {
	const section, name = "Database", "Insert 100,000 rows into PostgreSQL"
	if !b.wants(section, name) {
		return
	}
	server, err := servers.StartPostgres()
	if errors.Is(err, servers.ErrMissing) {
		fmt.Printf("\n### %s\n\nPostgreSQL is not installed.\n", section)
		return
	} else if err != nil {
		b.fail(name, err)
		return
	}
	b.env = server.Env()
	defer func() {
		b.env = nil
		if err := server.Stop(); err != nil {
			b.fail(name, err)
		}
	}()
	const (
		reset = "drop table if exists sales; create table sales (id int, day date, region text, product text, units int, price numeric)"
		check = "select sum(units) from sales"
	)
	b.compare(section, []workload{{
		name: name, prepare: sales("load.csv", 100_000),
		script: fmt.Sprintf(`DB_DEFAULT = (database('postgres'))
			sql '%s'
			read -c -s load.csv | sql 'insert into sales values (%%s, %%s, %%s, %%s, %%s, %%s)'
			sql '%s'`, reset, check),
		peers: []peer{{`psql's \copy`,
			[]string{server.Psql, "-qAt", "-c", reset, "-c", `\copy sales from load.csv csv header`, "-c", check}}},
	}})
}
