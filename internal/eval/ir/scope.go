package ir

import (
	"slices"

	"marceau/internal/eval/engine"
	"marceau/internal/eval/primitive"
	"marceau/internal/syntax"
	"marceau/internal/value"
)

// declaration is a variable in the source: a name, and the function or comprehension that owns it.
type declaration struct {
	owner syntax.Node
	name  string
}

// scope is a chain of variables. Its root has none, and holds instead the cells of the
// function that the others are inside.
type scope struct {
	outer *scope
	declaration
	// value is what the variable was assigned, in the block home. It is nil until then.
	value operand
	home  *Block
	// isParameter is set if it is assigned before any code can see it.
	isParameter bool
	// cell, if set, gives the *engine.Cell that holds it instead.
	cell *Instr

	cells []*engine.Cell
	// own is set in the root of the function being compiled, whose cells differ from closure to closure.
	own bool
}

func (c *compiler) ownScope(owner syntax.Node) *scope {
	return &scope{declaration: declaration{owner: owner}, cells: c.env.Cells, own: true}
}

func scopeOf(f *engine.Function) *scope {
	return &scope{declaration: declaration{owner: f.Syntax()}, cells: f.Cells()}
}

// find gives the variable of a name, or else the root.
func (s *scope) find(name string) *scope {
	for s.outer != nil && s.name != name {
		s = s.outer
	}
	return s
}

// Visible gives the cells from outside that no variable hides. Own is the running closure's.
func (s *scope) Visible(own []*engine.Cell) []*engine.Cell {
	if s == nil {
		return nil
	}
	root := s.find("")
	if !root.own {
		own = root.cells
	}
	return slices.DeleteFunc(slices.Clone(own), func(cell *engine.Cell) bool { return s.find(cell.Name()) != root })
}

// declare adds a variable to the current scope.
func (c *compiler) declare(owner syntax.Node, name string) *scope {
	variable := &scope{outer: c.scope, declaration: declaration{owner, name}}
	if c.inCell[variable.declaration] {
		variable.cell = c.newCell(name)
	}
	c.scope = variable
	return variable
}

func (c *compiler) newCell(name string) *Instr {
	return c.apply(primitive.Of0(func(*primitive.Machine) primitive.Value {
		return primitive.ValueOf(engine.NewLocal(name))
	}))
}

// needCell starts again, with a variable in a cell. That serves for whatever single assignment cannot express.
func (c *compiler) needCell(variable *scope) {
	c.inCell[variable.declaration] = true
	restart()
}

func (c *compiler) assign(variable *scope, x operand) {
	share(x)
	switch {
	case variable.outer == nil:
		refuse("it assigns a variable that outlives it")
	case variable.cell != nil:
		c.fill(variable.cell, x)
	case variable.value != nil:
		c.needCell(variable)
	default:
		variable.value, variable.home = x, c.block
	}
}

func (c *compiler) fill(cell *Instr, x operand) {
	// A function that a generator has already yielded may be reading the cell.
	announces := c.exact && c.consumer != nil
	c.apply(primitive.Of2(func(m *primitive.Machine, cell, v primitive.Value) bool {
		if t := m.Thread(); announces && !t.Speculating() {
			t.Affect(value.ValueEffect)
		}
		cell.Object().(*engine.Cell).Fill(m.Box(v))
		return true
	}), cell, c.box(x))
}

func (c *compiler) name(name string) operand {
	variable := c.scope.find(name)
	switch {
	case variable.outer == nil:
		return c.captured(variable, name)
	case variable.cell != nil:
		return c.read(variable.cell)
	case variable.value == nil || !c.encloses(variable.home):
		c.needCell(variable)
	}
	return variable.value
}

func (c *compiler) read(cell *Instr) *Instr {
	return c.apply(primitive.Custom(func(call *primitive.Call) func() primitive.Value {
		x := primitive.Arg[primitive.Value](call, 0)
		return func() primitive.Value {
			cell := x.Get().Object().(*engine.Cell)
			v, bound := cell.Value()
			if !bound {
				call.M.Site = call.Site
				panic(cell.Unbound())
			}
			return primitive.ValueOf(v)
		}
	}, boxedType).Means(primitive.CellValue), cell)
}

