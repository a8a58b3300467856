package kernel

import (
	"strconv"

	"marceau/internal/syntax"
	"marceau/internal/value"
)

func (c *compiler) str(x node) *of[string] {
	memory := &c.run.texts
	switch x := x.(type) {
	case *of[string]:
		return x
	case *of[int]:
		return through(x, func(n int) string { return memory.of(strconv.AppendInt(memory.scratch, int64(n), 10)) })
	case *of[float64]:
		return through(x, func(f float64) string { return memory.of(value.AppendFloat(memory.scratch, f)) })
	}
	return through(boxed(x), value.Str)
}

func (c *compiler) textBinary(op syntax.BinaryOp, text *of[string], other node) node {
	x := text.operand
	if tail, ok := other.(*of[string]); ok && op == syntax.Add {
		return c.concatenateText([]*of[string]{text, tail})
	}
	if count, ok := other.(*of[int]); ok && op == syntax.Mul {
		return computed(func() string { return value.Repeat(x.get(), count.get()) })
	}
	return nil
}

func (c *compiler) concatenateText(parts []*of[string]) *of[string] {
	memory, pending := &c.run.texts, arenaOf[string](c)
	return computed(func() string {
		start := len(pending.pending)
		for _, part := range parts {
			pending.push(part.get())
		}
		joined := memory.join(pending.pending[start:], "")
		pending.pending = pending.pending[:start]
		return joined
	})
}

func (x *texts) join(parts []string, separator string) string {
	size := len(parts) * len(separator)
	for _, part := range parts {
		size += len(part)
	}
	if size > textBlock {
		return value.Join(parts, separator)
	}
	built := x.scratch
	for i, part := range parts {
		if i > 0 {
			built = append(built, separator...)
		}
		built = append(built, part...)
	}
	return x.of(built)
}

func (c *compiler) join(separator *of[string], all node) node {
	parts, ok := all.(*of[[]string])
	if !ok {
		return c.sharedCall(constantOf(value.StrType.Method("join")), []node{separator, all}, &syntax.Call{}, nil)
	}
	memory := &c.run.texts
	return computed(func() string { between := separator.get(); return memory.join(parts.get(), between) })
}

func (c *compiler) fstring(e *syntax.FString, s *scope) *of[string] {
	parts := make([]*of[string], len(e.Parts))
	for i, part := range e.Parts {
		if formatted, ok := part.(*syntax.Formatted); ok {
			parts[i] = c.formatted(formatted, s)
		} else {
			parts[i] = c.expr(part, s).(*of[string])
		}
	}
	if len(parts) == 1 {
		return parts[0]
	}
	return c.concatenateText(parts)
}

func (c *compiler) formatted(e *syntax.Formatted, s *scope) *of[string] {
	x, spec := c.typed(e.Value, s), fixed("")
	if e.Spec != nil {
		spec = c.fstring(e.Spec, s)
	} else if e.Conversion == 0 && isScalar(x) {
		return c.str(x)
	}
	if n, ok := x.(*of[int]); ok && e.Conversion == 0 && spec.constant {
		var parsed value.FormatSpec
		if memory := &c.run.texts; value.Try(func() { parsed = value.ParseFormatSpec(*spec.at, "int") }) == nil {
			return through(n, func(a int) string { return memory.of(parsed.AppendInt(memory.scratch, a)) })
		}
	}
	eval := x.box()
	return computed(func() string { return value.Format(value.Convert(eval(), e.Conversion), spec.get()) })
}
