package syntax

import "slices"

// Rewrite copies the body of a function with parts replaced. Replace is asked about each expression, outermost
// first, with the names that are bound there. It gives what stands in its place, or nil to look inside it.
func Rewrite(f *Lambda, replace func(e Expr, bound []string) Expr) Expr {
	return rewriter{replace: replace}.body(f)
}

type rewriter struct {
	replace func(e Expr, bound []string) Expr
	bound   []string
}

func (r rewriter) binding(names ...string) rewriter {
	return rewriter{r.replace, slices.Concat(r.bound, names)}
}

func (r rewriter) body(f *Lambda) Expr {
	for _, param := range f.Params {
		r = r.binding(param.Name.ID)
	}
	return r.binding(WalrusNames(f.Body)...).expr(f.Body)
}

func (r rewriter) all(list []Expr) []Expr {
	copied := slices.Clone(list)
	for i, e := range list {
		copied[i] = r.expr(e)
	}
	return copied
}

func (r rewriter) expr(e Expr) Expr {
	if e == nil {
		return nil
	}
	if replaced := r.replace(e, r.bound); replaced != nil {
		return replaced
	}
	switch e := e.(type) {
	case *Commands:
		return r.commands(e)
	case *Unary:
		return &Unary{e.Span, e.Op, r.expr(e.X)}
	case *Not:
		return &Not{e.Span, r.expr(e.X)}
	case *Binary:
		return &Binary{e.Span, e.Op, r.expr(e.X), r.expr(e.Y)}
	case *Logical:
		return &Logical{e.Span, e.And, r.expr(e.X), r.expr(e.Y)}
	case *Compare:
		return &Compare{e.Span, r.all(e.Operands), e.Ops}
	case *Conditional:
		return &Conditional{e.Span, r.expr(e.Test), r.expr(e.Then), r.expr(e.Else)}
	case *Walrus:
		return &Walrus{e.Span, e.Name, r.expr(e.Value)}
	case *Attribute:
		return &Attribute{e.Span, r.expr(e.X), e.Name}
	case *Index:
		return &Index{e.Span, r.expr(e.X), r.expr(e.Key)}
	case *Slice:
		return &Slice{e.Span, r.expr(e.Low), r.expr(e.High), r.expr(e.Step)}
	case *Call:
		return r.call(e)
	case *Starred:
		return &Starred{e.Span, r.expr(e.X)}
	case *Display:
		return &Display{e.Span, e.Kind, r.all(e.Items)}
	case *Dict:
		return r.dict(e)
	case *Comprehension:
		return r.comprehension(e)
	case *Lambda:
		return r.lambda(e)
	case *FString:
		return &FString{e.Span, r.all(e.Parts)}
	case *Formatted:
		formatted := &Formatted{e.Span, r.expr(e.Value), e.Conversion, nil}
		if e.Spec != nil {
			formatted.Spec = &FString{e.Spec.Span, r.all(e.Spec.Parts)}
		}
		return formatted
	}
	return e
}

func (r rewriter) call(e *Call) Expr {
	call := &Call{e.Span, r.expr(e.Func), r.all(e.Args), nil}
	for _, keyword := range e.Keywords {
		call.Keywords = append(call.Keywords, Keyword{keyword.Name, r.expr(keyword.Value)})
	}
	return call
}

func (r rewriter) dict(e *Dict) Expr {
	dict := &Dict{Span: e.Span}
	for _, entry := range e.Entries {
		dict.Entries = append(dict.Entries, Entry{r.expr(entry.Key), r.expr(entry.Value)})
	}
	return dict
}

func (r rewriter) comprehension(e *Comprehension) Expr {
	inner := r
	for _, loop := range e.Loops {
		inner = inner.binding(TargetNames(loop.Target)...)
	}
	var loops []Loop
	scope := r // Only the first iterable is outside the comprehension's scope.
	for _, loop := range e.Loops {
		loops = append(loops, Loop{loop.Target, scope.expr(loop.Over), inner.all(loop.Tests)})
		scope = inner
	}
	return &Comprehension{e.Span, e.Kind, inner.expr(e.Key), inner.expr(e.Value), loops}
}

func (r rewriter) lambda(e *Lambda) Expr {
	params := slices.Clone(e.Params)
	for i := range params {
		params[i].Default = r.expr(params[i].Default)
	}
	return &Lambda{e.Span, params, r.body(e)}
}

// commands cannot be copied, so they are put in a function whose parameters are the names to replace.
func (r rewriter) commands(e *Commands) Expr {
	function := &Lambda{Span: e.Span, Body: e}
	call := &Call{Span: e.Span, Func: function}
	for _, use := range Uses(e.Pipeline) {
		if use.Doubtful {
			continue
		}
		name := &Name{Span: e.Span, ID: use.Name}
		if replaced := r.replace(name, r.bound); replaced != nil {
			function.Params = append(function.Params, Param{Name: name, Kind: Ordinary})
			call.Args = append(call.Args, replaced)
		}
	}
	if call.Args == nil {
		return e
	}
	return call
}
