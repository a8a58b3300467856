package ops

import (
	"errors"
	"fmt"
	"os"

	"marceau/internal/base/textual"
	"marceau/internal/database"
	"marceau/internal/database/postgres"
	"marceau/internal/database/sqlite"
	"marceau/internal/database/sqltext"
	"marceau/internal/pipeline"
	"marceau/internal/pipeline/op"
	"marceau/internal/stage/walk"
	"marceau/internal/stream"
	"marceau/internal/stream/diag"
	"marceau/internal/syntax"
	"marceau/internal/value"
)

func init() {
	declared.OnFork = append(declared.OnFork, func(parent, child op.Shell) {
		op.Service[sqlite.Memory](child.Services()).Parent = op.Service[sqlite.Memory](parent.Services())
	})
	declare(op.Op{
		Name:    "sql",
		Summary: "Run SQL on PostgreSQL or SQLite, and emit the rows that it returns.",
		Details: "First in a pipeline, it runs the statement once, with the ARGs. After a pipe it runs it once for each row, " +
			"with the row's fields. Without `--db` it uses `DB_DEFAULT`, or else a SQLite database in memory that lasts for the session.\n\n" +
			"Changes are committed when the pipeline ends, and rolled back if it fails or is interrupted.",
		Place:      op.Anywhere,
		Concurrent: true,
		Flags: []op.Flag{
			{Short: 'd', Long: "db", Value: "DB", Kind: op.Written,
				Help: "A variable that holds a profile from `database()`, a URL, or the path of a SQLite file."},
			{Short: 'a', Long: "autocommit", Help: "Commit every execution."},
			{Short: 'c', Long: "commit", Value: "N", Kind: op.Integer,
				Help: "Also commit whenever N changed rows have built up."},
			{Short: 'u', Long: "update-counts", Help: "Emit the number of rows that each execution changes."},
			{Short: 'h', Long: "headings", Help: "Emit records that have the names of the columns."},
			{Long: "table", Value: "NAME",
				Help: "Load the piped records into a temporary table, run the statement once, and emit records."},
		},
		Exclusive: [][]string{{"autocommit", "commit"}, {"table", "autocommit"}, {"table", "commit"}},
		Operands: []op.Operand{
			{Name: "STATEMENT", Help: "The SQL, with `%s` for each parameter and `%%` for a percent sign."},
			{Name: "ARG", Kind: op.Value, Optional: true, Many: true, Help: "The parameters, if no rows are piped in."},
		},
		Examples: []op.Example{
			{Run: "sql 'select %s * 7, upper(%s)' (6) tea", Want: "(42, 'TEA')\n"},
			{Run: "sql 'create table t (n)'\ngen 5 | sql 'insert into t values (%s)'\n" +
				"sql --headings 'select sum(n) as total from t' | (r: r.total)", Want: "10\n"},
			{Run: "gen 5 | (n: o(n=n)) | sql --table t 'select avg(n) as mean from t' | (mean)", Want: "2.0\n"},
		},
		Start: startSQL,
	})
}

// querying is one run of sql.
type querying struct {
	*op.Call
	script *sqltext.Script
	run    database.Run
	// origin is that of the row being executed.
	origin stream.Origin
	// spoilt is set once an execution has ended part of the way through.
	spoilt bool
}

func startSQL(c *op.Call) (op.Stage, error) {
	if c.Has("table") && c.First {
		return op.Stage{}, diag.At(c.Arg("table").Syntax, "--table needs records piped in")
	}
	if c.Has("ARG") && !c.First && !c.Has("table") {
		return op.Stage{}, diag.At(c.Arg("ARG").Syntax, "ARGs cannot go with rows that are piped in")
	}
	if c.Int("commit", 0) < 0 {
		return op.Stage{}, diag.At(c.Arg("commit").Syntax, "N cannot be negative")
	}
	profile, err := chooseDatabase(c)
	if err != nil {
		return op.Stage{}, err
	}
	q := &querying{Call: c}
	if err := q.open(profile); err != nil {
		return op.Stage{}, err
	}
	c.Drains = !q.script.IsQuery()
	if c.Has("table") {
		return q.tableStage(), nil
	}
	return op.Stage{Run: q.once, Push: q.push, End: q.end, Close: q.close}, nil
}

