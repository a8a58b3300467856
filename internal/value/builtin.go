package value

import (
	"strings"
	"sync"
)

// Keyword is a name=value argument.
type Keyword struct {
	Name  string
	Value any
}

// Call calls f with positional arguments, which f only borrows.
func Call(t *Thread, f any, args ...any) any {
	// Copying keeps the caller's slice off the heap.
	loan := t.Borrow(len(args))
	copy(loan, args)
	result := ToCallable(f).Call(t, loan, nil)
	t.Return(loan)
	return result
}

// ToCallable raises unless f can be called.
func ToCallable(f any) Callable {
	callable, ok := f.(Callable)
	if !ok {
		panic(TypeError.New("'%s' object is not callable", TypeName(f)))
	}
	return callable
}

// Memo is a function that remembers its results, as lru_cache makes. Compiled code may do what its Call
// does: have an IOEffect, recall, and failing that call the wrapped function, one level deeper, and remember.
type Memo interface {
	Callable
	Wrapped() Callable
	// Recall and Remember take positional arguments, and only borrow them.
	Recall(args []any) (result any, ok bool)
	Remember(args []any, result any)
	// RecallInts and RememberInts are the same for arguments that are all ints.
	RecallInts(args []int) (result any, ok bool)
	RememberInts(args []int, result any)
}

// Body is the Go code of a Builtin. It gets exactly one argument for each
// parameter, in order: *args as a Tuple and **kwargs as a *Dict, both its own.
// The slice itself is borrowed and must not be kept or changed.
type Body func(t *Thread, args []any) any

// Builtin is a function written in Go.
type Builtin struct {
	// Header is the name and parameters as Python writes them, such as
	// "sorted(iterable, /, *, key=None, reverse=False)". A default is None, a
	// bool, a number, a simple string or bytes, (), or ? for Absent.
	Header string
	Help   string
	Effect Effect
	Body   Body
	// Intrinsic, if set, is how compiled code does the same as Body, faster.
	Intrinsic Intrinsic

	module    string
	owner     *Type
	wantsSelf bool
	once      sync.Once
	signature *Signature
}

// Intrinsic is a builtin's fast form: a primitive.Forms, or an expansion from package ir.
type Intrinsic interface{ IsIntrinsic() }

// With gives the builtin its fast form.
func (b *Builtin) With(intrinsic Intrinsic) *Builtin {
	b.Intrinsic = intrinsic
	return b
}

// Pure declares a function with NoEffect. It may run twice, and on several
// goroutines at once. It may call its arguments and draw on iterators, which
// answer for their own effects.
func Pure(header, help string, body Body) *Builtin {
	return &Builtin{Header: header, Help: help, Body: body}
}

// IO declares a function with IOEffect.
func IO(header, help string, body Body) *Builtin {
	return &Builtin{Header: header, Help: help, Effect: IOEffect, Body: body}
}

// Mutating declares a function with ValueEffect.
func Mutating(header, help string, body Body) *Builtin {
	return &Builtin{Header: header, Help: help, Effect: ValueEffect, Body: body}
}

// Name is the function's own name.
func (b *Builtin) Name() string {
	name, _, _ := strings.Cut(b.Header, "(")
	return name
}

// QualifiedName is, for example, "len", "math.sqrt" or "str.split".
func (b *Builtin) QualifiedName() string {
	if b.owner != nil {
		return qualify(b.owner.QualifiedName(), b.Name())
	}
	return qualify(b.module, b.Name())
}

// IsMethod says whether its first argument must be an instance of a type.
func (b *Builtin) IsMethod() bool { return b.wantsSelf }

// Signature is the parsed Header.
func (b *Builtin) Signature() *Signature {
	b.once.Do(b.parseHeader)
	return b.signature
}

// Type implements Object.
func (b *Builtin) Type() *Type { return BuiltinType }

// Repr implements Representable.
func (b *Builtin) Repr(p *Printer) {
	if b.wantsSelf {
		p.Text("<method '" + b.Name() + "' of '" + b.owner.QualifiedName() + "' objects>")
	} else {
		p.Text("<built-in function " + b.Name() + ">")
	}
}

// Call implements Callable.
func (b *Builtin) Call(t *Thread, args []any, keywords []Keyword) any {
	if b.wantsSelf && len(args) > 0 && !TypeOf(args[0]).Is(b.owner) {
		panic(TypeError.New("descriptor '%s' for '%s' objects doesn't apply to a '%s' object",
			b.Name(), b.owner.Name, TypeName(args[0])))
	}
	if b.Effect != NoEffect {
		t.Affect(b.Effect)
	}
	signature := b.Signature()
	if signature.Fits(len(args)) && len(keywords) == 0 {
		return b.Body(t, args)
	}
	bound := t.Borrow(len(signature.Names))
	signature.Bind(bound, args, keywords)
	result := b.Body(t, bound)
	t.Return(bound)
	return result
}

func init() {
	BuiltinType.Define(func(m *Members) {
		m.Property("__name__", func(_ *Thread, self any) any {
			if bound, ok := self.(*BoundMethod); ok {
				return bound.Method.Name()
			}
			return self.(*Builtin).Name()
		})
	})
}
