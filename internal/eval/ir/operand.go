package ir

import (
	"slices"

	"marceau/internal/eval/primitive"
	"marceau/internal/syntax"
	"marceau/internal/value"
)

// operand is the value of an expression while it is being compiled: an *Instr, or something that
// is only built if it has to be. Its instructions have been emitted, so it is free to use again.
type operand interface{ isOperand() }

func (*Instr) isOperand()     {}
func (*aggregate) isOperand() {}
func (*sequence) isOperand()  {}
func (*closure) isOperand()   {}
func (*iterator) isOperand()  {}

// kind is what an aggregate or a sequence stands for.
type kind uint8

const (
	tupleKind kind = iota
	rangeKind      // Its items are its start, stop and step.
	listKind
	recordKind
	dictKind
)

func (k kind) isMutable() bool { return k >= listKind }

func sequenceKind(list bool) kind {
	if list {
		return listKind
	}
	return tupleKind
}

// layout is all of an aggregate but its items.
type layout struct {
	kind  kind
	class *value.TupleClass // Of a named tuple.
	keys  []string          // Of a record or a dict.
}

func (l layout) equal(other layout) bool {
	return l.kind == other.kind && l.class == other.class && slices.Equal(l.keys, other.keys)
}

// aggregate is a container of a known size, each of whose items is an operand of its own.
type aggregate struct {
	layout
	items []operand
	identity
}

// sequence is a tuple or a list of any length, whose items have one type.
type sequence struct {
	kind  kind
	items *Instr
	identity
}

// identity makes a container be built at most once, however many places need it.
type identity struct {
	home  *Block
	built *Instr
	cache *Var // For building it inside a block of its home.
	// shared is set once it has a name, and so may be reached in two ways.
	shared bool
}

// closure is a function written inside the one being compiled.
type closure struct {
	lambda *syntax.Lambda
	scope  *scope
}

// iterator is a loop that has yet to be joined to its body. It only ever goes from the expression
// that makes it to the one that draws on it.
type iterator struct {
	source syntax.Node
	// each compiles the loop, and says whether it ran to its end.
	each func(body loopBody) *Instr
	// generator is set for a generator expression, as opposed to a builtin iterator.
	generator bool
}

// loopBody compiles what is done with each item, and says whether to go on. It is called at most once.
type loopBody func(item operand) *Instr

func (c *compiler) aggregateOf(l layout, items ...operand) *aggregate {
	return &aggregate{layout: l, items: items, identity: identity{home: c.block}}
}

func (c *compiler) tupleOf(items ...operand) *aggregate { return c.aggregateOf(layout{}, items...) }

func (c *compiler) sequenceOf(k kind, items *Instr) *sequence {
	return &sequence{kind: k, items: items, identity: identity{home: c.block}}
}

// made takes a new container. Exact code must build one that can change.
func (c *compiler) made(x operand) operand {
	if k, ok := kindOf(x); ok && c.exact && k.isMutable() {
		return c.box(x)
	}
	return x
}

func kindOf(x operand) (kind, bool) {
	switch x := x.(type) {
	case *aggregate:
		return x.kind, true
	case *sequence:
		return x.kind, true
	}
	return 0, false
}

// asItems gives an aggregate that is a tuple or a list.
func asItems(x operand) (*aggregate, bool) {
	a, ok := x.(*aggregate)
	return a, ok && (a.kind == tupleKind || a.kind == listKind)
}

// is gives an operand that is an instruction of some type.
func is(x operand, typ primitive.Type) (*Instr, bool) {
	in, ok := x.(*Instr)
	return in, ok && in.Type == typ
}

func has(x operand, typ primitive.Type) bool {
	_, ok := is(x, typ)
	return ok
}

// known gives the value of a constant.
func known(x operand) (any, bool) {
	if in, ok := x.(*Instr); ok && in.Op == Const {
		return in.Value, true
	}
	return nil, false
}

func isNone(x operand) bool {
	v, ok := known(x)
	return ok && v == nil
}

// longestOpened bounds the constant tuples whose items become constants.
const longestOpened = 64

