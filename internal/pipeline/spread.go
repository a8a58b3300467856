package pipeline

import (
	"slices"
	"strings"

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
	t := r.threadFor(written, at)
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
		for i, item := range items {
			if word := typedAs(items, i, at.scope.Typed()); word != nil {
				opened.Args = append(opened.Args, word)
			} else {
				opened.Args = append(opened.Args, asArgument(item, spread.Span))
			}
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

// expandable gives an argument of *rest if it is a word in which a program or an operator might expand something.
func expandable(arg syntax.Arg) *syntax.Word {
	word, ok := arg.(*syntax.Word)
	if !ok {
		return nil
	}
	if text, literal := word.Literal(); !literal || !strings.ContainsAny(text, "*?[{~$") ||
		word.Parts[0].Quoting == syntax.Given {
		return nil
	}
	return word
}

// typedAs gives the word that an item came from, so that a wrapper passes on *.txt as a wildcard and '*.txt' as
// text. If it is unclear which that was, it gives nil.
func typedAs(items []any, i int, typed []*syntax.Word) *syntax.Word {
	gave := func(word *syntax.Word) bool {
		text, isText := items[i].(string)
		if word == nil || !isText {
			return false
		}
		literal, _ := word.Literal()
		return literal == text
	}
	if len(items) == len(typed) && gave(typed[i]) {
		return typed[i]
	}
	var found *syntax.Word
	for _, word := range typed {
		if !gave(word) {
			continue
		}
		if found != nil && found.Text() != word.Text() {
			return nil
		}
		found = word
	}
	return found
}
