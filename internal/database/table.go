package database

import (
	"math/big"
	"strconv"
	"strings"

	"marceau/internal/format"
	"marceau/internal/types/datetime"
	"marceau/internal/types/decimal"
	"marceau/internal/value"
)

// Table is rows to load into a temporary table.
type Table struct {
	Name    string
	Columns []Column
	Rows    format.Table
}

// Column is one of a Table's.
type Column struct {
	Name string
	Kind Kind
}

// Kind is what all of a column's values are, other than None.
type Kind int

// The kinds. Each of those from SmallInts to Decimals holds the ones before it, but for Floats, which lack some Ints.
const (
	Nones Kind = iota
	SmallInts
	Ints
	Floats
	Decimals
	Strs
	Bools
	Blobs
	Dates
	Times
	Moments
	ZonedMoments
	Documents
	Mixed
)

// NewTable gives the columns of some rows their kinds.
func NewTable(name string, rows format.Table) (*Table, error) {
	// A table needs a column, even if no row has shown any.
	t := &Table{Name: name, Columns: make([]Column, max(rows.Width(), 1)), Rows: rows}
	names := rows.Columns()
	for i := range t.Columns {
		t.Columns[i].Name = "column" + strconv.Itoa(i+1)
		if i < len(names) && names[i] != "" {
			t.Columns[i].Name = names[i]
		}
	}
	return t, rows.Each(func(cells []any) error {
		for i, cell := range cells {
			t.Columns[i].Kind = t.Columns[i].Kind.with(kindOf(cell))
		}
		return nil
	})
}

func (k Kind) with(other Kind) Kind {
	low, high := min(k, other), max(k, other)
	switch {
	case low == Ints && high == Floats:
		return Decimals
	case low == Nones, low == high, high <= Decimals:
		return high
	}
	return Mixed
}

func kindOf(v any) Kind {
	switch v := v.(type) {
	case nil:
		return Nones
	case int:
		if value.IsExactFloat(v) {
			return SmallInts
		}
		return Ints
	case float64:
		return Floats
	case *big.Int, *decimal.Decimal:
		return Decimals
	case string, value.PathLike:
		return Strs
	case bool:
		return Bools
	case value.Bytes, *value.ByteArray:
		return Blobs
	case datetime.Date:
		return Dates
	case datetime.Time:
		if v.Zone == nil {
			return Times
		}
	case datetime.DateTime:
		if v.Time.Zone == nil {
			return Moments
		}
		return ZonedMoments
	}
	if IsDocument(v) {
		return Documents
	}
	return Mixed
}

// Quote gives a name as SQL writes it.
func Quote(name string) string { return `"` + strings.ReplaceAll(name, `"`, `""`) + `"` }

// Definition gives the columns as CREATE TABLE lists them, with a database's names for the kinds.
func (t *Table) Definition(types map[Kind]string) string {
	var columns []string
	for _, column := range t.Columns {
		columns = append(columns, Quote(column.Name)+" "+types[column.Kind])
	}
	return "(" + strings.Join(columns, ", ") + ")"
}

// Values gives the VALUES of an insert, with a parameter for each column.
func (t *Table) Values(parameter string) string {
	return " VALUES (" + parameter + strings.Repeat(", "+parameter, len(t.Columns)-1) + ")"
}
