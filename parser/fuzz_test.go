package parser

import (
	"errors"
	"strings"
	"testing"

	"marceau/internal/syntax"
)

func FuzzParse(f *testing.F) {
	for _, test := range commandTrees {
		f.Add(test.text)
	}
	for _, test := range expressionTrees {
		f.Add("(" + test.text + ")")
	}
	for _, test := range wrongInput {
		text, _, _ := unmark(test.text)
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		if e, err := ParseExpression(source(text)); err != nil {
			checkFailure(t, err)
		} else {
			checkExpr(t, e)
		}
		script, err := Parse(source(text))
		if err != nil {
			checkFailure(t, err)
			return
		}
		for _, chain := range script.Chains {
			for _, link := range chain.Links {
				checkCommand(t, link.Command)
			}
		}
		checkFirstLine(t, text)
	})
}

func checkSpan(t *testing.T, span syntax.Span) {
	if span.Source == nil || span.Start < 0 || span.Start > span.End || span.End > len(span.Source.Text) {
		t.Fatalf("the span %d-%d is out of range", span.Start, span.End)
	}
}

func checkFailure(t *testing.T, err error) {
	var failure *syntax.Error
	if !errors.As(err, &failure) || failure.Message == "" {
		t.Fatalf("got %#v, want a syntax error", err)
	}
	checkSpan(t, failure.Span)
}

// checkFirstLine makes sure that a prompt would let a right script be typed.
func checkFirstLine(t *testing.T, text string) {
	line := text[:strings.IndexByte(text, '\n')+1]
	var failure *syntax.Error
	if _, err := Parse(source(line)); errors.As(err, &failure) && !failure.Unfinished {
		t.Fatalf("the first line alone is called wrong: %v", err)
	}
}

func checkCommand(t *testing.T, command syntax.Command) {
	checkSpan(t, command.Where())
	switch command := command.(type) {
	case *syntax.Assignment:
		checkArg(t, command.Value)
	case *syntax.Pipeline:
		for _, stage := range command.Stages {
			checkSpan(t, stage.Span)
			for _, arg := range stage.Args {
				checkArg(t, arg)
			}
		}
	}
}

// checkArg makes sure that a function or a pipeline can be saved as its text.
func checkArg(t *testing.T, arg syntax.Arg) {
	switch arg := arg.(type) {
	case *syntax.Word, *syntax.Spread:
		return
	case *syntax.Lambda:
		checkExpr(t, arg.Body)
	case *syntax.Pipeline:
		checkCommand(t, arg)
	}
	text := arg.Where().Text()
	again, err := Parse(source("v = " + text))
	if err != nil || showScript(again) != "v := "+showNode(arg) {
		t.Fatalf("%q does not parse again as %s: %v", text, showNode(arg), err)
	}
}

func checkExpr(t *testing.T, e syntax.Expr) {
	syntax.Walk(e, func(e syntax.Expr) bool {
		checkSpan(t, e.Where())
		if lambda, ok := e.(*syntax.Lambda); ok {
			again, err := ParseExpression(source(lambda.Text()))
			if err != nil || showExpr(again) != showExpr(lambda) {
				t.Fatalf("%q does not parse again as %s: %v", lambda.Text(), showExpr(lambda), err)
			}
		}
		return true
	})
}
