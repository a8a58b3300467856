package session

import (
	"errors"
	"strings"

	"marceau/internal/eval/engine"
	"marceau/internal/eval/reach"
	"marceau/internal/pipeline/op"
	"marceau/internal/storage/codec"
	"marceau/internal/syntax"
	"marceau/internal/value"
	"marceau/parser"
)

// Functions and pipelines are their source, and the values that they have captured.
func init() {
	codec.Register(codec.Kind[*engine.Function]{Name: "function", Code: true,
		Split: func(f *engine.Function) []any {
			return []any{f.Syntax().Text(), captured(f), value.Tuple(f.Defaults())}
		},
		Join: func(p *codec.Parts) *engine.Function {
			lambda := parseSaved[*syntax.Lambda](codec.Part[string](p))
			return joinScope(p).Function(lambda, codec.Part[value.Tuple](p)...)
		}})
	codec.Register(codec.Kind[*engine.Pipeline]{Name: "pipeline", Code: true,
		Split: splitPipeline, Join: joinPipeline})
}

// splitPipeline has a part for each parameter only if some have defaults.
func splitPipeline(pipeline *engine.Pipeline) []any {
	return append([]any{pipeline.Syntax.Text(), captured(pipeline)}, pipeline.Defaults...)
}

func joinPipeline(p *codec.Parts) *engine.Pipeline {
	written := parseSaved[*syntax.Pipeline](codec.Part[string](p))
	pipeline := &engine.Pipeline{Syntax: written, Scope: joinScope(p), Defaults: p.Rest()}
	if written.HasDefaults() && len(pipeline.Defaults) != len(written.Params) {
		panic(value.ValueError.New("a pipeline was saved without its defaults"))
	}
	return pipeline
}

func captured(code any) *value.Dict {
	variables := &value.Dict{}
	locals, _ := reach.Variables(code)
	for _, cell := range locals {
		v, _ := cell.Value()
		variables.Set(cell.Name(), v)
	}
	return variables
}

func joinScope(p *codec.Parts) *engine.Scope {
	scope := p.Session.(op.Shell).Globals().Scope()
	for name, v := range codec.Part[*value.Dict](p).All() {
		scope = scope.With(value.ToStr(name, "a variable's name"), v)
	}
	return scope
}

func parseSaved[T syntax.Node](text string) T {
	node, err := parseCode(text)
	if err != nil {
		panic(value.SyntaxError.New("%v", err))
	}
	code, ok := node.(T)
	if !ok {
		panic(value.ValueError.New("the source of some code is of the wrong kind"))
	}
	return code
}

// parseCode reads Python's lambda, or what stands in the shell's parentheses.
func parseCode(text string) (syntax.Node, error) {
	const name = "<saved>"
	if strings.HasPrefix(text, "lambda") {
		// It was inside parentheses, where it may have taken several lines.
		return parser.ParseExpression(&syntax.Source{Name: name, Text: "(" + text + ")"})
	}
	// The assignment has a line to itself, so that no message shows it.
	script, err := parser.Parse(&syntax.Source{Name: name, Text: "_ = \\\n" + text, LinesBefore: -1})
	if err != nil {
		return nil, err
	}
	if assignment, ok := script.Chains[0].Links[0].Command.(*syntax.Assignment); ok {
		return assignment.Value, nil
	}
	return nil, errors.New("the source is no function or pipeline")
}
