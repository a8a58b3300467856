package kernel

import (
	"slices"

	"marceau/internal/eval/engine"
	"marceau/internal/eval/ir"
	"marceau/internal/eval/primitive"
	"marceau/internal/stream"
	"marceau/internal/syntax"
	"marceau/internal/value"
)

// kindOf gives Values for any column that compiled code must read boxed.
func kindOf(column *stream.Column) stream.Kind {
	if column.HasNulls() || column.Kind == stream.Tuples || column.Kind == stream.Unread {
		return stream.Values
	}
	return column.Kind
}

var (
	typeOfKind = map[stream.Kind]primitive.Type{
		stream.Ints: primitive.Int, stream.Floats: primitive.Float, stream.Bools: primitive.Bool,
		stream.Strs: primitive.Str, stream.StrLists: primitive.Strs,
	}
	kindOfType = map[primitive.Type]stream.Kind{
		primitive.Int: stream.Ints, primitive.Float: stream.Floats, primitive.Bool: stream.Bools,
		primitive.Str: stream.Strs, primitive.Strs: stream.StrLists, primitive.Boxed: stream.Values,
	}
)

// rowFor says how a function is to see the rows of a batch.
func (u *stepUnit) rowFor(f *engine.Function) ir.Row {
	shape, kinds := u.shape, u.kinds
	row := ir.Row{Class: shape.Class}
	for _, kind := range kinds {
		row.Types = append(row.Types, typeOfKind[kind])
	}
	first := row.Types[0]
	switch {
	case shape.Record != nil:
		row.Keys = shape.Record.Names
	case shape.Single && first == primitive.Boxed:
		return ir.Row{Spread: true, Types: []primitive.Type{primitive.Items}}
	case shape.Single && first == primitive.Strs:
		row.Spread = true
	case !u.exact && shape == stream.Shape{} && slices.Contains(f.Signature().Kinds, syntax.Rest) &&
		slices.Min(kinds) == slices.Max(kinds) && (first == primitive.Int || first == primitive.Str):
		// In one slice, *rest can index them quickly.
		return ir.Row{Spread: true, Types: []primitive.Type{first.Sequence()}}
	}
	return row
}

// batchCode is what takes an instance through the rows of a batch.
type batchCode struct {
	*instance
	unit *stepUnit
	// step is whoever is running it, unless that is a Serial, and row the position of the current row of in.
	step *Step
	in   *stream.Batch
	row  int
	// hasParameters is set if the version takes a variable from outside as one.
	hasParameters bool

	// ints are the variables that take columns of ints, which need no call to load.
	ints  []field[int]
	strs  []field[string]
	loads []func()
	// results are the columns that Output adds to.
	results []*stream.Column
	columns columnCode
}

type field[T any] struct {
	at     *T
	column int
	values []T
}

func newBatchCode(in *instance, u *stepUnit) *batchCode {
	b := &batchCode{instance: in, unit: u}
	b.columns.code = b
	b.hasParameters = slices.ContainsFunc(in.version.Captures, func(c *ir.Capture) bool {
		return c.Param != nil && !c.ByCell
	})
	in.output = b.lowerOutput
	if u.row.Spread {
		b.loadSpread(in.params[0])
		return b
	}
	for j, param := range in.version.Params {
		if param.Uses > 0 {
			b.loadField(in.params[j], j)
		}
	}
	return b
}

func (b *batchCode) column(j int) *stream.Column { return &b.in.Columns[j] }

func (b *batchCode) loadField(variable primitive.Code, j int) {
	switch v := variable.(type) {
	case primitive.Operand[int]:
		b.ints = append(b.ints, field[int]{at: v.At, column: j})
	case primitive.Operand[string]:
		b.strs = append(b.strs, field[string]{at: v.At, column: j})
	case primitive.Operand[bool]:
		b.loads = append(b.loads, func() { *v.At = b.column(j).Ints[b.row] != 0 })
	case primitive.Operand[float64]:
		b.loads = append(b.loads, func() { *v.At = b.column(j).Floats[b.row] })
	case primitive.Operand[[]string]:
		b.loads = append(b.loads, func() { *v.At = b.column(j).StrLists[b.row] })
	case primitive.Operand[primitive.Value]:
		b.loads = append(b.loads, func() { *v.At = valueAt(b.column(j), b.row) })
	}
}

func valueAt(column *stream.Column, i int) primitive.Value {
	switch {
	case column.IsNull(i):
		return primitive.ValueOf(nil)
	case column.Kind == stream.Ints:
		return primitive.IntValue(column.Ints[i])
	case column.Kind == stream.Floats:
		return primitive.FloatValue(column.Floats[i])
	}
	return primitive.ValueOf(column.Value(i))
}

