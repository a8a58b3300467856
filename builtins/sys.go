package builtins

import (
	"fmt"
	"math"
	"math/bits"
	"os"
	"runtime"
	"unicode"

	"marceau/internal/types/file"
	"marceau/internal/value"
)

func init() { register("sys", newSys) }

func newSys() *value.Module {
	encoding := func(*value.Thread, []any) any { return "utf-8" }
	m := value.NewModule("sys",
		value.IO("exit(status=None, /)", "End the script with a status, or with a message and status 1.", sysExit),
		value.Pure("getdefaultencoding()", "The encoding of strings.", encoding),
		value.Pure("getfilesystemencoding()", "The encoding of file names.", encoding),
		value.IO("getrecursionlimit()", "How deep calls may go.", func(t *value.Thread, _ []any) any {
			return t.DepthLimit()
		}),
		value.Mutating("setrecursionlimit(limit, /)", "Set how deep calls may go, up to 50,000.", setRecursionLimit),
		value.Pure("intern(string, /)", "The same string.", func(_ *value.Thread, args []any) any {
			return value.ToStr(args[0], "intern() argument")
		}),
	)
	m.Set("float_repr_style", "short")
	m.Set("hash_info", value.NewTupleClass("sys.hash_info", []string{"width", "modulus", "inf", "nan"}).
		New(bits.UintSize, value.HashModulus, value.Hash(math.Inf(1)), 0))
	m.Set("byteorder", "little")
	m.Set("maxsize", math.MaxInt)
	m.Set("maxunicode", int(unicode.MaxRune))
	m.Set("platform", runtime.GOOS)
	// The release of Python whose behaviour expressions follow.
	m.Set("version_info",
		value.NewTupleClass("sys.version_info", []string{"major", "minor", "micro", "releaselevel", "serial"}).
			New(3, 11, 0, "final", 0))
	m.Set("float_info", value.NewTupleClass("sys.float_info", []string{
		"max", "max_exp", "max_10_exp", "min", "min_exp", "min_10_exp", "dig", "mant_dig", "epsilon", "radix", "rounds",
	}).New(math.MaxFloat64, 1024, 308, 0x1p-1022, -1021, -307, 15, 53, 0x1p-52, 2, 1))
	m.Attach = func(host value.Host) {
		argv, _ := host.Variable("ARGV")
		executable, _ := os.Executable()
		m.Set("argv", argv)
		m.Set("executable", executable)
		m.Set("stdin", file.Standard("<stdin>", host.Stdin(), nil))
		m.Set("stdout", file.Standard("<stdout>", nil, host.Stdout()))
		m.Set("stderr", file.Standard("<stderr>", nil, host.Stderr()))
	}
	return m
}

func setRecursionLimit(t *value.Thread, args []any) any {
	limit := value.ToInt(args[0])
	if limit < 1 {
		panic(value.ValueError.New("recursion limit must be greater or equal than 1"))
	}
	// The next command needs a few levels to set it again.
	if least := t.Depth() + 10; limit < least {
		panic(value.RecursionError.New("cannot set the recursion limit to %d here: the least is %d", limit, least))
	}
	t.SetDepthLimit(limit)
	return nil
}

func sysExit(t *value.Thread, args []any) any {
	status, isNumber := value.AsInt(args[0])
	if !isNumber && args[0] != nil {
		_, _ = fmt.Fprintln(t.Host.Stderr(), value.Str(args[0]))
		status = 1
	}
	value.RaiseExit(status & 0xff)
	return nil
}
