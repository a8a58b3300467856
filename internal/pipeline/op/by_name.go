package op

import (
	"cmp"
	"errors"
	"slices"
	"strconv"
	"strings"
	"sync"

	"marceau/internal/eval/engine"
	"marceau/internal/stream"
	"marceau/internal/stream/record"
	"marceau/internal/value"
)

// ByName is a function without parameters, which sees the columns of a record as variables. For each set of
// columns it derives an ordinary function, whose parameters are the columns that it names.
type ByName struct {
	// Provided, if set, has columns that the stage itself adds to each record before the call.
	Provided *record.Columns
	// Advice is added to the hint about a name that is not defined.
	Advice string

	function *engine.Function
	call     *Call
	// Only the holder of the lock uses these.
	reader   record.Reader
	bindings record.Plans[Binding]

	mutex     sync.Mutex
	variables []*Column // Nil until the first record.
	derived   []derivedFunction
}

type derivedFunction struct {
	variant  engine.Variant
	function *engine.Function
}

// Binding is a ByName for records with some columns.
type Binding struct {
	Function *engine.Function
	// Arguments has, for each of its parameters, a column's position, Lacking or WholeRecord.
	Arguments []int
	// IsCell says that all the function does is to give its only argument.
	IsCell bool
	// guarded gives the function with a noneGuard.
	guarded func() *engine.Function
}

// The arguments that are not cells.
const (
	// Lacking is None, for a column that other records have.
	Lacking     = -1
	WholeRecord = -2
	// unused is for a function that names no column, since a batch needs at least one.
	unused = -3
)

// NewByName makes one for whose columns no row waits, as they do for one from Resolve. If the function has a
// parameter after all, that takes the record.
func (c *Call) NewByName(f *engine.Function) *ByName { return &ByName{function: f, call: c} }

func (f *ByName) takesRecord() bool { return len(f.function.Syntax().Params) > 0 }

// byName gives a function argument as the operator is to call it.
func (c *Call) byName(f *engine.Function) value.Callable {
	if len(f.Syntax().Params) > 0 {
		return f
	}
	named := c.NewByName(f)
	c.wanted.functions = append(c.wanted.functions, named)
	return named
}

// Call implements value.Callable.
func (f *ByName) Call(t *value.Thread, args []any, keywords []value.Keyword) any {
	if len(args) == 1 && len(keywords) == 0 {
		if columns, cells, ok := f.reader.ReadValue(args[0]); ok {
			return f.CallOn(t, columns, cells, args[0])
		}
	}
	return f.function.Call(t, args, keywords)
}

// CallOn is Call for a record that has been taken apart. If whole is nil, it is put together on demand.
func (f *ByName) CallOn(t *value.Thread, columns *record.Columns, cells []any, whole any) (result any) {
	b := f.bindings.For(columns, f.noticeAndBind)
	if b.IsCell {
		return record.Cell(cells, b.Arguments[0])
	}
	args, hasNone := t.Borrow(len(b.Arguments)), false
	for i, position := range b.Arguments {
		args[i] = record.Cell(cells, position)
		if position == WholeRecord && whole == nil {
			args[i] = columns.NewRecord(cells)
		} else if position == WholeRecord {
			args[i] = whole
		}
		hasNone = hasNone || args[i] == nil && position != unused
	}
	err := t.Try(func() { result = b.Function.Call(t, args, nil) })
	t.Return(args)
	if err == nil {
		return result
	}
	raised, ok := errors.AsType[*value.Exception](err)
	switch {
	case !ok:
	case hasNone && isForNone(raised):
		return nil
	case raised.Class == value.NameError:
		f.explainUndefined(raised, columns)
	case raised.Class == value.TypeError && raised.Hint == "":
		raised.Hint = textHint(b, columns, cells)
	}
	panic(err)
}

// isForNone tells the exceptions that a None among the columns turns into None.
func isForNone(raised *value.Exception) bool {
	return raised.Class.Is(value.TypeError) || raised.Class.Is(value.AttributeError)
}

func (f *ByName) noticeAndBind(columns *record.Columns) Binding {
	if notice(f.named(), columns) {
		f.bindings = record.Plans[Binding]{} // A name has a new meaning where it is lacking.
	}
	return f.Bind(columns)
}

// explainUndefined ends the command if the name is one of the function's own, since every row would fail alike.
func (f *ByName) explainUndefined(raised *value.Exception, columns *record.Columns) {
	name := raised.Span.Text()
	isOwn := func(cell *engine.Cell) bool { return cell.Name() == name }
	if f.takesRecord() || !slices.ContainsFunc(f.function.Cells(), isOwn) {
		return
	}
	f.call.fatal = raised
	if raised.Hint != "" && f.Advice != "" {
		raised.Hint += "; "
	}
	raised.Hint += f.Advice
	if slices.ContainsFunc(f.named(), func(variable *Column) bool { return variable.Name == name }) {
		lacking := columns.NoColumn(value.NameError, name)
		raised.Message += ", and " + lacking.Message
		raised.Hint = cmp.Or(lacking.Hint, raised.Hint)
	}
}

// textHint explains a type error in a function that was given a number as text.
func textHint(b Binding, columns *record.Columns, cells []any) string {
	for _, position := range b.Arguments {
		text, _ := record.Cell(cells, position).(string)
		if _, err := strconv.ParseFloat(text, 64); err == nil && strings.ContainsAny(text, "0123456789") {
			name := columns.Fields[position]
			return name + " is the string " + value.Repr(text) + "; for the number write number(" + name + ")"
		}
	}
	return ""
}

// functions lists those that have been derived.
func (f *ByName) functions() (derived []*engine.Function) {
	f.mutex.Lock()
	defer f.mutex.Unlock()
	for _, d := range f.derived {
		derived = append(derived, d.function)
	}
	return derived
}

// SameFunction says whether two function arguments are the same text with the same variables.
func SameFunction(f, g value.Callable) bool {
	x, y := writtenFunction(f), writtenFunction(g)
	return x != nil && y != nil && x.Syntax() == y.Syntax() && slices.Equal(x.Cells(), y.Cells()) &&
		len(x.Defaults()) == 0
}

func writtenFunction(f value.Callable) *engine.Function {
	if named, ok := f.(*ByName); ok {
		return named.function
	}
	written, _ := f.(*engine.Function)
	return written
}

// FindsAllIn says whether every record of a batch has each column that a function has found in any.
func FindsAllIn(f value.Callable, b *stream.Batch) bool {
	named, ok := f.(*ByName)
	if !ok {
		return true
	}
	lacksAny := func(columns *record.Columns) bool {
		return slices.ContainsFunc(named.named(), func(v *Column) bool { return v.found() && v.In(columns) < 0 })
	}
	var view record.View
	if !view.SetRagged(b) || lacksAny(view.Columns) {
		return false
	}
	view.Require(func(layout *record.Columns) bool { return !lacksAny(layout) })
	return len(view.Misfits) == 0
}
