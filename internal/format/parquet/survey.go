package parquet

import (
	"errors"
	"fmt"
	"math/big"
	"strconv"

	"marceau/internal/format"
	"marceau/internal/format/nested"
	"marceau/internal/stream/diag"
	"marceau/internal/types/datetime"
	"marceau/internal/types/decimal"
	"marceau/internal/value"
)

// kind is a set of types that one column can hold together, by the name that messages give it.
type kind string

const (
	noKind       kind = ""
	boolKind     kind = "bools"
	numberKind   kind = "numbers"
	textKind     kind = "text"
	bytesKind    kind = "bytes"
	dateKind     kind = "dates"
	dateTimeKind kind = "datetimes without a zone"
	instantKind  kind = "datetimes with a zone"
	timeKind     kind = "times"
	utcTimeKind  kind = "times in UTC"
	deltaKind    kind = "timedeltas"
	listKind     kind = "lists"
	mapKind      kind = "dicts"
	recordKind   kind = "records"
)

const (
	// maxValueDepth leaves room for the two levels that a list takes.
	maxValueDepth = 100
	maxFields     = 10_000
)

// errSurveyAgain says that a column has changed its kind, and must see the earlier rows again.
var errSurveyAgain = errors.New("survey again")

// field is the type of a column, or of a part of one, as its values show it.
type field struct {
	name, path string
	depth      int
	kind       kind
	numbers    numbers
	// hasDates is set if dates stand among its datetimes.
	hasDates bool
	// children are a record's fields, a list's item, or a map's key and value.
	children []*field
	byName   map[string]*field
}

// survey finds the type of each column.
func survey(table format.Table) ([]*field, error) {
	columns := make([]*field, table.Width())
	for i := range columns {
		name := "column" + strconv.Itoa(i+1)
		if table.Columns() != nil {
			name = table.Columns()[i]
		}
		columns[i] = &field{name: name, path: name}
	}
	for {
		row := 0
		err := table.Each(func(cells []any) error {
			row++
			for i, cell := range cells {
				if err := columns[i].observe(cell); err != nil {
					return err
				}
			}
			return nil
		})
		if mixed, ok := errors.AsType[*mixedError](err); ok {
			return nil, &diag.Error{Cause: fmt.Errorf("%w (row %d)", mixed, row),
				Hint: "give it one type, with str() for instance; or use --jsonl or --rows"}
		} else if !errors.Is(err, errSurveyAgain) {
			return columns, err
		}
	}
}

type mixedError struct {
	field *field
	other kind
}

func (e *mixedError) Error() string {
	return fmt.Sprintf("a Parquet column has one type, but %q has both %s and %s", e.field.path, e.field.kind, e.other)
}

func kindOf(v any) kind {
	switch v := v.(type) {
	case int, float64, *big.Int, *decimal.Decimal:
		return numberKind
	case string, value.PathLike:
		return textKind
	case bool:
		return boolKind
	case value.Bytes:
		return bytesKind
	case datetime.Date:
		return dateKind
	case datetime.DateTime:
		if v.Time.Zone != nil {
			return instantKind
		}
		return dateTimeKind
	case datetime.Time:
		if v.Zone == nil {
			return timeKind
		} else if v.Zone.IsFixed() && v.Zone.Offset == 0 {
			return utcTimeKind
		}
	case datetime.Delta:
		return deltaKind
	case *value.NamedTuple:
		return recordKind
	}
	if dict, ok := value.AsDict(v); ok {
		if dict.Record && hasOnlyTextKeys(dict) {
			return recordKind
		}
		return mapKind
	} else if _, ok := nested.Items(v); ok {
		return listKind
	}
	return noKind
}

func hasOnlyTextKeys(dict *value.Dict) bool {
	for key := range dict.All() {
		if _, isText := key.(string); !isText {
			return false
		}
	}
	return true
}

func (f *field) observe(v any) error {
	if v == nil {
		return nil
	}
	if k := kindOf(v); k == noKind {
		return fmt.Errorf("column %q: %w", f.path, nested.CannotHold("Parquet", v))
	} else if k != f.kind {
		if err := f.admit(k); err != nil {
			return err
		}
	}
	switch f.kind {
	case numberKind:
		f.numbers.observe(v)
	case listKind:
		items, _ := nested.Items(v)
		for _, item := range items {
			if err := f.children[0].observe(item); err != nil {
				return err
			}
		}
	case mapKind:
		return f.observeMap(v)
	case recordKind:
		return f.observeRecord(v)
	}
	return nil
}

// admit makes the field hold a kind that is not its own.
func (f *field) admit(k kind) error {
	switch {
	case f.kind == noKind:
		f.become(k)
	case f.kind == dateKind && k == dateTimeKind, f.kind == dateTimeKind && k == dateKind:
		f.kind, f.hasDates = dateTimeKind, true
	case f.kind == mapKind && k == recordKind:
		f.become(recordKind)
		return errSurveyAgain
	case f.kind != recordKind || k != mapKind:
		return &mixedError{f, k}
	}
	return nil
}

func (f *field) become(k kind) {
	f.kind, f.children, f.byName = k, nil, map[string]*field{}
	switch k {
	case listKind:
		f.add("element")
	case mapKind:
		f.add("key")
		f.add("value")
	}
}

func (f *field) add(name string) *field {
	nested.CheckDepth(f.depth+1, maxValueDepth)
	child := &field{name: name, path: f.path + "." + name, depth: f.depth + 1}
	f.children, f.byName[name] = append(f.children, child), child
	return child
}

// observeMap makes a record of a dict whose values have several types.
func (f *field) observeMap(v any) error {
	dict, _ := nested.Mapping(v)
	for key, held := range dict.All() {
		if key == nil {
			return fmt.Errorf("column %q has None as a key, which Parquet cannot hold", f.path)
		}
		if err := f.children[0].observe(key); err != nil {
			return err
		}
		err := f.children[1].observe(held)
		if _, mixed := errors.AsType[*mixedError](err); mixed && f.children[0].kind == textKind {
			f.become(recordKind)
			return errSurveyAgain
		} else if err != nil {
			return err
		}
	}
	return nil
}

func (f *field) observeRecord(v any) error {
	record, _ := nested.Mapping(v)
	for key, held := range record.All() {
		name, isText := key.(string)
		child := f.byName[name]
		switch {
		case !isText:
			return &mixedError{f, mapKind}
		case child == nil && len(f.children) == maxFields:
			return fmt.Errorf("the records in column %q have more than the limit of %d keys", f.path, maxFields)
		case child == nil:
			child = f.add(name)
		}
		if err := child.observe(held); err != nil {
			return err
		}
	}
	return nil
}
