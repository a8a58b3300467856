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
}

func (c *Call) newStepKernel(f *engine.Function, selects bool) *stepKernel {
	return &stepKernel{call: c, function: f, selects: selects,
		steps: map[string]*kernel.Step{"": kernel.NewStep(f, selects)}}
}

func (k *stepKernel) report() (total engine.KernelReport) {
	for _, step := range k.steps {
		total = total.Plus(step.Report())
	}
	return total
}

func (k *stepKernel) Run(t *value.Thread, in *stream.Batch, made *stream.Made) bool {
	compute := func(in *stream.Batch, made *stream.Made) bool { return k.compute(t, in, made) }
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
	d := derivation{fields: map[string]*member{}, lambda: &syntax.Lambda{Span: original.Span}}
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
func (d *derivation) replace(use memberUse, at syntax.Span) syntax.Expr {
	record := d.find(use.record)
	m := record.member(use.key)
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
			e = &syntax.Conditional{Span: at, Test: d.pass(m.name+"?", at, truths(m.present)), Then: e, Else: use.fallback}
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
	one, mark := &syntax.Constant{Span: at, Value: 1}, d.pass(name+"!", at, &stream.Column{Kind: stream.Ints, Ints: marks})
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

// member is an argument, or what some keys lead to in it, in every row.
type member struct {
	// name is one that no user can write.
	name   string
	column *stream.Column
	// present has 1 for the rows that have it, and 0 for the others.
	present []int
	// lacking is set if none has it.
	lacking bool
	// nested is set inside a cell, where an array or an object must be had from the cell that is built.
	nested bool

	records, built *stream.Column
	members        map[string]*member
}

// member gives nil if the values cannot be taken apart.
func (m *member) member(key string) *member {
	if m == nil {
		return nil
	}
	if m.members == nil {
		m.members = map[string]*member{}
		if m.column.Kind == stream.Records {
			m.records = m.column
		} else if m.column.IsDocuments() {
			m.records = m.column.Members()
		}
	}
	if m.records == nil || len(m.records.Layouts.Each) == 0 || m.members[key] != nil {
		return m.members[key]
	}
	inner := &member{name: m.name + strconv.Quote(key), nested: m.column.Kind != stream.Records}
	position := slices.Index(m.records.Layouts.Union.Names, key)
	inner.present, inner.lacking = presenceOf(m.records, position), position < 0
	inner.column = &stream.Column{Kind: stream.Ints, Ints: inner.present}
	if position >= 0 {
		inner.column = &m.records.Items[position]
	}
	m.members[key] = inner
	return inner
}

func presenceOf(records *stream.Column, position int) []int {
	byCode := []int{0} // For stream.NoRecord.
	for _, layout := range records.Layouts.Each {
		byCode = append(byCode, value.BoolToInt(slices.Contains(layout.Positions, position)))
	}
	present := make([]int, len(records.Codes))
	for i, code := range records.Codes {
		present[i] = byCode[code+1]
	}
	return present
}

// values gives the column for a parameter, or nil. What it has for the rows that lack the member does not count.
func (m *member) values() *stream.Column {
	if m.built != nil {
		return m.built
	}
	if m.nested && m.column.IsDocuments() && !m.column.Parse() {
		return nil
	}
	built := *m.column.Built()
	hasNone := false
	for i, isNull := range built.Nulls {
		hasNone = hasNone || isNull && m.present[i] == 1
	}
	if !hasNone {
		built.Nulls = nil
	}
	m.built = &built
	return m.built
}