func (b *batchCode) loadSpread(variable primitive.Code) {
	switch v := variable.(type) {
	case primitive.Operand[[]int]:
		b.ints = spreadOver(v.At, len(b.unit.kinds))
	case primitive.Operand[[]string]:
		if b.unit.shape.Single {
			b.loadField(variable, 0)
		} else {
			b.strs = spreadOver(v.At, len(b.unit.kinds))
		}
	case primitive.Operand[[]any]:
		lone := make(value.Tuple, 1, 1+primitive.CacheLine)
		b.loads = append(b.loads, func() {
			whole := b.column(0).Value(b.row)
			fields, spread := stream.Of(whole).Spread()
			if !spread {
				lone[0], fields = whole, lone
			}
			*v.At = fields
		})
	}
}

// spreadOver makes a variable a slice with a field for each column.
func spreadOver[T any](at *[]T, width int) []field[T] {
	// The room after it keeps other cores off its cache lines.
	*at = make([]T, width, width+primitive.CacheLine)[:width:width]
	fields := make([]field[T], width)
	for j := range fields {
		fields[j] = field[T]{at: &(*at)[j], column: j}
	}
	return fields
}

// attach readies it to load the rows of a batch.
func (b *batchCode) attach(in *stream.Batch) {
	b.in = in
	for i := range b.ints {
		b.ints[i].values = b.column(b.ints[i].column).Ints
	}
	for i := range b.strs {
		b.strs[i].values = b.column(b.strs[i].column).Strs
	}
}

// start readies it for the step's batch.
func (b *batchCode) start() {
	b.attach(b.step.in)
	b.step.lists.Reset()
	if !b.step.selects {
		b.results = prepare(&b.step.Out, b.version.Result, b.version.Result.Types, b.results[:0])
	}
}

// prepare empties a batch for some results, and gives the column of each.
func prepare(out *stream.Batch, row ir.Row, types []primitive.Type, columns []*stream.Column) []*stream.Column {
	shape := stream.Shape{Single: row.Single, Class: row.Class}
	if row.Keys != nil {
		shape = stream.RecordShape(row.Keys)
	}
	out.Reset(shape, len(row.Widths), stream.Values)
	for j, width := range row.Widths {
		column := &out.Columns[j]
		if width == 0 {
			columns = append(columns, column)
			continue
		}
		column.ResetTuples(width)
		for i := range column.Items {
			columns = append(columns, &column.Items[i])
		}
	}
	for j, column := range columns {
		column.Kind = kindOfType[types[j]]
	}
	return columns
}

// run goes through the step's rows from its next.
func (b *batchCode) run() {
	s, body := b.step, b.body.(primitive.Operand[bool])
	for ; s.next < len(s.rows); s.next++ {
		row := s.rows[s.next]
		b.load(row)
		if body.Get() {
			s.From = append(s.From, row)
			if len(s.From)%weighedEvery == 0 && !s.selects {
				s.weigh()
			}
		}
	}
}

// load gives the parameters the fields of a row.
func (b *batchCode) load(row int) {
	b.row = row
	for i := range b.ints {
		*b.ints[i].at = b.ints[i].values[row]
	}
	for i := range b.strs {
		*b.strs[i].at = b.strs[i].values[row]
	}
	for _, load := range b.loads {
		load()
	}
	b.ResetArenas()
}

// lowerOutput evaluates every field before it adds any, so that a row that fails leaves nothing.
func (b *batchCode) lowerOutput(fields []primitive.Code) statement {
	rest := func() bool { return true }
	for j := len(fields) - 1; j >= 0; j-- {
		rest = b.store(j, fields[j], j < len(fields)-1, rest)
	}
	return rest
}

func (b *batchCode) store(j int, field primitive.Code, more bool, rest statement) statement {
	switch x := field.(type) {
	case primitive.Operand[int]:
		return func() bool {
			v := x.Get()
			if more {
				rest()
			}
			b.results[j].Ints = append(b.results[j].Ints, v)
			return true
		}
	case primitive.Operand[string]:
		return func() bool {
			v := x.Get()
			if more {
				rest()
			}
			b.results[j].Strs = append(b.results[j].Strs, v)
			return true
		}
	case primitive.Operand[float64]:
		return storing(x, rest, func(v float64) { b.results[j].Floats = append(b.results[j].Floats, v) })
	case primitive.Operand[bool]:
		return storing(x, rest, func(v bool) { b.results[j].Ints = append(b.results[j].Ints, value.BoolToInt(v)) })
	case primitive.Operand[[]string]:
		return storing(x, rest, func(v []string) {
			kept := b.step.lists.Take(len(v))
			copy(kept, v)
			b.results[j].StrLists = append(b.results[j].StrLists, kept)
		})
	}
	return storing(field.(primitive.Operand[primitive.Value]), rest, func(v primitive.Value) {
		b.results[j].Values = append(b.results[j].Values, b.Box(v))
	})
}

//go:noinline
func storing[T any](x primitive.Operand[T], rest statement, add func(T)) statement {
	return func() bool {
		v := x.Get()
		rest()
		add(v)
		return true
	}
}
