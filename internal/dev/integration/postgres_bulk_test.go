//go:build integration

package integration

// postgresRowByRow loads tables that can tell one statement from many.
func postgresRowByRow(s postgresShell) {
	s.psql(`create table total (n int); insert into total values (0); create table ruled (n int);
		create rule r as on insert to ruled do also update total set n = total.n + new.n;
		create table watched (n int) partition by range (n); create table part partition of watched default;
		create table sums (n int);
		create function note() returns trigger language plpgsql as
			'begin insert into sums select sum(n) from watched; return null; end';
		create trigger t after insert on part for each row execute function note();
		create table numbered (no int, n int);
		create function next_no() returns int stable language sql as 'select coalesce(max(no), 0) + 1 from numbered';
		alter table numbered alter no set default next_no();
		create table spans (x interval minute); create table tree (id int primary key, parent int references tree)`)
	s.check(`gen 1000 | (n: 1) | sql 'insert into ruled values (%s)'
gen 1000 | (n: 1) | sql 'insert into watched values (%s)'
gen 1000 | sql 'insert into numbered (n) values (%s)'
gen 1000 | (n: '5') | sql 'insert into spans values (%s)'
sql 'select (table total), (select count(distinct n) from sums), (select count(distinct no) from numbered)'
sql 'select count(distinct x) from spans'`, "(1000, 1000, 1000)\n1")
	s.check(`gen 1000 | (n: (n, 501 if n == 500 else None)) | sql 'insert into tree values (%s, %s)'`, "",
		"row: (500, 501)")

	// The rows of one statement share a command number.
	s.psql("create table plain (n int unique, parent int references tree, id serial, at timestamp default now())")
	s.check(`gen 5000 | sql 'insert into plain values (%s)'
sql 'select count(distinct cmin::text) < 1000 from plain'
gen 9000 | sql 'insert into plain values (%s, null) on conflict (n) do nothing'
sql 'select count(*), count(distinct cmin::text) < 2000 from plain'`, "True\n(9000, True)")
}

// postgresTable loads records into a temporary table, whose columns have their types.
func postgresTable(s postgresShell) {
	s.check(`import datetime
rows = (| gen 1000 | (n: {'n': n, '50% "off"': n / 2 if n else None, 'day': datetime.date(2024, 1, 1 + n % 2), 'tags': [n], 'any': n or 'x'}) |)
rows | sql --table Sales 'select day, sum(n) as n, avg("50%% ""off""") as mean from Sales group by 1 order by 1' | (str(day), int(n), mean)
rows | sql --table sales 'select tags, "any", pg_typeof(n)::text as type from sales where n = %s' (7) | (tags, any, type)
rows | sql --table t 'create table kept as select n from t'
sql 'select count(*) from kept'`,
		"('2024-01-01', 249500, 250.0)\n('2024-01-02', 250000, 250.0)\n([7], '7', 'bigint')\n1000")
}
