package pipeline

import (
	"slices"

	"marceau/internal/pipeline/op"
	"marceau/internal/stream/diag"
	"marceau/internal/syntax"
	"marceau/internal/value"
)

// spread gives a stage with an argument for each item of each (*xs).
func (r *run) spread(written *syntax.Stage, at place) (*syntax.Stage, error) {
	if !slices.ContainsFunc(written.Args, isSpread) {
		return written, nil
	}
	t := r.threadFor(at, true)
	opened := *written
	opened.Args = nil
	for _, arg := range written.Args {
		spread, ok := arg.(*syntax.Spread)
		if !ok {
			opened.Args = append(opened.Args, arg)
			continue
		}
		iterable, err := op.Evaluate(t, at.scope, spread.Items)
		if err != nil {
			return nil, err
		}
		var items []any
		if err := t.Try(func() { items = value.Collect(t, iterable) }); err != nil && IsFailure(err) {
			return nil, diag.Locate(err, spread.Span, "")
		} else if err != nil {
			return nil, err
		}
		for _, item := range items {
			opened.Args = append(opened.Args, asArgument(item, spread.Span))
		}
	}
	return &opened, nil
}

func isSpread(arg syntax.Arg) bool {
	_, is := arg.(*syntax.Spread)
	return is
}

func asArgument(item any, span syntax.Span) syntax.Arg {
	if text, ok := item.(string); ok {
		return &syntax.Word{Span: span, Parts: []syntax.Part{{Span: span, Quoting: syntax.Given, Text: text}}}
	}
	return &syntax.Item{Span: span, Value: item}
}
