package tabular

import (
	"slices"

	"marceau/internal/eval/reducer"
	"marceau/internal/pipeline/op"
	"marceau/internal/stream"
	"marceau/internal/stream/diag"
	"marceau/internal/stream/record"
	"marceau/internal/syntax"
	"marceau/internal/value"
)

// result is a column that group computes from a group's keys, the results before it and its aggregates.
type result struct {
	name     string
	written  syntax.Arg
	lambda   *syntax.Lambda
	function *op.ByName
}

type grouping struct {
	call       *op.Call
	keys       []term
	results    []result
	aggregates []aggregate
	// fields has the keys, and then what each aggregate takes.
	fields   terms
	reducers []reducer.Reducer
	groups   *reducer.Groups
	values   value.Tuple
	// pool, if set, has the groups, among which ours are those of some run.
	pool *reducer.Pool
	run  int
}

// Group is the stage of group, whose keys and results are the arguments of an operand.
func Group(c *op.Call, operand string) (op.Stage, error) {
	g := &grouping{call: c}
	if err := refuseFlags(c, c.All(operand)); err != nil {
		return op.Stage{}, err
	}
	for _, argument := range c.All(operand) {
		if err := g.addArgument(argument.Syntax); err != nil {
			return op.Stage{}, err
		}
	}
	if err := g.checkNames(); err != nil {
		return op.Stage{}, err
	}
	if g.results == nil {
		g.addCount()
	}
	c.OutputColumns = func() []string { return g.columns().Keys() }
	err := g.addFields()
	return op.Stage{
		Push:     EachRecord(c, g.push),
		End:      g.end,
		Blocks:   true,
		NewTaker: func() op.Taker { return &groupTaker{grouping: g, batch: g.fields.newBatch(c)} },
		JoinPool: g.joinPool,
		Needs:    func(*stream.KeyTree) *stream.KeyTree { return g.fields.addReads(&stream.KeyTree{}) },
	}, err
}

func (g *grouping) addArgument(arg syntax.Arg) error {
	name, expression, err := definition(g.call, arg)
	if err != nil {
		return err
	}
	if expression != nil {
		scope, lambda := op.AsLambda(g.call.Scope, expression)
		before := len(g.aggregates)
		lambda = extractAggregates(lambda, &g.aggregates)
		if len(g.aggregates) > before {
			g.results = append(g.results, result{name, arg, lambda, g.call.NewByName(scope.Function(lambda))})
			return nil
		}
	}
	key, err := keyTerm(g.call, arg, name, expression)
	if key.function != nil {
		key.function.Advice = "the aggregates are count(), and count, sum, min, max, mean, median, stdev, " +
			"p0 to p100, first, last, distinct and list of one expression"
	}
	g.keys = append(g.keys, key)
	return err
}

// addCount adds the result that there is if none is asked for.
func (g *grouping) addCount() {
	at := g.call.Syntax.Span
	count := &syntax.Call{Span: at, Func: &syntax.Name{Span: at, ID: "count"}}
	lambda := extractAggregates(&syntax.Lambda{Span: at, Body: count}, &g.aggregates)
	g.results = []result{{name: "count", lambda: lambda, function: g.call.NewByName(g.call.Scope.Function(lambda))}}
}

// checkNames refuses a repeated name, and a result that uses a column which differs from row to row.
func (g *grouping) checkNames() error {
	var names []string
	for _, key := range g.keys {
		if slices.Contains(names, key.name) {
			return errRepeated(key.written, key.name)
		}
		names = append(names, key.name)
	}
	for _, r := range g.results {
		known := g.visibleTo(names)
		for _, variable := range op.Variables(r.lambda) {
			if _, defined := g.call.Scope.Cell(variable.ID).Value(); !defined && known.Index(variable.ID) < 0 {
				return diag.At(variable, "%s is no key, earlier result or variable", variable.ID).
					WithHint("a column must be inside an aggregate, as in first(" + variable.ID + ")")
			}
		}
		if slices.Contains(names, r.name) {
			return errRepeated(r.written, r.name)
		}
		names = append(names, r.name)
	}
	return nil
}

// visibleTo gives the columns that a result sees: the aggregates, and then the columns before it.
func (g *grouping) visibleTo(names []string) *record.Columns {
	var variables []string
	for i := range g.aggregates {
		variables = append(variables, aggregateVariable(i))
	}
	return record.Named(append(variables, names...))
}

func (g *grouping) addFields() error {
	g.fields.all = slices.Clone(g.keys)
	reducers := make([]reducer.Reducer, len(g.keys)+len(g.aggregates))
	for i, a := range g.aggregates {
		var field term
		if len(a.call.Args) > 0 {
			f, err := byName(g.call, &syntax.Lambda{Span: a.call.Span, Params: a.params, Body: a.call.Args[0]})
			if err != nil {
				return err
			}
			field.function = f
		}
		g.fields.all, reducers[len(g.keys)+i] = append(g.fields.all, field), a.reducer
	}
	g.reducers = reducers
	g.groups, g.values = reducer.NewGroups(reducers), make(value.Tuple, len(reducers))
	return nil
}

// push raises if an aggregate cannot take a value, since its result would be wrong.
func (g *grouping) push(r Record) error {
	if ok, err := g.fields.read(g.call, r, g.values); !ok {
		return err
	}
	for i, v := range g.values {
		if i < len(g.keys) {
			g.values[i] = record.ByValue(v)
		} else {
			g.values[i] = g.aggregates[i-len(g.keys)].input(v)
		}
	}
	if g.pool != nil {
		g.pool.Add(g.call.Thread, g.run, stream.Of(g.values))
	} else {
		g.groups.Add(g.call.Thread, stream.Of(g.values))
	}
	return nil
}

// columns gives those of the records that come out.
func (g *grouping) columns() *record.Columns {
	var names []string
	for _, key := range g.keys {
		names = append(names, key.heading())
	}
	for _, r := range g.results {
		names = append(names, r.name)
	}
	return record.Distinct(names)
}

func (g *grouping) end() error {
	c, columns := g.call, g.columns()
	var ours []int
	g.groups, ours = g.pool.Of(g.run, g.groups)
	if len(ours) >= op.FewRows {
		if b := g.resultBatch(columns, ours); b != nil {
			return c.EmitHeld(stream.BatchChunks(b))
		}
	}
	visible := make([]*record.Columns, len(g.results))
	for i := range visible {
		visible[i] = g.visibleTo(columns.Keys()[:len(g.keys)+i])
	}
	out := newEmitter(c, columns, len(ours))
	var cells []any
	for _, group := range ours {
		err := c.Thread.Try(func() { cells = g.appendCells(cells[:0], g.groups.Row(c.Thread, group), visible) })
		if err == nil {
			err = out.emit(cells[len(g.aggregates):])
		} else {
			err = out.reject(err)
		}
		if err != nil {
			return err
		}
	}
	return out.flush()
}

// appendCells appends a group's aggregates, keys and results, given what the reducers made of it.
func (g *grouping) appendCells(cells, reduced []any, visible []*record.Columns) []any {
	for i, a := range g.aggregates {
		cells = append(cells, a.output(reduced[len(g.keys)+i]))
	}
	for _, key := range reduced[:len(g.keys)] {
		cells = append(cells, record.Original(key))
	}
	for i, r := range g.results {
		cells = append(cells, r.function.CallOn(g.call.Thread, visible[i], cells, nil))
	}
	return cells
}
