package value

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"syscall"

	"marceau/internal/syntax"
)

// Exception is a Python exception: a value, a Go error, and what a panic carries.
type Exception struct {
	Class *Type
	Args  Tuple
	// Message is str(exception).
	Message string
	// Hint is advice for the user, which is no part of the value.
	Hint string
	// Span is the innermost expression that failed, once the engine has seen it.
	Span syntax.Span
	// Cause is the failure in a pipeline that this stands for, if any.
	Cause error
}

// Python's exception classes.
var (
	BaseException       = NewType("BaseException", nil)
	AnyException        = NewType("Exception", BaseException)
	ArithmeticError     = NewType("ArithmeticError", AnyException)
	OverflowError       = NewType("OverflowError", ArithmeticError)
	ZeroDivisionError   = NewType("ZeroDivisionError", ArithmeticError)
	AssertionError      = NewType("AssertionError", AnyException)
	AttributeError      = NewType("AttributeError", AnyException)
	EOFError            = NewType("EOFError", AnyException)
	ImportError         = NewType("ImportError", AnyException)
	ModuleNotFoundError = NewType("ModuleNotFoundError", ImportError)
	LookupError         = NewType("LookupError", AnyException)
	IndexError          = NewType("IndexError", LookupError)
	KeyError            = NewType("KeyError", LookupError)
	MemoryError         = NewType("MemoryError", AnyException)
	NameError           = NewType("NameError", AnyException)
	UnboundLocalError   = NewType("UnboundLocalError", NameError)
	RuntimeError        = NewType("RuntimeError", AnyException)
	NotImplementedError = NewType("NotImplementedError", RuntimeError)
	RecursionError      = NewType("RecursionError", RuntimeError)
	StopIteration       = NewType("StopIteration", AnyException)
	SyntaxError         = NewType("SyntaxError", AnyException)
	TypeError           = NewType("TypeError", AnyException)
	ValueError          = NewType("ValueError", AnyException)
	UnicodeError        = NewType("UnicodeError", ValueError)
	UnicodeDecodeError  = NewType("UnicodeDecodeError", UnicodeError)
	UnicodeEncodeError  = NewType("UnicodeEncodeError", UnicodeError)
	// SystemError always means a bug in marceau.
	SystemError = NewType("SystemError", AnyException)
)

// New makes an exception of this class. Raise it with panic.
func (typ *Type) New(format string, args ...any) *Exception {
	message := fmt.Sprintf(format, args...)
	return &Exception{Class: typ, Args: Tuple{message}, Message: message}
}

// NewKeyError is KeyError(key).
func NewKeyError(key any) *Exception { return newException(KeyError, []any{key}) }

func newException(class *Type, args []any) *Exception {
	e := &Exception{Class: class, Args: slices.Clone(args)}
	switch {
	case len(args) == 2 && class.Is(OSError):
		e.Message = "[Errno " + Str(args[0]) + "] " + Str(args[1])
		if errno, ok := args[0].(int); ok && class == OSError {
			e.Class = osErrorClass(syscall.Errno(errno))
		}
	case len(args) > 1:
		e.Message = Repr(e.Args)
	case len(args) == 1 && class == KeyError:
		e.Message = Repr(args[0])
	case len(args) == 1:
		e.Message = Str(args[0])
	}
	return e
}

// WithHint sets the hint.
func (e *Exception) WithHint(hint string) *Exception {
	e.Hint = hint
	return e
}

func (e *Exception) Error() string {
	if e.Message == "" {
		return e.Class.Name
	}
	return e.Class.Name + ": " + e.Message
}

func (e *Exception) Unwrap() error { return e.Cause }

// Type implements Object.
func (e *Exception) Type() *Type { return e.Class }

// Str implements Printable.
func (e *Exception) Str() string { return e.Message }

// Repr implements Representable.
func (e *Exception) Repr(p *Printer) { p.Items(e.Class.Name+"(", e.Args, ")") }

func init() {
	BaseException.Define(func(m *Members) {
		m.Property("args", func(_ *Thread, self any) any { return self.(*Exception).Args })
	})
}

// Interrupt is a panic that no Python code may catch and that spoils more than
// a row: a cancellation, an exit, or a side effect during speculation.
type Interrupt struct{ Cause error }

func (i *Interrupt) Error() string { return i.Cause.Error() }
func (i *Interrupt) Unwrap() error { return i.Cause }

// Recovered turns what recover gave into an *Exception or an *Interrupt.
func Recovered(panicked any) error {
	switch panicked := panicked.(type) {
	case *Exception:
		return panicked
	case *Interrupt:
		return panicked
	}
	detail := strings.TrimPrefix(fmt.Sprint(panicked), "runtime error: ")
	return SystemError.New("a bug in marceau: %s", detail)
}

// Try runs f and returns what it raised: an *Exception or an *Interrupt. If f
// uses a Thread, use Thread.Try.
func Try(f func()) (err error) {
	defer func() {
		if panicked := recover(); panicked != nil {
			err = Recovered(panicked)
		}
	}()
	f()
	return nil
}

// Catch is "try: f() except class". Anything else that f raises goes on its way.
func (t *Thread) Catch(class *Type, f func()) *Exception {
	err := t.Try(f)
	if err == nil {
		return nil
	}
	if raised, ok := errors.AsType[*Exception](err); ok && raised.Class.Is(class) {
		return raised
	}
	panic(err)
}
