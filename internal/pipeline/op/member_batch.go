package op

import (
	"slices"
	"strconv"

	"marceau/internal/eval/engine"
	"marceau/internal/eval/kernel"
	"marceau/internal/stream"
	"marceau/internal/syntax"
	"marceau/internal/value"
)

// stepKernel is the Transform of a map or a select of an ordinary function. For records that are still JSON, it
// derives a function that takes just the members in use as its parameters, so that no record is built.
type stepKernel struct {
	call     *Call
	function *engine.Function
	selects  bool
	// steps has that of the function itself under the empty key, and those of the derived ones.
	steps          map[string]*kernel.Step
	arguments, out stream.Batch
	days           dayMemo
	// spelledOut is what forShape gave for the latest shape.
	shape      stream.Shape
	spelledOut *stepKernel
	bySpelling map[variantKey]*stepKernel
}

func (c *Call) newStepKernel(f *engine.Function, selects bool) *stepKernel {
	k := &stepKernel{call: c, function: f, selects: selects, bySpelling: map[variantKey]*stepKernel{},
		steps: map[string]*kernel.Step{"": kernel.NewStep(f, selects)}}
	k.spelledOut = k
	return k
}

func (k *stepKernel) report() (total engine.KernelReport) {
	for _, step := range k.steps {
		total = total.Plus(step.Report())
	}
	for _, other := range k.bySpelling {
		total = total.Plus(other.report())
	}
	return total
}

func (k *stepKernel) Run(t *value.Thread, in *stream.Batch, made *stream.Made) bool {
	compute := func(in *stream.Batch, made *stream.Made) bool { return k.forShape(in.Shape).compute(t, in, made) }
	return k.days.run(t, in, k.selects, made, compute) || compute(in, made)
}

func (k *stepKernel) compute(t *value.Thread, in *stream.Batch, made *stream.Made) bool {
	step, arguments := k.steps[""], in
	if in.IsUnbuilt() {
		step, arguments = k.derive(in)
	}
	if !step.Run(t, arguments) {
		return false
	}
	made.Out = &step.Out
	made.From = append(made.From[:0], step.From...)
	made.Failed = append(made.Failed[:0], step.Failed...)
	if k.selects && arguments != in {
		k.out.Pick(in, made.From)
		made.Out = &k.out
	}
	return true
}

// derive gives the step for a batch, and its arguments.
func (k *stepKernel) derive(in *stream.Batch) (*kernel.Step, *stream.Batch) {
	original, fields := k.function.Syntax(), in.Columns
	if in.Record != nil {
		fields = []stream.Column{{Kind: stream.Records, Items: in.Columns, Codes: make([]int32, in.Len()),
			Layouts: &stream.Layouts{Union: in.Record,
				Each: []stream.Layout{{Header: in.Record, Positions: stream.Positions(len(in.Columns))}}}}}
	}
	if len(original.Params) != len(fields) || slices.ContainsFunc(original.Params, isUnusual) {
		return k.steps[""], in
	}
	d := derivation{fields: map[string]*member{}, lambda: &syntax.Lambda{Span: original.Span},
		tested: testedIn(original.Body, k.selects)}
	for j, param := range original.Params {
		d.fields[param.Name.ID] = &member{name: strconv.Itoa(j), column: &fields[j]}
	}
	d.lambda.Body = replaceMembers(original, d.replace)
	free := syntax.FreeNames(d.lambda.Body)
	for j, param := range original.Params {
		if slices.Contains(free, param.Name.ID) {
			d.pass(param.Name.ID, param.Name.Span, fields[j].Built())
		}
	}
	if d.columns == nil {
		d.pass(" ", original.Span, &stream.Column{Kind: stream.Ints, Ints: stream.Positions(in.Len())})
	}
	k.arguments.Share(stream.Shape{}, d.columns...)
	if k.steps[d.key] == nil {
		variant := Service[variants](&k.call.Command.Services).compile(variantKey{original, d.key, nil}, d.lambda)
		k.steps[d.key] = kernel.NewStep(variant.Of(k.function), k.selects)
	}
	return k.steps[d.key], &k.arguments
}

// derivation is a function being derived for one batch.
type derivation struct {
	fields  map[string]*member
	lambda  *syntax.Lambda
	tested  []syntax.Expr
	columns []stream.Column
	// key tells it from the others of the same function.
	key string
}

// pass gives the parameter of some name, which takes a column.
func (d *derivation) pass(name string, at syntax.Span, column *stream.Column) syntax.Expr {
	d.key += strconv.Itoa(at.Start) + ":" + strconv.Itoa(at.End) + name + ","
	param := &syntax.Name{Span: at, ID: name}
	if !slices.ContainsFunc(d.lambda.Params, func(p syntax.Param) bool { return p.Name.ID == name }) {
		d.lambda.Params = append(d.lambda.Params, syntax.Param{Name: param, Kind: syntax.Ordinary})
		d.columns = append(d.columns, *column)
	}
	return param
}

// replace gives what stands for a use of a member. Where the original would raise, or find the key some other way,
// that fails, and the row is left to the original.
func (d *derivation) replace(use memberUse, written syntax.Expr) syntax.Expr {
	record, at := d.find(use.record), written.Where()
	m := record.member(use.key)
	if m != nil && use.form < presence && m.column.IsDocuments() && slices.Contains(d.tested, written) {
		m = m.truth()
	}
	switch {
	case m == nil, use.form < presence && m.values() == nil,
		use.form == required && m.lacking, // It may be spelt otherwise.
		use.form == optional && slices.Contains(record.records.Layouts.Union.Names, "get"):
		return nil
	}
	var e syntax.Expr
	switch use.form {
	case required:
		return d.provided(m.name+"?", m.present, d.pass(m.name, at, m.values()))
	case optional:
		e = d.pass(m.name, at, m.values())
		if slices.Contains(m.present, 0) {
			e = &syntax.Conditional{Span: at, Test: d.pass(m.name+"?", at, truths(m.present)), Then: e,
				Else: use.fallback}
		}
	case presence:
		e = d.pass(m.name+"?", at, truths(m.present))
	case absence:
		e = &syntax.Not{Span: at, X: d.pass(m.name+"?", at, truths(m.present))}
	}
	isRecord := make([]int, len(m.present))
	for i, code := range record.records.Codes {
		isRecord[i] = value.BoolToInt(code != stream.NoRecord)
	}
	return d.provided(record.name+"{", isRecord, e)
}

func truths(marks []int) *stream.Column { return &stream.Column{Kind: stream.Bools, Ints: marks} }

// provided gives an expression that fails for the rows whose mark is zero: (1 // mark, e)[1].
func (d *derivation) provided(name string, marks []int, e syntax.Expr) syntax.Expr {
	if !slices.Contains(marks, 0) {
		return e
	}
	at := e.Where()
	one, mark := &syntax.Constant{Span: at, Value: 1}, d.pass(name+"!", at,
		&stream.Column{Kind: stream.Ints, Ints: marks})
	check := &syntax.Binary{Span: at, Op: syntax.FloorDiv, X: one, Y: mark}
	return &syntax.Index{Span: at, X: &syntax.Display{Span: at, Kind: syntax.TupleKind, Items: []syntax.Expr{check, e}},
		Key: one}
}

// find gives the member that a chain of required ones leads to, or nil.
func (d *derivation) find(e syntax.Expr) *member {
	if use, ok := asMemberUse(e); ok {
		return d.find(use.record).member(use.key)
	}
	return d.fields[e.(*syntax.Name).ID]
}
