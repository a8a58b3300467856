package help

import (
	"cmp"
	"slices"
	"strings"

	"marceau/internal/base/textual"
	"marceau/internal/eval/engine"
	"marceau/internal/pipeline/op"
	"marceau/internal/syntax"
	"marceau/internal/value"
)

// Value is the page for any value, which the user called by some name.
func Value(name string, v any) *Page {
	page := &Page{Title: name}
	switch v := v.(type) {
	case *engine.Pipeline:
		return pipelinePage(name, v)
	case *engine.Function:
		page.add(paragraph("A function."), verbatim(textual.Redact(v.Syntax().Text())))
	case *value.Builtin:
		page.add(paragraph(v.Help), verbatim(header(v)))
	case *value.BoundMethod:
		return Value(name, v.Method)
	case *value.Module:
		page.add(paragraph("A module. For expressions to use it, run `import " + v.Name + "`."))
		page.addModule(v)
	case *value.Type:
		page.add(paragraph(summarise(v)))
		if constructor := v.Constructor(); constructor != nil {
			page.add(verbatim(header(constructor)))
		}
		page.addMembers(v, v.FieldNames())
	default:
		page.add(paragraph("A value of type `" + value.TypeName(v) + "`."))
		page.addMembers(value.TypeOf(v), value.AttrNames(v))
	}
	return page
}

// header is a function's name and parameters, with Python's mark for a default that has no value to show.
func header(b *value.Builtin) string { return strings.ReplaceAll(b.Header, "=?", "=...") }

func summarise(typ *value.Type) string {
	if constructor := typ.Constructor(); constructor != nil {
		return constructor.Help
	}
	if typ.Base != nil && typ.Base != value.ObjectType {
		return "A kind of `" + typ.Base.Name + "`."
	}
	return "A type."
}

func pipelinePage(name string, p *engine.Pipeline) *Page {
	page := &Page{Title: name}
	page.add(paragraph(cmp.Or(commentAbove(p.Syntax.Span), "A stored pipeline.")))
	switch params := p.Syntax.Params; {
	case p.Syntax.HasDefaults():
		page.add(verbatim(op.PipelineUsage(name, p)))
		page.addList("Parameters", describeParameters(p))
	case len(params) > 0:
		page.add(verbatim(op.PipelineUsage(name, p)), paragraph("An argument can also be given by name, as in `--"+params[0].ID+
			" VALUE`. One that is left out is None."))
	}
	page.add(heading("Source"), verbatim(strings.ReplaceAll(textual.Redact(p.Syntax.Text()), "\r\n", "\n")))
	return page
}

func describeParameters(p *engine.Pipeline) definitions {
	var described definitions
	for i, param := range p.Syntax.Params {
		term := op.ParameterFlag(param)
		var meaning string
		switch {
		case param.Rest:
			term, meaning = strings.ToUpper(param.ID)+" ...", "any other arguments"
		case param.Default == nil:
			term, meaning = strings.ToUpper(param.ID), "required"
		case op.IsSwitch(p, i):
			meaning = "a switch; default: False"
		default:
			meaning = "default: " + textual.Redact(value.Repr(p.Default(i)))
		}
		described = append(described, definition{term, meaning})
	}
	return described
}

// commentAbove gives the text of the comment lines right above a span's first line.
func commentAbove(span syntax.Span) string {
	lines := strings.Split(span.Source.Text[:span.Start], "\n")
	comment := ""
	for _, line := range slices.Backward(lines[:len(lines)-1]) {
		text, isComment := strings.CutPrefix(strings.TrimSpace(line), "#")
		if !isComment || strings.HasPrefix(text, "!") {
			break
		}
		comment = text + " " + comment
	}
	return strings.TrimSpace(comment)
}

func (p *Page) addModule(module *value.Module) {
	var functions, types definitions
	var exceptions, others []string
	for _, name := range public(module.FieldNames()) {
		member, _ := module.Field(name)
		if typ, ok := member.(*value.Type); ok && typ.Is(value.BaseException) {
			exceptions = append(exceptions, name)
		} else if ok {
			types = append(types, definition{name, summarise(typ)})
		} else if function, ok := member.(*value.Builtin); ok {
			functions = append(functions, definition{name, function.Help})
		} else {
			others = append(others, name)
		}
	}
	p.addList("Functions", functions)
	p.addList("Types", types)
	p.addNames("Exceptions", exceptions)
	p.addNames("Values", others)
}

func (p *Page) addMembers(typ *value.Type, names []string) {
	var methods definitions
	var attributes []string
	for _, name := range public(names) {
		member, _ := typ.Field(name)
		if method, ok := member.(*value.Builtin); ok {
			methods = append(methods, definition{name, method.Help})
		} else {
			attributes = append(attributes, name)
		}
	}
	p.addNames("Attributes", attributes)
	p.addList("Methods", methods)
}

func public(names []string) []string {
	return slices.DeleteFunc(slices.Sorted(slices.Values(names)), func(name string) bool {
		return strings.HasPrefix(name, "__")
	})
}
