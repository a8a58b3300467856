package postgres

import (
	"cmp"
	"strconv"
)

// bulk is the ways to send many rows at once that mean what an insert for each would.
type bulk struct {
	merges bool
	// copyTarget is what to COPY into, or "".
	copyTarget string
}

// plainTable gives the first $2 columns of the table $1, if nothing in it or its
// partitions can tell one statement from many. These can:
//   - a rule, a policy, a foreign table, or a trigger other than a foreign key's;
//   - a foreign key to the table itself, which is checked when a statement ends;
//   - a user's function in a default or a check, which may read the table. Built-in ones
//     have no entry in pg_depend. Domains nest, so any of them counts against a user's type;
//   - a modifier that changes how text is read, as in INTERVAL MINUTE.
const plainTable = `
WITH target AS (SELECT pg_catalog.to_regclass($1)::oid AS id),
family AS (
	SELECT id FROM target
	UNION SELECT relid::oid FROM target, pg_catalog.pg_partition_tree(id)
	UNION SELECT relid::oid FROM target, pg_catalog.pg_partition_ancestors(id)),
callers AS (
	SELECT classid::regclass AS catalog, objid FROM pg_catalog.pg_depend
	WHERE refclassid IN ('pg_catalog.pg_proc'::regclass, 'pg_catalog.pg_operator'::regclass)),
checks AS (
	SELECT conrelid, contypid FROM pg_catalog.pg_constraint JOIN callers
	ON catalog = 'pg_catalog.pg_constraint'::regclass AND objid = oid),
domains AS (
	SELECT contypid FROM checks WHERE contypid <> 0
	UNION SELECT oid FROM pg_catalog.pg_type JOIN callers
	ON catalog = 'pg_catalog.pg_type'::regclass AND objid = oid WHERE typdefaultbin IS NOT NULL)
SELECT '(' || pg_catalog.array_to_string(ARRAY(
	SELECT pg_catalog.quote_ident(attname) FROM pg_catalog.pg_attribute
	WHERE attrelid = id AND attnum > 0 AND NOT attisdropped ORDER BY attnum LIMIT $2), ',') || ')'
FROM target WHERE id IS NOT NULL
AND NOT EXISTS (SELECT FROM pg_catalog.pg_class JOIN family ON oid = family.id
	WHERE relkind NOT IN ('r', 'p') OR relhasrules OR relrowsecurity)
AND NOT EXISTS (SELECT FROM pg_catalog.pg_trigger JOIN family ON tgrelid = family.id
	WHERE tgtype & 4 <> 0 AND (NOT tgisinternal OR tgconstrrelid IN (TABLE family)))
AND NOT EXISTS (SELECT FROM pg_catalog.pg_attrdef JOIN family ON adrelid = family.id JOIN callers
	ON catalog = 'pg_catalog.pg_attrdef'::regclass AND objid = oid)
AND NOT EXISTS (SELECT FROM checks JOIN family ON conrelid = family.id)
AND NOT EXISTS (SELECT FROM pg_catalog.pg_attribute JOIN pg_catalog.pg_type t ON t.oid = atttypid
	WHERE attrelid = id AND attnum > 0 AND (
		typnamespace <> 'pg_catalog'::regnamespace AND EXISTS (TABLE domains)
		OR atttypmod <> -1 AND pg_catalog.ltrim(typname, '_') NOT IN
			('varchar', 'bpchar', 'numeric', 'time', 'timetz', 'timestamp', 'timestamptz')))`

// findBulk asks the catalog how a statement's rows may be sent. COPY overrides GENERATED
// ALWAYS, but the first row, which is always inserted, would have failed on that.
func (l *link) findBulk(s *statement) (found bulk, err error) {
	insert, plain := s.PlainInsert()
	if !plain {
		return bulk{}, nil
	}
	_, err = l.attempt(func() error {
		args := [][]byte{[]byte(insert.Table), []byte(strconv.Itoa(s.Parameters))}
		result := l.conn.ExecParams(l.ctx, plainTable, args, nil, nil, nil).Read()
		found.merges = len(result.Rows) > 0
		if found.merges && insert.Bare {
			found.copyTarget = insert.Table + cmp.Or(insert.Columns, string(result.Rows[0][0]))
		}
		return result.Err
	})
	return found, err
}
