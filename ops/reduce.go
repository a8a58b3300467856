package ops

import (
	"cmp"
	"errors"
	"slices"
	"strings"

	"marceau/internal/base/textual"
	"marceau/internal/eval/engine"
	"marceau/internal/eval/reducer"
	"marceau/internal/pipeline/op"
	"marceau/internal/stream"
	"marceau/internal/stream/diag"
	"marceau/internal/syntax"
	"marceau/internal/value"
)

func init() {
	declared.Reducer = reducer.Function
	declare(op.Op{
		Name:    "reduce",
		Aliases: []string{"red"},
		Summary: "Fold each field of all the rows, or of each group of rows, into one value.",
		Details: "The first reducer folds the first field, and so on; later fields are dropped. A reducer is one of " +
			"`+ * ^ & \\| and or max min count concat`, or a function of the result so far, which starts as None, " +
			"and a value. A `.` makes its field part of the group's key. Groups come out in order of first appearance.\n\n" +
			"All but `count`, `concat` and functions pass over None. There are also `mean`, `median`, `stdev` (of a sample), `p0` to `p100` (percentiles, " +
			"interpolated), `first`, `last` and `distinct` (how many different values). A statistic of too few numbers is " +
			"None. A variable of the same name that holds a function is used instead.",
		Flags: []op.Flag{
			{Short: 'i', Long: "incremental", Help: "Emit each row at once, followed by its group's results so far."},
		},
		Operands: []op.Operand{{Name: "REDUCER", Kind: op.Written, Many: true, Help: "One for each field."}},
		Examples: []op.Example{
			{Run: "gen 5 | reduce +", Want: "10\n"},
			{Run: "gen 5 | (n: (n % 2, n, n)) | red . count max", Want: "(0, 3, 4)\n(1, 2, 3)\n"},
			{Run: "([1, None, 2, 10]) | expand | (n: (n, n, n)) | red median p75 distinct", Want: "(2, 6.0, 3)\n"},
		},
		Start: startReduce,
	})
}

func startReduce(c *op.Call) (op.Stage, error) {
	stage, err := reduceStage(c)
	if err == nil && followsTable(c) {
		watchForTextNumbers(c, &stage)
	}
	return stage, err
}

func reduceStage(c *op.Call) (op.Stage, error) {
	var reducers []reducer.Reducer
	callsFunctions := false
	for _, argument := range c.All("REDUCER") {
		if text, _ := literalWord(argument.Syntax); text == "." {
			reducers = append(reducers, nil)
			continue
		}
		found, err := findReducer(c, argument.Syntax)
		if err != nil {
			return op.Stage{}, err
		}
		reducers, callsFunctions = append(reducers, found), callsFunctions || found.CallsFunction()
	}
	groups := reducer.NewGroups(reducers)
	if c.Has("incremental") {
		return op.Stage{Push: func(row stream.Row) error {
			var results []any
			raised := c.Thread.Try(func() { results = groups.Results(c.Thread, groups.Add(c.Thread, row)) })
			if raised != nil {
				return rejectUnlessFull(c, row, raised)
			}
			return c.Emit(row.With(slices.Concat(row.Fields(), results)))
		}}, nil
	}
	r := &reducing{call: c, groups: groups, reducers: reducers}
	stage := op.Stage{Push: r.push, End: r.end, Blocks: true}
	switch {
	case callsFunctions:
		// Except as a kernel, a function might ask for pos(), or change what the batch was made from.
		stage.PushBatch = func(b *stream.Batch, from, to int) (int, error) {
			return groups.AddByKernel(c.Thread, b, from, to), nil
		}
	case groups.HasKey() || c.Outer != nil && c.Outer.Op.KeepsManyRuns:
		stage.NewTaker, stage.JoinPool = func() op.Taker { return &reduction{reducing: r} }, r.joinPool
	default:
		stage.PushBatch = (&reduction{reducing: r}).pushBatch
	}
	if len(reducers) == 1 && groups.AddCount(0) {
		stage.Needs = func(*stream.KeyTree) *stream.KeyTree { return &stream.KeyTree{} }
	}
	return stage, nil
}

// rejectUnlessFull handles what was raised, if anything, in gathering a row.
// Once there is no room, every later row would fail too, so the command does.
func rejectUnlessFull(c *op.Call, row stream.Row, raised error) error {
	if e, ok := errors.AsType[*value.Exception](raised); raised == nil || ok && e.Class == value.MemoryError {
		return raised
	}
	return c.Reject(row, raised)
}

func literalWord(arg syntax.Arg) (string, bool) {
	if word, ok := arg.(*syntax.Word); ok {
		return word.Literal()
	}
	return "", false
}

func findReducer(c *op.Call, arg syntax.Arg) (reducer.Reducer, error) {
	name, isWord := literalWord(arg)
	if named := reducer.Named(name); named != nil {
		return named, nil
	}
	v, defined := c.Scope.Cell(name).Value()
	_, isFunction := v.(value.Callable)
	if (!isFunction || value.TypeOf(v) == engine.PipelineType) && reducer.Summary(name) != nil {
		return reducer.Summary(name), nil
	}
	if isWord && (!defined || isBuiltin(c, name)) {
		return nil, diag.At(arg, "there is no reducer or function named %s", value.Repr(name)).
			WithHint(reducerHint(name))
	}
	f, err := c.Resolve(arg, op.Function)
	if err != nil {
		return nil, err
	}
	return reducer.Calling(f.(value.Callable)), nil
}

// isBuiltin says whether a name has Python's meaning. No builtin can fold from None.
func isBuiltin(c *op.Call, name string) bool {
	_, builtin := c.Shell.Import(value.BuiltinsModule).Field(name)
	return builtin && c.Scope.Cell(name).IsGlobal() && !c.Shell.Globals().Assigned(name)
}

// reducerSynonyms has what other languages call the reducers.
var reducerSynonyms = map[string]string{
	"sum": "+", "len": "count", "list": "concat", "avg": "mean", "all": "and", "any": "or",
}

func reducerHint(name string) string {
	if synonym, ok := reducerSynonyms[name]; ok {
		return "write " + synonym + " in its place"
	}
	return cmp.Or(textual.Suggest(name, reducer.Names()), "the reducers are: . "+strings.Join(reducer.Names(), " "))
}

// reducing is one run of red.
type reducing struct {
	call     *op.Call
	reducers []reducer.Reducer
	groups   *reducer.Groups
	// pool, if set, has the groups, among which ours are those of some run.
	pool *reducer.Pool
	run  int
}

func (r *reducing) push(row stream.Row) error {
	t := r.call.Thread
	return rejectUnlessFull(r.call, row, t.Try(func() {
		if r.pool != nil {
			r.pool.Add(t, r.run, row)
		} else {
			r.groups.Add(t, row)
		}
	}))
}

func (r *reducing) end() error {
	c, width := r.call, len(r.reducers)
	groups, ours := r.pool.Of(r.run, r.groups)
	if len(ours) >= op.FewRows && c.NextTakesBatches() {
		var all *stream.Batch
		if c.Thread.Try(func() { all = groups.Batch(c.Thread, ours) }) == nil {
			all.Columns = all.Columns[:width]
			return c.EmitHeld(stream.BatchChunks(all))
		}
	}
	for _, group := range ours {
		var fields value.Tuple
		ok, err := c.Attempt(op.NoRow, func() { fields = groups.Row(c.Thread, group) })
		if ok {
			err = c.EmitValue(fields[:width:width])
		}
		if err != nil {
			return err
		}
	}
	return nil
}