// capture is for a root's variable.
func (s *scope) capture(name string) Capture {
	index := slices.IndexFunc(s.cells, func(cell *engine.Cell) bool { return cell.Name() == name })
	capture := Capture{index: index, place: primitive.Place{Node: s.owner, Part: -1 - 2*index}}
	if !s.own {
		capture.cell = s.cells[index]
	}
	return capture
}

// captured reads a variable from outside. Speculative code is stopped if one is assigned. Exact
// code goes on, so it reads data afresh each time, and takes only functions and modules as fixed.
func (c *compiler) captured(root *scope, name string) operand {
	capture := root.capture(name)
	v, bound := capture.Fetch(c.env)
	_, varies := c.feedback.varying[capture.place]
	if !bound || c.exact && (varies || !isCode(v) || capture.Cell(c.env).IsReassigned()) {
		in := c.read(c.cellOf(capture))
		in.likely = value.TypeOf(v)
		return in
	}
	return c.valueOf(capture)
}

func isCode(v any) bool {
	switch v.(type) {
	case *engine.Pipeline:
		return false
	case value.Callable, *value.Module:
		return true
	}
	return false
}

// register gives the program's copy of a capture, and says whether that is new.
func (c *compiler) register(capture Capture) (held *Capture, added bool) {
	for _, held := range c.program.Captures {
		if held.place == capture.place && held.cell == capture.cell && held.ByCell == capture.ByCell {
			return held, false
		}
	}
	c.program.Captures = append(c.program.Captures, &capture)
	return &capture, true
}

func (c *compiler) valueOf(capture Capture) operand {
	held, added := c.register(capture)
	if added {
		held.value, _ = held.Fetch(c.env)
		if typ, varies := c.feedback.varying[held.place]; varies && typ == primitive.TypeOf(held.value) {
			held.Param = param(typ)
		} else if varies {
			held.Param = param(boxedType)
		}
	}
	if held.Param != nil {
		held.Param.likely = value.TypeOf(held.value)
		return held.Param
	}
	return constantOperand(held.value)
}

func (c *compiler) cellOf(capture Capture) *Instr {
	if capture.cell != nil {
		return constant(capture.cell)
	}
	capture.ByCell = true
	held, added := c.register(capture)
	if added {
		held.Param = param(boxedType)
	}
	return held.Param
}

// defaultOf gives the default of a parameter of the function being compiled.
func (c *compiler) defaultOf(lambda *syntax.Lambda, index int) operand {
	return c.valueOf(Capture{index: index, isDefault: true, place: primitive.Place{Node: lambda, Part: -2 - 2*index}})
}

// cellFor gives the cell through which the VM sees a variable.
func (c *compiler) cellFor(name string) *Instr {
	variable := c.scope.find(name)
	switch {
	case variable.outer == nil:
		return c.cellOf(variable.capture(name))
	case variable.cell != nil:
		return variable.cell
	case !variable.isParameter:
		c.needCell(variable)
	}
	return c.generic(func(_ *value.Thread, args []any) any {
		return engine.NewParameter(name, args[0])
	}, variable.value)
}

// fragment leaves one expression to the VM, without giving up the rest.
func (c *compiler) fragment(e syntax.Expr) operand {
	if len(syntax.WalrusNames(e)) > 0 {
		refuse("it uses := inside an expression that is left to the interpreter")
	}
	syntax.Walk(e, func(inner syntax.Expr) bool {
		// Commands may assign the variables that they name, of which they would get copies.
		if _, ok := inner.(*syntax.Commands); ok {
			refuse("it runs commands")
		}
		return true
	})
	compiled, globals := c.env.Globals.Fragment(e), c.env.Globals
	var cells []operand
	for _, name := range compiled.Free() {
		cells = append(cells, c.cellFor(name))
	}
	return c.generic(func(t *value.Thread, args []any) any {
		cells := make([]*engine.Cell, len(args))
		for i, cell := range args {
			cells[i] = cell.(*engine.Cell)
		}
		return compiled.Run(t, cells, globals)
	}, cells...)
}
