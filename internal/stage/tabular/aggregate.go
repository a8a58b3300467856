package tabular

import (
	"fmt"
	"slices"

	"marceau/internal/eval/reducer"
	"marceau/internal/stream/record"
	"marceau/internal/syntax"
	"marceau/internal/value"
)

// aggregate is one call such as sum(tip) in a result of group. It is one of red's reducers, with what it is given
// and what it gives adjusted.
type aggregate struct {
	call    *syntax.Call
	name    string
	reducer reducer.Reducer
	// params are those of the result's function, if it has any, which the argument may use.
	params []syntax.Param
}

func reducerOf(name string, arguments int) reducer.Reducer {
	switch {
	case arguments == 0 && name == "count":
		return reducer.Named("count")
	case arguments != 1:
		return nil
	case name == "count", name == "sum":
		return reducer.Named("+")
	case name == "list":
		return reducer.Named("concat")
	case name == "min", name == "max":
		return reducer.Named(name)
	}
	return reducer.Summary(name)
}

// asAggregate tells an aggregate from a call of Python's function of that name, such as max(a, b), or
// sum(n for n in list(x)). Bound has the names that the expression around it binds.
func asAggregate(e syntax.Expr, bound []string) (a aggregate, ok bool) {
	call, ok := e.(*syntax.Call)
	if !ok || len(call.Keywords) > 0 {
		return a, false
	}
	name, ok := call.Func.(*syntax.Name)
	isBound := func(name string) bool { return slices.Contains(bound, name) }
	if !ok || slices.ContainsFunc(syntax.FreeNames(call), isBound) || slices.ContainsFunc(call.Args, isSpread) {
		return a, false
	}
	a = aggregate{call: call, name: name.ID, reducer: reducerOf(name.ID, len(call.Args))}
	return a, a.reducer != nil && !slices.ContainsFunc(call.Args, holdsOwnAggregate)
}

// holdsOwnAggregate finds a call that only an aggregate could answer, as in max(list(x)) or sum([count(), 1]).
func holdsOwnAggregate(e syntax.Expr) (holds bool) {
	syntax.Walk(e, func(e syntax.Expr) bool {
		inner, ok := asAggregate(e, nil)
		holds = holds || ok && !slices.Contains([]string{"sum", "min", "max"}, inner.name)
		return !holds
	})
	return holds
}

// isSpread says whether an argument is many values.
func isSpread(e syntax.Expr) bool {
	_, starred := e.(*syntax.Starred)
	generator, _ := e.(*syntax.Comprehension)
	return starred || generator != nil && generator.Kind == syntax.GeneratorKind
}

// extractAggregates gives a function that has a variable in the place of each aggregate, which is added to found.
func extractAggregates(f *syntax.Lambda, found *[]aggregate) *syntax.Lambda {
	body := syntax.Rewrite(&syntax.Lambda{Body: f.Body}, func(e syntax.Expr, bound []string) syntax.Expr {
		a, ok := asAggregate(e, bound)
		if !ok {
			return nil
		}
		a.params = f.Params
		*found = append(*found, a)
		return &syntax.Name{Span: e.Where(), ID: aggregateVariable(len(*found) - 1)}
	})
	return &syntax.Lambda{Span: f.Span, Body: body}
}

func aggregateVariable(number int) string { return fmt.Sprintf("_aggregate_number_%d", number) }

// takesAnything says whether values go to the reducer as they are.
func (a aggregate) takesAnything() bool {
	return slices.Contains([]string{"min", "max", "first", "last", "list"}, a.name)
}

// input gives what the reducer is to take for a value. It raises if there is nothing.
func (a aggregate) input(v any) any {
	truth, isBool := v.(bool)
	switch {
	case a.name == "count":
		return value.BoolToInt(v != nil)
	case a.name == "distinct":
		return record.ByValue(v)
	case a.name == "sum" && isBool:
		return value.BoolToInt(truth)
	case a.takesAnything():
		return v
	}
	if text, ok := v.(string); ok {
		failure := value.TypeError.New("%s needs numbers, not the text %s", a.name, value.Repr(text))
		failure.Span = a.call.Span
		panic(failure.WithHint(fmt.Sprintf("to read numbers from text, write %s(number(%s))",
			a.name, a.call.Args[0].Where().Text())))
	}
	return v
}

// output gives the aggregate's value for the reducer's.
func (a aggregate) output(result any) any {
	switch {
	case a.name == "count" && result == nil:
		return 0
	case a.name == "list" && result == nil:
		return &value.List{}
	case a.name == "list":
		return &value.List{Items: slices.DeleteFunc(result.(*value.List).Items, func(v any) bool { return v == nil })}
	}
	return result
}
