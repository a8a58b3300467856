package ir

import (
	"maps"
	"math"
	"math/big"
	"math/bits"

	"marceau/internal/eval/engine"
	"marceau/internal/eval/primitive"
	"marceau/internal/value"
)

// Feedback is what runs of earlier versions have shown. Each piece of it makes the next version
// more definite or more general at one place, so versions end. The zero Feedback has none.
type Feedback struct {
	// types has a bit for each type seen.
	types map[primitive.Place]uint8
	// general holds the places whose specialised form has not been enough, as after an overflow.
	general map[primitive.Place]bool
	// varying has the variables from outside that have had several values, and the type that holds them all.
	varying map[primitive.Place]primitive.Type
}

// Add takes in observations, and says whether any was news.
func (f *Feedback) Add(observations []primitive.Observation) (news bool) {
	if f.types == nil {
		f.types, f.general = map[primitive.Place]uint8{}, map[primitive.Place]bool{}
	}
	for _, o := range observations {
		if o.General {
			news = news || !f.general[o.Place]
			f.general[o.Place] = true
		} else {
			news = news || !f.hasSeen(o.Place, o.Type)
			f.types[o.Place] |= 1 << o.Type
		}
	}
	return news
}

func (f *Feedback) hasSeen(place primitive.Place, typ primitive.Type) bool {
	return f.types[place]&(1<<typ) != 0
}

// typeAt gives the one type that has been seen at a place, or Boxed if there have been several.
func (f *Feedback) typeAt(place primitive.Place) (typ primitive.Type, seen bool) {
	types := f.types[place]
	if bits.OnesCount8(types) != 1 {
		return primitive.Boxed, types != 0
	}
	return primitive.Type(bits.TrailingZeros8(types)), true
}

// Vary notes that a variable no longer fits a version, so that the next takes it as a parameter.
func (f *Feedback) Vary(c *Capture, env Environment) {
	if f.varying == nil {
		f.varying = map[primitive.Place]primitive.Type{}
	}
	now, _ := c.Fetch(env)
	typ := primitive.TypeOf(now)
	if typ != primitive.TypeOf(c.value) || c.Param != nil {
		typ = primitive.Boxed
	}
	f.varying[c.place] = typ
}

// Fixed gives the same feedback, but with every variable taken as a constant again.
func (f *Feedback) Fixed() Feedback {
	return Feedback{types: maps.Clone(f.types), general: maps.Clone(f.general)}
}

// Environment is what one closure of a function has that another of the same text may not.
type Environment struct {
	Cells    []*engine.Cell
	Defaults []any // One for each parameter.
	Globals  *engine.Globals
}

// EnvironmentOf gives a function's environment.
func EnvironmentOf(f *engine.Function) Environment {
	return Environment{f.Cells(), f.Signature().Defaults, f.Globals()}
}

// Capture is a program's use of a variable from outside, or of a default. It is a constant
// behind a guard, unless Param takes it.
type Capture struct {
	// Param, if set, takes the value or, if ByCell is set, the *engine.Cell.
	Param  *Instr
	ByCell bool

	// cell is set for a variable of an inlined function. Otherwise index is into the Environment.
	cell      *engine.Cell
	index     int
	isDefault bool
	value     any // When the program was compiled.
	place     primitive.Place
}

// Cell gives the variable, or nil for a default.
func (c *Capture) Cell(env Environment) *engine.Cell {
	if c.cell != nil || c.isDefault {
		return c.cell
	}
	return env.Cells[c.index]
}

// Fetch gives the present value.
func (c *Capture) Fetch(env Environment) (v any, bound bool) {
	if c.isDefault {
		return env.Defaults[c.index], true
	}
	return c.Cell(env).Value()
}

// Fits is the guard that the program is right for the present value.
func (c *Capture) Fits(env Environment) bool {
	v, bound := c.Fetch(env)
	switch {
	case c.ByCell:
		return true
	case !bound:
		return false
	case c.Param == nil:
		return sameConstant(c.value, v)
	}
	return c.Param.Type == primitive.Boxed || c.Param.Type == primitive.TypeOf(v)
}

func sameConstant(x, y any) bool {
	switch x := x.(type) {
	case float64:
		y, ok := y.(float64)
		return ok && math.Float64bits(x) == math.Float64bits(y)
	case *big.Int:
		return x == y
	}
	return value.Identical(x, y)
}
