//go:build integration

package integration

import (
	"bufio"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"marceau/internal/dev/e2e"
	"marceau/internal/dev/servers"
)

// postgresShell is a sandbox whose default database is a schema of its own on a test server.
type postgresShell struct {
	*e2e.Sandbox
	t      *testing.T
	server *servers.Postgres
}

const usePostgres = "DB_DEFAULT = (database('postgres'))\n"

func TestPostgres(t *testing.T) { testPostgres(t, servers.StartPostgres) }

func TestPostgres14(t *testing.T) {
	if _, err := exec.LookPath("micromamba"); err != nil {
		t.Skip("PostgreSQL 14 is installed with micromamba, which is missing")
	}
	testPostgres(t, servers.StartPostgres14)
}

func testPostgres(t *testing.T, start func() (*servers.Postgres, error)) {
	server, err := start()
	need(t, err)
	t.Cleanup(func() { need(t, server.Stop()) })
	for name, test := range map[string]func(postgresShell){
		"values": postgresValues, "parameters": postgresParameters, "batches": postgresBatches,
		"bulk": postgresBulk, "commits": postgresCommits, "logins": postgresLogins, "stop": postgresStop,
		"interrupt": postgresInterrupt, "slow_source": postgresSlowSource, "row_by_row": postgresRowByRow,
		"settings": postgresSettings, "tls": postgresTLS, "pooler": postgresPooler, "table": postgresTable,
	} {
		t.Run(name, func(t *testing.T) {
			s := postgresShell{e2e.New(t), t, server}
			s.Env = append(append(s.Env, server.Env()...), "PGOPTIONS=-c search_path=test_"+name)
			s.psql("create schema test_" + name)
			test(s)
		})
	}
}

// psql asks the server, without marceau.
func (s postgresShell) psql(query string) string {
	s.t.Helper()
	cmd := exec.Command(s.server.Psql, "-XAtc", query)
	cmd.Env = s.Env
	printed, err := cmd.CombinedOutput()
	if err != nil {
		s.t.Fatalf("%s: %v\n%s", query, err, printed)
	}
	return strings.TrimSpace(string(printed))
}

// await waits until a query gives some answer.
func (s postgresShell) await(query, want string) {
	s.t.Helper()
	for deadline := time.Now().Add(time.Minute); s.psql(query) != want; time.Sleep(20 * time.Millisecond) {
		if time.Now().After(deadline) {
			s.t.Fatalf("%s never gave %s", query, want)
		}
	}
}

// check runs a script, which must print want, and fail if and only if some complaints are expected.
func (s postgresShell) check(script, want string, complaints ...string) {
	s.t.Helper()
	got := s.Run("", "-c", usePostgres+script)
	right := strings.TrimSpace(got.Stdout) == want && (got.Status != 0) == (len(complaints) > 0)
	for _, complaint := range complaints {
		right = right && strings.Contains(got.Stderr, complaint)
	}
	if !right || strings.Contains(got.Stderr, s.server.Password) {
		s.t.Errorf("%s\n got: %+v\nwant: %s %q", script, got, want, complaints)
	}
}

func postgresValues(s postgresShell) {
	s.psql("create type mood as enum ('sad', 'ok'); create domain amount as numeric")
	script := "import datetime *\nimport decimal Decimal\n"
	for i, column := range []struct{ typ, value string }{
		{"text", "None"}, {"text", `''`}, {"text", `'é\\ \' "'`}, {"bigint", "-2**63"}, {"boolean", "False"},
		{"numeric", "Decimal('1234567890123456789012345678901234567890.10')"}, {"amount", "Decimal('NaN')"},
		{"float8", "0.1 + 0.2"}, {"float8", "float('-inf')"}, {"bytea", `b'\x00\xff'`}, {"bytea", "b''"},
		{"date", "date(1, 2, 3)"}, {"date", "'infinity'"}, {"time", "time(1, 2, 3, 40)"},
		{"timetz", "time(1, 2, tzinfo=timezone(timedelta(hours=-3)))"},
		{"timestamp", "datetime(2024, 2, 29, 1, 2, 3, 456000)"},
		{"timestamptz", "datetime(2024, 1, 2, tzinfo=timezone.utc)"},
		{"interval", "timedelta(days=-400, microseconds=1)"}, {"interval", "'1 year 2 mons'"},
		{"interval", "timedelta(microseconds=-1)"}, {"interval", "timedelta(hours=5)"},
		{"json", "o(b=[1, None, 2**70], a=Decimal('0.12345678901234567890123'))"}, {"jsonb", "[1.5, True, 'x']"},
		{"jsonb", "7"},
		{"int[]", "[[1, None], [3, 4]]"}, {"text[]", `['NULL', None, '', 'a,"\\}']`}, {"mood[]", "['sad']"},
		{"date[]", "[]"}, {"jsonb[]", "[[1], o(a=1)]"}, {"bytea[]", `[b'\\']`}, {"amount[]", "[Decimal('1.50')]"},
	} {
		script += fmt.Sprintf("v = (%s)\nsql 'create table t%d (x %s); insert into t%[2]d values (%%s)' (v)\n",
			column.value, i, column.typ)
		script += fmt.Sprintf("sql 'select x, 0 from t%d' | select (x, _: repr(x) != repr(v)) | (x, _: (x, v))\n", i)
	}
	s.check(script, "")
	s.check("sql 'select %s::numeric, %s' (0.1 + 0.2) (10**30) | (a, b: (str(a), b == 10**30))",
		"('0.30000000000000004', True)")
}

