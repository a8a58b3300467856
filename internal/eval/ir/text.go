package ir

import (
	"marceau/internal/eval/primitive"
	"marceau/internal/syntax"
	"marceau/internal/value"
)

// addends compiles a + b + c. It gives the sum alone, or else strs that have yet to be joined.
func (c *compiler) addends(e *syntax.Binary) []operand {
	defer c.blame(e)()
	var left []operand
	if inner, ok := e.X.(*syntax.Binary); ok && inner.Op == syntax.Add {
		left = c.addends(inner)
		left[0] = c.narrow(primitive.Place{Node: inner}, left[0])
	} else {
		left = []operand{c.typed(e.X)}
	}
	right := c.typed(e.Y)
	if has(left[0], strType) && has(right, strType) {
		return append(left, right)
	}
	return []operand{c.binary(syntax.Add, c.concatenated(left), right)}
}

// concatenated joins strs, or gives a lone operand as it is.
func (c *compiler) concatenated(parts []operand) operand {
	if len(parts) == 1 {
		return parts[0]
	}
	texts := make([]*Instr, len(parts))
	for i, part := range parts {
		texts[i] = part.(*Instr)
	}
	return c.apply(primitive.ConcatText(), texts...)
}

func (c *compiler) fstring(e *syntax.FString) operand {
	parts := make([]operand, len(e.Parts))
	for i, part := range e.Parts {
		if field, ok := part.(*syntax.Formatted); ok {
			parts[i] = c.field(field)
		} else {
			parts[i] = c.expr(part)
		}
	}
	return c.concatenated(parts)
}

func (c *compiler) field(e *syntax.Formatted) *Instr {
	defer c.blame(e)()
	x, spec := c.typed(e.Value), constant("")
	if e.Spec != nil {
		spec = c.expr(e.Spec).(*Instr)
	}
	return c.formatted(x, e.Conversion, spec)
}

// formatted is {x!conversion:spec}.
func (c *compiler) formatted(x operand, conversion byte, spec *Instr) *Instr {
	if text, ok := is(x, strType); ok && conversion == 'r' {
		x, conversion = c.apply(primitive.Quoted(), text), 0
	}
	in, isInstr := x.(*Instr)
	if text, fixed := knownStr(spec); fixed && isInstr && conversion == 0 {
		if text == "" && in.Type == strType {
			return in
		} else if text == "" && (in.Type == intType || in.Type == floatType) {
			return c.apply(primitive.StrForms()[value.BoolToInt(in.Type == floatType)], in)
		} else if format := primitive.Format(in.Type, text); format != nil && text != "" {
			return c.apply(format, in)
		}
	}
	return c.apply(primitive.FormatValue(conversion), c.box(x), spec)
}

// Format is the expansion of format().
var Format = &Expansion{expand: func(c *compiler, call builtinCall) operand {
	if !call.takes(2, 2) || !has(call.values[1], strType) {
		return nil
	}
	return c.formatted(c.narrow(c.part(0), call.values[0]), 0, call.values[1].(*Instr))
}}

// formatTemplate is the expansion of str.format, which makes an f-string of a constant template.
var formatTemplate = &Expansion{expand: func(c *compiler, call builtinCall) operand {
	template, fixed := knownStr(call.values[0])
	parts, simple := value.SimpleTemplate(template)
	if !fixed || !simple {
		return nil
	}
	values := make([]operand, len(parts))
	for i, part := range parts {
		switch {
		case !part.IsField:
			values[i] = constant(part.Text)
		case part.Name != "":
			values[i] = call.keyword(part.Name)
		case part.Position < call.count()-1:
			values[i] = call.values[1+part.Position]
		}
		if values[i] == nil {
			return nil
		}
	}
	for i, part := range parts {
		values[i] = c.formatted(c.narrow(c.part(i), values[i]), part.Conversion, constant(part.Spec))
	}
	return c.concatenated(values)
}}