// constantOperand is a value that is known when compiling.
func constantOperand(v any) operand {
	opened := &aggregate{identity: identity{built: constant(v), shared: true}}
	switch v := v.(type) {
	case value.Range:
		opened.kind, opened.items = rangeKind, []operand{constant(v.Start), constant(v.Stop), constant(v.Step)}
	case value.Tuple:
		if len(v) > longestOpened {
			return opened.built
		}
		for _, item := range v {
			// Not every level is opened, or a small value with much sharing could be endless.
			opened.items = append(opened.items, constant(item))
		}
	default:
		return opened.built
	}
	return opened
}

// share marks a value that is given a name.
func share(x operand) {
	switch x := x.(type) {
	case *sequence:
		x.shared = true
	case *aggregate:
		if !x.shared {
			x.shared = true
			for _, item := range x.items {
				share(item)
			}
		}
	}
}

// box gives an operand as a Value.
func (c *compiler) box(x operand) *Instr {
	switch x := x.(type) {
	case *aggregate:
		return c.once(&x.identity, func() *Instr { return c.build(x) })
	case *sequence:
		return c.once(&x.identity, func() *Instr {
			return c.apply(primitive.SequenceOf(x.items.Type).Build(x.kind == listKind), x.items)
		})
	case *closure:
		c.escape(x.lambda)
	case *iterator:
		c.escape(x.source)
	}
	in := x.(*Instr)
	switch {
	case in.Type == boxedType:
		return in
	case in.Op == Const:
		return &Instr{Op: Const, Type: boxedType, Value: in.Value}
	case in.boxed != nil && in.boxed.Op != Apply && c.isAvailable(in.boxed):
		return in.boxed
	case in.Type == strType && c.isAvailable(in.boxed):
		return in.boxed
	}
	// For a number this costs less than keeping another copy would.
	in.boxed = c.apply(primitive.Box(in.Type), in)
	return in.boxed
}

func (c *compiler) boxAll(operands []operand) []*Instr {
	boxed := make([]*Instr, len(operands))
	for i, x := range operands {
		boxed[i] = c.box(x)
	}
	return boxed
}

// escape starts again, with a function or an iterator left to the VM.
func (c *compiler) escape(source syntax.Node) {
	if c.escapes[source] {
		refuse("a value in it cannot be built")
	}
	c.escapes[source] = true
	restart()
}

func (c *compiler) once(id *identity, build func() *Instr) *Instr {
	switch {
	case c.isAvailable(id.built):
		return id.built
	case id.cache == nil && c.block == id.home:
		id.built = build()
		return id.built
	case id.cache == nil:
		c.within(id.home, func() { id.cache = c.newVar(&Instr{Op: Const, Value: primitive.Unbound}) })
	}
	id.built = c.emit(&Instr{Op: Once, Var: id.cache, Blocks: []*Block{c.newBlock(build)}})
	return id.built
}

func (c *compiler) build(a *aggregate) *Instr {
	switch {
	case a.kind == rangeKind:
		return c.apply(primitive.Of3(func(_ *primitive.Machine, start, stop, step int) primitive.Value {
			return primitive.ValueOf(value.Range{Start: start, Stop: stop, Step: step})
		}), a.bounds()...)
	case a.kind == recordKind || a.kind == dictKind:
		return c.generic(dictMaker(a.keys, a.kind == recordKind), a.items...)
	case a.class != nil:
		return c.generic(func(_ *value.Thread, items []any) any {
			return a.class.New(slices.Clone(items)...)
		}, a.items...)
	}
	return c.apply(primitive.Display(a.kind == listKind), c.boxAll(a.items)...)
}

func (a *aggregate) bounds() []*Instr {
	return []*Instr{a.items[0].(*Instr), a.items[1].(*Instr), a.items[2].(*Instr)}
}

// dictMaker takes keys that all differ.
func dictMaker(keys []string, record bool) boxedForm {
	boxedKeys, hashes := value.BoxStrings(keys), make([]int, len(keys))
	for i, key := range keys {
		hashes[i] = value.HashString(key)
	}
	return func(_ *value.Thread, values []any) any {
		d := value.DictWithRoom(len(values))
		d.Record = record
		for i, v := range values {
			*d.InsertNew(boxedKeys[i], hashes[i]) = v
		}
		return d
	}
}

