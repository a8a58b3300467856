// Package system holds the modules os, os.path and shutil. The current folder
// and the environment that they see are the session's, not the process's.
package system

import (
	"crypto/rand"
	"os"
	"runtime"
	"syscall"

	"golang.org/x/sys/unix"

	"marceau/internal/types/file"
	"marceau/internal/value"
)

// NewOS makes the module os.
func NewOS() *value.Module {
	m := value.NewModule("os")
	addProcess(m)
	addEnviron(m)
	addReading(m)
	addChanging(m)
	addListing(m)
	addSeparators(m)
	m.Set("name", "posix")
	m.Set("linesep", "\n")
	for name, bit := range map[string]int{"F_OK": unix.F_OK, "R_OK": unix.R_OK, "W_OK": unix.W_OK, "X_OK": unix.X_OK} {
		m.Set(name, bit)
	}
	m.Attach = func(host value.Host) {
		m.Set("path", host.Import("os.path"))
		m.Set("environ", &environ{host.Environ()})
	}
	return m
}

func addSeparators(m *value.Module) {
	for name, text := range map[string]string{
		"sep": "/", "pathsep": ":", "extsep": ".", "curdir": ".", "pardir": "..", "devnull": os.DevNull,
	} {
		m.Set(name, text)
	}
}

func addProcess(m *value.Module) {
	number := func(name, help string, get func() int) *value.Builtin {
		return value.IO(name+"()", help, func(*value.Thread, []any) any { return get() })
	}
	m.Functions(
		number("getpid", "The shell's process id.", os.Getpid),
		number("getppid", "The id of the shell's parent.", os.Getppid),
		number("getuid", "The real user id.", os.Getuid),
		number("geteuid", "The effective user id.", os.Geteuid),
		number("getgid", "The real group id.", os.Getgid),
		number("getegid", "The effective group id.", os.Getegid),
		number("cpu_count", "How many processors the shell may use.", runtime.NumCPU),
		value.IO("uname()", "The names of the system and the machine.", uname),
		value.IO("urandom(size, /)", "Random bytes that are fit for secrets.", urandom),
		value.IO("kill(pid, signal, /)", "Send a signal to a process.", func(_ *value.Thread, args []any) any {
			pid := value.ToInt(args[0])
			if pid != int(int32(pid)) {
				panic(value.OverflowError.New("%d is too large for a pid", pid))
			}
			if err := syscall.Kill(pid, syscall.Signal(value.ToInt(args[1]))); err != nil {
				panic(value.NewOSError(err))
			}
			return nil
		}),
		value.IO("getcwd()", "The current folder.", func(t *value.Thread, _ []any) any { return t.Host.Dir() }),
		value.Mutating("chdir(path)", "Change the current folder, as cd does.", func(t *value.Thread, args []any) any {
			path := value.ToPath(args[0])
			file.Stat(t, path, true)
			file.Check(path, t.Host.Chdir(path))
			return nil
		}),
	)
}

var unameClass = value.NewTupleClass("posix.uname_result",
	[]string{"sysname", "nodename", "release", "version", "machine"})

func uname(*value.Thread, []any) any {
	var u unix.Utsname
	if err := unix.Uname(&u); err != nil {
		panic(value.NewOSError(err))
	}
	text := unix.ByteSliceToString
	return unameClass.New(text(u.Sysname[:]), text(u.Nodename[:]), text(u.Release[:]), text(u.Version[:]),
		text(u.Machine[:]))
}

func urandom(_ *value.Thread, args []any) any {
	size := value.ToInt(args[0])
	if size < 0 {
		panic(value.ValueError.New("negative argument not allowed"))
	}
	value.CheckSize(size, 1)
	data := make([]byte, size)
	_, _ = rand.Read(data) // It never fails.
	return value.Bytes(data)
}
