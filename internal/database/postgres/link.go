package postgres

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/jackc/pgx/v5/pgconn"
	"github.com/jackc/pgx/v5/pgtype"

	"marceau/internal/database"
	"marceau/internal/database/sqltext"
)

// maxPlans is how many plans are kept before all are dropped.
const maxPlans = 256

// unnamed is the only prepared statement in use, and each exchange parses it anew.
// Behind a pooler, a named one would be left for other clients, or be missing after a commit.
const unnamed = ""

// The states of a connection, as the server reports them.
const (
	idle          = 'I'
	inTransaction = 'T'
)

// link is a connection with its plans. It touches no value, and
// its methods block, so they are called without the lock.
type link struct {
	conn    *pgconn.PgConn
	ctx     context.Context
	commits database.Commits
	plans   map[planKey]*plan
}

type planKey struct {
	source *sqltext.Statement
	rows   int
	types  string
}

// plan is what the server says of a statement, for some types of parameters.
type plan struct {
	sql      string
	types    []uint32
	columns  []string
	decoders []database.Decoder
}

func (l *link) exec(sql string) error { return l.conn.Exec(l.ctx, sql).Close() }

// begin makes ready for more statements.
func (l *link) begin() error {
	if len(l.plans) > maxPlans {
		clear(l.plans)
	}
	if l.commits.Always || l.conn.TxStatus() != idle {
		return nil
	}
	return l.exec("BEGIN; " + localFormats)
}

func (l *link) commit() error {
	if l.conn.TxStatus() != inTransaction {
		return nil
	}
	return l.exec("COMMIT")
}

// count notes changed rows, and commits if that is due.
func (l *link) count(changed int) error {
	if l.commits.Due(changed) {
		return l.commit()
	}
	return nil
}

// attempt does work that the server may refuse without harm to the transaction.
func (l *link) attempt(work func() error) (refusal *pgconn.PgError, err error) {
	protect := l.exec
	if l.conn.TxStatus() == idle {
		protect = func(string) error { return nil }
	}
	if err := protect("SAVEPOINT marceau"); err != nil {
		return nil, err
	}
	err = work()
	if err == nil {
		return nil, protect("RELEASE marceau")
	}
	refusal, refused := errors.AsType[*pgconn.PgError](err)
	if !refused || l.ctx.Err() != nil || l.conn.IsClosed() {
		return nil, err
	}
	return refusal, protect("ROLLBACK TO marceau; RELEASE marceau")
}

func mark(n int) string { return "$" + strconv.Itoa(n) }

// describe prepares SQL. An untyped parameter whose place implies no type, as
// in concat(%s), is taken as text.
func (l *link) describe(sql string,
	types []uint32) (d *pgconn.StatementDescription, refusal *pgconn.PgError, err error) {
	types = slices.Clone(types)
	for {
		refusal, err = l.attempt(func() (err error) {
			d, err = l.conn.Prepare(l.ctx, unnamed, sql, types)
			return err
		})
		if refusal == nil || err != nil || refusal.Code != unknownParameter {
			return d, refusal, err
		}
		n := 0
		_, after, _ := strings.Cut(refusal.Message, "$")
		_, _ = fmt.Sscanf(after, "%d", &n)
		if n < 1 || n > len(types) || types[n-1] != untyped {
			return nil, refusal, nil
		}
		types[n-1] = pgtype.TextOID
	}
}

// slots asks what types a statement's places call for. There may be no answer,
// as for %s + %s, and a real fault will show when the statement is run.
func (l *link) slots(source *sqltext.Statement) ([]slot, error) {
	slots := make([]slot, source.Parameters)
	if len(slots) == 0 {
		return slots, nil
	}
	d, refusal, err := l.describe(source.Text(1, mark), make([]uint32, len(slots)))
	if refusal != nil || err != nil {
		return slots, err
	}
	for i, oid := range d.ParamOIDs[:len(slots)] {
		slots[i], err = l.lookUp(oid)
		if err != nil {
			return nil, err
		}
	}
	return slots, nil
}

// lookUp sees through a domain, and finds the element type of an array.
func (l *link) lookUp(oid uint32) (slot, error) {
	if scalarDecoder(oid) != nil {
		return slot{oid: oid}, nil
	}
	result := l.conn.ExecParams(l.ctx, `SELECT t.typbasetype, e.oid FROM pg_catalog.pg_type t
		LEFT JOIN pg_catalog.pg_type e ON e.typarray = t.oid AND e.typdelim = ',' WHERE t.oid = $1`,
		[][]byte{fmt.Append(nil, oid)}, nil, nil, nil).Read()
	if result.Err != nil || len(result.Rows) == 0 {
		return slot{oid: oid}, result.Err
	}
	if base, _ := strconv.ParseUint(string(result.Rows[0][0]), 10, 32); base != 0 {
		return l.lookUp(uint32(base))
	}
	if element, _ := strconv.ParseUint(string(result.Rows[0][1]), 10, 32); element != 0 {
		inner, err := l.lookUp(uint32(element))
		return slot{oid: oid, isArray: true, element: inner.oid}, err
	}
	return slot{oid: oid}, nil
}

// prepare gives the plan for a statement that takes some rows of these types.
func (l *link) prepare(source *sqltext.Statement, rows int, types []uint32) (*plan, error) {
	key := planKey{source, rows, fmt.Sprint(types)}
	if p, known := l.plans[key]; known {
		return p, nil
	}
	p := &plan{sql: source.Text(rows, mark)}
	var d *pgconn.StatementDescription
	var refusal *pgconn.PgError
	var err error
	if slices.Contains(types, untyped) {
		d, refusal, err = l.describe(p.sql, slices.Repeat(types, rows))
	} else {
		d, err = l.conn.Prepare(l.ctx, unnamed, p.sql, slices.Repeat(types, rows))
	}
	if refusal != nil {
		return nil, refusal
	} else if err != nil {
		return nil, err
	}
	p.types = d.ParamOIDs
	l.plans[key] = p
	for _, field := range d.Fields {
		found, err := l.lookUp(field.DataTypeOID)
		if err != nil {
			return nil, err
		}
		p.columns, p.decoders = append(p.columns, field.Name), append(p.decoders, found.decoder())
	}
	return p, nil
}

func (s slot) decoder() database.Decoder {
	if s.isArray {
		return arrayDecoder(slot{oid: s.element}.decoder())
	}
	if decode := scalarDecoder(s.oid); decode != nil {
		return decode
	}
	return decodeText
}