func (q *querying) open(profile *database.Profile) (err error) {
	dialect := sqltext.Postgres
	if profile.IsSQLite() {
		dialect = sqltext.SQLite
	}
	q.script, err = sqltext.Parse(q.Text("STATEMENT"), dialect)
	if err != nil {
		return diag.At(q.Arg("STATEMENT").Syntax, "%w", err)
	}
	request := database.Request{
		Thread: q.Thread, Script: q.script, Results: q.results, Failed: q.stopSource,
		Commits: database.Commits{Always: q.Has("autocommit"), Every: q.Int("commit", 0)},
		Warn:    func(message string) { op.Warn(q.Shell, "sql: warning: %s", message) },
	}
	if q.Has("update-counts") {
		request.Count = func(changed int) error { return q.emit(changed) }
	}
	if profile.IsSQLite() {
		q.run = sqlite.Start(request, op.Service[sqlite.Connections](&q.Command.Services),
			op.Service[sqlite.Memory](q.Shell.Services()), profile.Path())
		return nil
	}
	q.run, err = postgres.Start(request, profile.Settings)
	return err
}

func (q *querying) once() error {
	var fields []any
	for _, arg := range q.All("ARG") {
		fields = append(fields, arg.Value)
	}
	return q.execute(fields, nil)
}

func (q *querying) push(row stream.Row) error {
	q.origin = row.Origin
	return q.execute(row.Fields(), &row)
}

func (q *querying) execute(fields []any, row *stream.Row) error {
	args, err := database.Arguments(q.Thread, q.script, fields)
	if err != nil {
		return database.Blame(err, row)
	}
	return q.note(q.run.Execute(args, row))
}

func (q *querying) end() error { return q.note(q.run.Flush()) }

// note keeps half-done changes from being committed when what ended them is no
// failure of the command.
func (q *querying) note(err error) error {
	q.spoilt = q.spoilt || err != nil && (q.Drains || !pipeline.IsStop(err))
	return err
}

// close commits only now, so that the failure of any stage rolls back.
func (q *querying) close(failure error) error {
	err := q.run.Close(failure == nil && !q.spoilt)
	if err == nil && q.spoilt && q.Drains {
		return errors.New("it was cut short, so its changes were rolled back")
	}
	return err
}

func (q *querying) results(columns []string) func(value.Tuple) error {
	if q.Has("table") {
		return q.records(columns)
	}
	if !q.Has("headings") {
		return func(fields value.Tuple) error { return q.emit(fields) }
	}
	class := value.NewTableClass(columns)
	q.Announce(class.Keys())
	return func(fields value.Tuple) error { return q.emit(class.New(fields...)) }
}

func (q *querying) emit(v any) error {
	if q.First {
		return q.EmitValue(v)
	}
	if err := q.Thread.Check(); err != nil {
		return err
	}
	return q.Emit(stream.Row{Value: v, Origin: q.origin})
}

// stopSource lets a failure in the background be reported without waiting for another row.
func (q *querying) stopSource() {
	q.Thread.InterpreterLock().Acquire()
	defer q.Thread.InterpreterLock().Release()
	q.StopUpstream()
}

// chooseDatabase gives the profile that --db or DB_DEFAULT stands for.
func chooseDatabase(c *op.Call) (profile *database.Profile, err error) {
	var chosen any = database.InMemory
	var place syntax.Node = c.Syntax
	if c.Has("db") {
		place = c.Arg("db").Syntax
		chosen, err = namedDatabase(c)
		if err != nil {
			return nil, err
		}
	} else if v, _ := c.Scope.Cell(database.DefaultVariable).Value(); v != nil {
		chosen = v
	}
	switch chosen := chosen.(type) {
	case *database.Profile:
		return chosen, nil
	case string, value.PathLike:
		err = c.Thread.Try(func() { profile = database.Locate(c.Thread, op.WordText(chosen)) })
		return profile, err
	}
	return nil, diag.At(place, "the database must be a profile, a URL or a path, not a value of type %s",
		value.TypeName(chosen))
}

// namedDatabase evaluates --db. A plain name that is neither a variable nor a
// file is more likely a slip than a wish for a new database.
func namedDatabase(c *op.Call) (any, error) {
	arg := c.Arg("db")
	word, isWord := arg.Syntax.(*syntax.Word)
	if !isWord {
		return c.Resolve(arg.Syntax, op.Value)
	}
	name, _ := word.Literal()
	if !syntax.IsIdentifier(name) {
		return walk.Name(c, arg)
	}
	if v, defined := c.Scope.Cell(name).Value(); defined {
		return v, nil
	}
	if _, err := os.Stat(c.Thread.Path(name)); err == nil {
		return name, nil
	}
	hint := textual.Suggest(name, c.Shell.VariableNames())
	if hint == "" {
		hint = fmt.Sprintf("for a new SQLite file, write ./%s", name)
	}
	return nil, diag.At(word, "there is no variable or file named %s", value.Repr(name)).WithHint(hint)
}