func postgresParameters(s postgresShell) {
	s.check(`sql 'select %s, %s, %s, %s, %s' (1) (1.5) a (None) ([1, 2**40])`,
		"(1, 1.5, 'a', None, [1, 1099511627776])")
	s.check(`sql "select concat(%s, %s), %s is null, repeat('x', %s), 2 = any(%s)" a b c (2) ([1, 2])`,
		"('ab', False, 'xx', True)")
	s.check(`sql (r"select $a$ %s; ' $a$, E'\'%s', '%%', 7 %% 4, /* /* %s */ %s */ %s") "'; --"`,
		`(" %s; ' ", "'%s", '%', 3, "'; --")`)
	s.check(`([1, 'a', 2.5, None]) | expand | sql --headings 'select %s as x' | (r: repr(r.x))`, "1\n'a'\n2.5\nNone")
	s.check(`sql 'select $1, %s' 1`, "", "write each parameter as %s")
	s.check(`sql 'select nope'`, "", `column "nope" does not exist`)
	s.check(`sql 'copy t from stdin'`, "", "not supported")
	s.check(`sql vacuum`, "", "--autocommit")
	s.check(`sql -a vacuum`, "")
	s.check(`sql 'do $$ begin commit; end $$'`, "", "2D000", "--autocommit")
	s.check(`sql -a 'do $$ begin commit; end $$'`, "")
	s.check(`sql 'create view v as select 1 as begin;
		create function f() returns int begin atomic select v.begin as end from v; end; select f()'`, "1")
}

func postgresBatches(s postgresShell) {
	s.psql("create table t (id serial, n int unique, x numeric, note text); create table tally (key int primary key, n int)")
	s.check(`gen 20000 | (n: (n, [n, n / 2, None][n // 1000 % 3], 'x' * 20000 if n == 7777 else None)) | sql 'insert into t (n, x, note) values (%s, %s, %s)'
sql 'select count(*), count(x), max(length(note)), bool_and(id = n + 1) from t'`, "(20000, 14000, 20000, True)")
	s.check(`gen 9000 20000 | (n: 5 if n == 27654 else n) | sql 'insert into t (n) values (%s)'`, "", "already exists",
		"row: 5\n")
	s.await("select count(*) from t", "20000")
	s.check(`gen 3000 | (n: n % 3) | sql 'insert into tally values (%s, 1) on conflict (key) do update set n = tally.n + 1'
gen 300 | (n: n % 3) | sql 'update tally set n = n + 1 where key = %s'
sql 'select n from tally'`, "1100\n1100\n1100")
	s.check(`sql 'select n + 3 from t' | sql 'insert into tally values (%s, 0)'
sql -u 'delete from tally where n = 0'`, "20000")
}

// postgresBulk checks that rows in bulk mean what they would one at a time.
func postgresBulk(s postgresShell) {
	s.psql(`create table "T t" (id int generated always as identity, n int, note text); create table seen (n int);
		create table ruled (n int); create rule r as on insert to ruled do instead insert into seen values (new.n)`)
	s.check(`notes = (['', None, '\\N', '\\.', 'a\tb\r\n\\'])
gen 2000 | (n: (n, notes[n % 5])) | sql 'insert into "T t" (n, note) values (%s, %s)'
sql 'select n, note from "T t"' | (n, note: note == notes[n % 5]) | red +
gen 2000 | (n: n + 0.75) | sql 'insert into "T t" (n) values (%s)'
gen 2000 | sql 'insert into ruled values (%s)'
sql 'select max(n), (select count(*) from seen) from "T t"'`, "2000\n(2000, 2000)")
}

