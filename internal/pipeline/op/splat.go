package op

import (
	"fmt"
	"slices"

	"marceau/internal/stream"
	"marceau/internal/syntax"
)

// forShape gives the kernel for records of some shape. That of a function with **r has their keys written out, so
// that the record which it makes stays in columns.
func (k *stepKernel) forShape(shape stream.Shape) *stepKernel {
	if shape == k.shape {
		return k.spelledOut
	}
	k.shape, k.spelledOut = shape, k
	original := k.function.Syntax()
	isMapping := shape.Record != nil || shape.Class != nil && shape.Class.IsTable()
	if !isMapping || len(original.Params) != 1 || isUnusual(original.Params[0]) || slices.Contains(shape.Names(), "") {
		return k
	}
	s := splats{param: original.Params[0].Name.ID, names: shape.Names()}
	lambda := &syntax.Lambda{Span: original.Span, Params: original.Params, Body: syntax.Rewrite(original, s.replace)}
	if s.found && !slices.Contains(unsettledNames(original), s.param) {
		key := variantKey{original: original, references: fmt.Sprintf("**%q", s.names)}
		if k.bySpelling[key] == nil {
			variant := Service[variants](&k.call.Command.Services).compile(key, lambda)
			k.bySpelling[key] = k.call.newStepKernel(variant.Of(k.function), k.selects)
		}
		k.spelledOut = k.bySpelling[key]
	}
	return k.spelledOut
}

// splats writes out **param, for a record with some keys.
type splats struct {
	param string
	names []string
	found bool
}

func (s *splats) replace(e syntax.Expr, bound []string) syntax.Expr {
	if slices.Contains(bound[1:], s.param) {
		return nil
	}
	switch e := e.(type) {
	case *syntax.Call:
		i := slices.IndexFunc(e.Keywords, func(k syntax.Keyword) bool { return k.Name == "" && s.isParam(k.Value) })
		isRepeated := func(k syntax.Keyword) bool { return slices.Contains(s.names, k.Name) }
		if i < 0 || slices.ContainsFunc(e.Keywords, isRepeated) {
			return nil
		}
		var keywords []syntax.Keyword
		for _, name := range s.names {
			keywords = append(keywords, syntax.Keyword{Name: name, Value: cellOf(e.Keywords[i].Value, name)})
		}
		s.found = true
		return &syntax.Call{Span: e.Span, Func: e.Func, Args: e.Args,
			Keywords: slices.Concat(e.Keywords[:i], keywords, e.Keywords[i+1:])}
	case *syntax.Dict:
		i := slices.IndexFunc(e.Entries, func(x syntax.Entry) bool { return x.Key == nil && s.isParam(x.Value) })
		if i < 0 {
			return nil
		}
		var entries []syntax.Entry
		for _, name := range s.names {
			cell := cellOf(e.Entries[i].Value, name)
			entries = append(entries, syntax.Entry{Key: cell.Key, Value: cell})
		}
		s.found = true
		return &syntax.Dict{Span: e.Span, Entries: slices.Concat(e.Entries[:i], entries, e.Entries[i+1:])}
	}
	return nil
}

func (s *splats) isParam(e syntax.Expr) bool {
	name, ok := e.(*syntax.Name)
	return ok && name.ID == s.param
}

func cellOf(record syntax.Expr, name string) *syntax.Index {
	return &syntax.Index{Span: record.Where(), X: record, Key: &syntax.Constant{Span: record.Where(), Value: name}}
}
