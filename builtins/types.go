package builtins

import "marceau/internal/value"

func init() { predefine(addTypes) }

func addTypes(m *value.Module) {
	m.Types(
		value.IntType, value.FloatType, value.StrType, value.BytesType, value.BoolType, value.ListType,
		value.TupleType, value.DictType, value.SetType, value.FrozenSetType, value.RangeType,
		value.SliceType, value.TypeType, value.ObjectType,
	)
	m.Types(
		value.BaseException, value.AnyException, value.ArithmeticError, value.OverflowError,
		value.ZeroDivisionError, value.AssertionError, value.AttributeError, value.EOFError,
		value.ImportError, value.ModuleNotFoundError, value.LookupError, value.IndexError, value.KeyError,
		value.MemoryError, value.NameError, value.UnboundLocalError, value.RuntimeError,
		value.NotImplementedError, value.RecursionError, value.StopIteration, value.SyntaxError,
		value.TypeError, value.ValueError, value.UnicodeError, value.UnicodeDecodeError,
		value.UnicodeEncodeError, value.SystemError, value.OSError, value.BrokenPipeError,
		value.FileExistsError, value.FileNotFoundError, value.IsADirectoryError,
		value.NotADirectoryError, value.PermissionError, value.ProcessLookupError,
	)
	m.Set("IOError", value.OSError)
	m.Set("EnvironmentError", value.OSError)
	m.Set("__debug__", true)
	m.Set("Ellipsis", value.Ellipsis)
	m.Set("NotImplemented", value.NotImplemented)
	m.Types(unraisedExceptions...)
	m.Types(unsupportedTypes...)
	m.Functions(
		unsupported("exec", "there are no statements; eval takes an expression"),
		unsupported("compile", "eval takes an expression as text"),
		unsupported("locals", "name the values that you need"),
		unsupported("breakpoint", "the trace operator shows rows as they pass"),
		unsupported("aiter", noAsync), unsupported("anext", noAsync),
	)
}

// unraisedExceptions can be named and made, though the library never raises them.
var unraisedExceptions = func() []*value.Type {
	var classes []*value.Type
	add := func(base *value.Type, names ...string) *value.Type {
		for _, name := range names {
			classes = append(classes, value.NewType(name, base))
		}
		return classes[len(classes)-1]
	}
	add(value.BaseException, "GeneratorExit", "KeyboardInterrupt", "SystemExit")
	add(value.AnyException, "BufferError", "ReferenceError", "StopAsyncIteration")
	add(value.ArithmeticError, "FloatingPointError")
	add(value.UnicodeError, "UnicodeTranslateError")
	add(value.OSError, "BlockingIOError", "ChildProcessError", "InterruptedError", "TimeoutError")
	add(add(value.OSError, "ConnectionError"), "ConnectionAbortedError", "ConnectionRefusedError",
		"ConnectionResetError")
	add(add(value.SyntaxError, "IndentationError"), "TabError")
	add(add(value.AnyException, "Warning"), "BytesWarning", "DeprecationWarning", "EncodingWarning", "FutureWarning",
		"ImportWarning", "PendingDeprecationWarning", "ResourceWarning", "RuntimeWarning", "SyntaxWarning",
		"UnicodeWarning", "UserWarning")
	return classes
}()

const (
	noClasses = "there are no classes; use o() or collections.namedtuple"
	noAsync   = "there is no asynchronous iteration"
)

// unsupportedTypes have no instances. They are types so that isinstance takes them.
var unsupportedTypes = []*value.Type{
	unsupportedType("complex", "there are no complex numbers"),
	unsupportedType("memoryview", "use bytes"),
	unsupportedType("super", noClasses),
	unsupportedType("property", noClasses),
	unsupportedType("classmethod", noClasses),
	unsupportedType("staticmethod", noClasses),
}

// unsupported declares a function of Python's that only says it is missing.
func unsupported(name, advice string) *value.Builtin {
	return value.Pure(name+"(*args, **kwargs)", "Not supported: "+advice+".", func(*value.Thread, []any) any {
		panic(value.NotImplementedError.New("%s() is not supported", name).WithHint(advice))
	})
}

func unsupportedType(name, advice string) *value.Type {
	typ := value.NewType(name, nil)
	typ.Define(func(m *value.Members) { m.Constructor(unsupported(name, advice)) })
	return typ
}