func postgresCommits(s postgresShell) {
	s.psql("create table t (n int check (n != 750))")
	for flag, kept := range map[string]string{"": "0", "-c 0": "0", "-c 200": "600", "-a": "750"} {
		s.check("gen 1000 | sql "+flag+" 'insert into t values (%s)'", "", "row: 750")
		s.check("sql -u 'delete from t'", kept)
	}
	s.check("gen 700 | (n: (n, n) if n == 650 else n) | sql -c 200 'insert into t values (%s)'", "", "takes 1 value")
	s.check("sql -u 'delete from t'", "600")
	s.check("gen 9 | sql -u 'insert into t values (%s)' | sort | write missing/out", "", "missing/out")
	s.check("gen 9 | sql 'insert into t values (%s) returning n' | head 1\nsql 'select count(*) from t'", "0\n9")
}

func postgresLogins(s postgresShell) {
	p := s.server
	s.check(fmt.Sprintf("sql -d (database('postgres', password='not %s')) 'select 1'", p.Password), "",
		"password authentication failed")
	s.check(fmt.Sprintf("sql -d '%s?sslmode=odd' 'select 1'", p.URL()), "", "sslmode is invalid")
	s.check("import os\nset = (os.environ.update(PGAPPNAME='renamed'))\nsql 'show application_name'", "renamed")

	s.Env = append(s.Env, "PGPASSWORD=", "PGUSER=", "PGDATABASE=")
	s.check("sql -d '"+p.URL()+"' 'select 1'", "1")
	s.check(fmt.Sprintf("db = (database('psycopg2', '%s', '%s', '%s', '%s', %d))\nfork 1 (| i: sql -d db 'select 2' |)",
		p.Database, p.User, p.Password, p.Dir, p.Port), "2")
	need(s.t, os.WriteFile(filepath.Join(s.Home, ".pgpass"),
		fmt.Appendf(nil, "*:%d:*:%s:%s\n", p.Port, p.User, p.Password), 0o600))
	need(s.t, os.WriteFile(filepath.Join(s.Home, ".pg_service.conf"),
		fmt.Appendf(nil, "[shop]\nuser=%s\ndbname=%s\n", p.User, p.Database), 0o600))
	s.check("sql -d 'postgres://?service=shop' 'select current_user'", p.User)
}

const sleepers = "select count(*) from pg_stat_activity where wait_event = 'PgSleep'"

func postgresStop(s postgresShell) {
	s.check("sql 'select generate_series(1, 1000000000000)' | head 2", "1\n2")
	s.check("sql 'select n, pg_sleep((n / 9000) * 999) from generate_series(1, 9000) n' | (n, _: n) | head 1", "1")
	s.await(sleepers, "0")
}

func postgresInterrupt(s postgresShell) {
	s.psql("create table t (n int)")
	for _, script := range []string{
		"sql 'insert into t values (1); select pg_sleep(999)'",
		"gen | sql 'insert into t select n from (values (%s)) v (n), pg_sleep((n / 500) * 999)'",
	} {
		cmd := s.Command("-c", usePostgres+script)
		need(s.t, cmd.Start())
		s.await(sleepers, "1")
		need(s.t, cmd.Process.Signal(os.Interrupt))
		if cmd.Wait() == nil {
			s.t.Errorf("%s succeeded", script)
		}
		s.await(sleepers, "0")
		s.await("select count(*) from t", "0")
	}
}

// postgresSlowSource leaves the input open throughout.
func postgresSlowSource(s postgresShell) {
	s.psql("create table t (n int)")
	cmd := s.Command("-c", usePostgres+"cat | sql -c 2 'insert into t values (%s)'")
	input, err := cmd.StdinPipe()
	need(s.t, err)
	complaints, err := cmd.StderrPipe()
	need(s.t, err)
	need(s.t, cmd.Start())
	_, _ = io.WriteString(input, "1\n2\n3\n4\n5\n")
	s.await("select count(*) from t", "4")
	_, _ = io.WriteString(input, "six\n")
	if line, _ := bufio.NewReader(complaints).ReadString('\n'); !strings.Contains(line, `"six"`) || cmd.Wait() == nil {
		s.t.Errorf("a bad row gave %q and %v", line, cmd.ProcessState)
	}
	s.await("select count(*) from t", "4")
}
