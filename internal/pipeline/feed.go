package pipeline

import (
	"marceau/internal/eval/engine"
	"marceau/internal/pipeline/op"
	"marceau/internal/stream"
	"marceau/internal/syntax"
)

// Feed is Run with a source before the pipeline. Unlike rows that are pushed into
// an open pipeline, a source's can go in batches.
func (c Context) Feed(source func(*op.Call) error, p *engine.Pipeline, emit stream.Sink) error {
	operator := &op.Op{Start: func(call *op.Call) (op.Stage, error) {
		return op.Stage{Run: func() error { return source(call) }}, nil
	}}
	written := &syntax.Stage{Span: p.Syntax.Span, Name: &syntax.Word{Span: p.Syntax.Span}}
	r := &run{Context: c, emit: emit}
	if err := r.addStage(op.Call{Op: operator, Syntax: written, Scope: p.Scope, First: true}, r.calls); err != nil {
		return err
	}
	return r.whole(p, nil)
}

// RunInto implements op.Runner.
func (s services) RunInto(p *engine.Pipeline, last op.Stage) error {
	if p.Syntax.IsBlock() || s.run.tracing() {
		return s.Run(p, nil, last.Push)
	}
	sink := &op.Op{KeepsColumns: true, Start: func(call *op.Call) (op.Stage, error) {
		call.Syntax = s.call.Syntax // It is this stage that gets the blame.
		return last, nil
	}}
	return (&run{Context: s.inner(), sink: sink}).whole(p, nil)
}

func (r *run) addSink(p *engine.Pipeline) error {
	if r.sink == nil {
		return nil
	}
	written := &syntax.Stage{Span: p.Syntax.Span, Name: &syntax.Word{Span: p.Syntax.Span}}
	return r.addStage(op.Call{Op: r.sink, Syntax: written, Scope: p.Scope}, r.calls)
}