// narrow unboxes a Value, behind a guard, if it has always had one type at a place.
func (c *compiler) narrow(place primitive.Place, x operand) operand {
	in, boxed := is(x, boxedType)
	switch {
	case !boxed:
		return x
	case in.Op == Const:
		return constantOperand(in.Value)
	case c.isAvailable(in.unboxed):
		return in.unboxed
	case c.exact || in.observed:
		return in
	}
	defer c.at(place)()
	typ, seen := c.feedback.typeAt(place)
	if !seen {
		in.unboxed = c.apply(primitive.Observe(), in)
		in.unboxed.observed = true
		return in.unboxed
	} else if typ == boxedType {
		return in
	}
	in.unboxed = c.apply(primitive.Unbox(typ), in)
	in.unboxed.boxed = in
	return in.unboxed
}

// itemType is the type that the items of a tuple or a list share, or Boxed. Like is for one without items.
func itemType(x operand, like primitive.Type) primitive.Type {
	if s, ok := x.(*sequence); ok {
		return s.items.Type.Item()
	}
	items := x.(*aggregate).items
	if len(items) == 0 {
		return like
	}
	first, ok := items[0].(*Instr)
	if !ok || first.Type == boolType ||
		slices.ContainsFunc(items, func(x operand) bool { return !has(x, first.Type) }) {
		return boxedType
	}
	return first.Type
}

// isSequence says whether an operand is a plain tuple or a list that is not built.
func isSequence(x operand) bool {
	_, isSlice := x.(*sequence)
	a, isAggregate := asItems(x)
	return isSlice || isAggregate && a.class == nil
}

// slice gives the items of a tuple or a list as a slice of their itemType.
func (c *compiler) slice(x operand, item primitive.Type) *Instr {
	if s, ok := x.(*sequence); ok {
		return s.items
	}
	var args []*Instr
	for _, x := range x.(*aggregate).items {
		if item == boxedType {
			x = c.box(x)
		}
		args = append(args, x.(*Instr))
	}
	return c.apply(primitive.SequenceOf(item.Sequence()).Of(), args...)
}

// alike says whether two tuples, or two lists, have items of one type.
func alike(x, y operand) (item primitive.Type, ok bool) {
	xKind, _ := kindOf(x)
	yKind, _ := kindOf(y)
	if !isSequence(x) || !isSequence(y) || xKind != yKind {
		return 0, false
	}
	item = itemType(x, itemType(y, intType))
	return item, item == itemType(y, item)
}

// key gives an operand for a primitive's Key parameter. The primitive must be emitted next.
func (c *compiler) key(x operand) *Instr { return c.borrow(x, c.mayCopy) }

// soughtKey is key for a primitive that will not keep it.
func (c *compiler) soughtKey(x operand) *Instr {
	return c.borrow(x, func(_ kind, id *identity) bool { return !c.isAvailable(id.built) })
}

func (c *compiler) borrow(x operand, mayCopy func(kind, *identity) bool) *Instr {
	switch x := x.(type) {
	case *Instr:
		if x.Type == strType && x.Op != Const && !c.isAvailable(x.boxed) {
			return c.apply(primitive.BorrowStr(), x)
		}
	case *sequence:
		if x.kind == tupleKind && x.items.Type == primitive.Ints && mayCopy(x.kind, &x.identity) {
			return c.apply(primitive.BorrowInts(), x.items)
		}
	case *aggregate:
		if x.kind != tupleKind || x.class != nil || len(x.items) > primitive.LongestKey ||
			!mayCopy(x.kind, &x.identity) {
			break
		}
		if itemType(x, boxedType) != intType {
			return c.apply(primitive.BorrowTuple(boxedType), c.boxAll(x.items)...)
		}
		parts := make([]*Instr, len(x.items))
		for i, item := range x.items {
			parts[i] = item.(*Instr)
		}
		return c.apply(primitive.BorrowTuple(intType), parts...)
	}
	return c.box(x)
}

// mayCopy says whether nothing could tell a container from a copy of it.
func (c *compiler) mayCopy(k kind, id *identity) bool {
	return !id.shared || k == rangeKind || !k.isMutable() && !c.identities
}
