package file

import (
	"cmp"
	"io"
	"os"
	"runtime"
	"slices"
	"strings"
	"sync/atomic"

	"golang.org/x/sys/unix"

	"marceau/internal/value"
)

// Options is the arguments of open(). The last three are strings or None.
type Options struct {
	Mode                      string
	Encoding, Errors, Newline any
}

// OpenFunction declares open(), with a name for its first parameter.
func OpenFunction(first string) *value.Builtin {
	return OnPath("open("+first+", mode='r', buffering=-1, encoding=None, errors=None, newline=None)",
		"Open a file. Writes are never held back, so it need not be closed.",
		func(t *value.Thread, path string, args []any) any {
			s := newStream(path, Options{value.ToStr(args[0], "the mode"), args[2], args[3], args[4]})
			s.open(t)
			collectAbandoned(s.file)
			return s
		})
}

// abandonedLimit is how many opened files may pile up between garbage collections.
const abandonedLimit = 200

// uncollected counts the files that open() gave and that are not yet known to be garbage.
var uncollected atomic.Int64

// collectAbandoned keeps descriptors from running out. An expression has no
// "with", so most files are closed only when they are collected.
func collectAbandoned(file *os.File) {
	runtime.AddCleanup(file, func(struct{}) { uncollected.Add(-1) }, struct{}{})
	if uncollected.Add(1)%abandonedLimit == 0 {
		runtime.GC()
	}
}

func newStream(name string, options Options) *Stream {
	s := &Stream{name: name, mode: options.Mode, binary: strings.Contains(options.Mode, "b")}
	if s.binary && (options.Encoding != nil || options.Errors != nil || options.Newline != nil) {
		panic(value.ValueError.New("binary mode doesn't take an encoding, errors or newline argument"))
	}
	if options.Encoding != nil || options.Errors != nil {
		s.encoding = value.ToStr(orElse(options.Encoding, "utf-8"), "the encoding")
		s.errors = value.ToStr(orElse(options.Errors, "strict"), "errors")
		s.mark = string(value.Encode("", s.encoding, s.errors))
	}
	s.translate = !s.binary && options.Newline == nil
	if s.binary {
		s.newline = "\n"
	} else if !s.translate {
		s.newline = value.ToStr(options.Newline, "newline")
	}
	if !slices.Contains([]string{"", "\n", "\r", "\r\n"}, s.newline) {
		panic(value.ValueError.New("illegal newline value: %s", value.Repr(s.newline)))
	}
	return s
}

func orElse(v, byDefault any) any {
	if v == nil {
		return byDefault
	}
	return v
}

// flags reads the stream's mode, or raises.
func (s *Stream) flags() int {
	kind := "t"
	if s.binary {
		kind = "b"
	}
	letter := strings.Replace(strings.Replace(s.mode, kind, "", 1), "+", "", 1)
	flags, ok := map[string]int{
		"r": 0, "w": os.O_CREATE | os.O_TRUNC, "a": os.O_CREATE | os.O_APPEND, "x": os.O_CREATE | os.O_EXCL,
	}[letter]
	switch {
	case !ok:
		panic(value.ValueError.New("invalid mode: %s", value.Repr(s.mode)))
	case strings.Contains(s.mode, "+"):
		return flags | os.O_RDWR
	case letter != "r":
		return flags | os.O_WRONLY
	}
	return flags
}

func (s *Stream) open(t *value.Thread) {
	flags, path := s.flags(), t.Path(s.name)
	kind := unix.S_IFREG
	if status, err := stat(t, s.name, true); err == nil {
		kind = int(status.Mode) & unix.S_IFMT
	}
	open := func() outcome[*os.File] {
		file, err := os.OpenFile(path, flags, 0o666)
		return outcome[*os.File]{file, err}
	}
	var opened outcome[*os.File]
	s.blocks = kind != unix.S_IFREG
	switch {
	case kind == unix.S_IFDIR:
		opened.err = unix.EISDIR
	case s.blocks:
		opened = await(t, begin(open))
	default:
		opened = open()
	}
	Check(s.name, opened.err)
	s.file = opened.result
	if flags&os.O_WRONLY == 0 {
		s.source = s.file
		if t.OnRead != nil {
			t.OnRead(path)
		}
	}
	if flags&(os.O_WRONLY|os.O_RDWR) != 0 {
		s.sink = s.file
	}
	if flags&os.O_APPEND != 0 {
		end, _ := s.file.Seek(0, io.SeekEnd)
		s.marked = end > 0
	}
}

func readAll(t *value.Thread, path any, options Options) any {
	s := newStream(value.ToPath(path), options)
	s.open(t)
	defer s.file.Close()
	return s.wrap(s.read(t, -1))
}

func writeAll(t *value.Thread, path string, data any, options Options) any {
	s := newStream(path, options)
	// Data that cannot be written must raise before the file is emptied.
	encoded := s.encode(data)
	s.open(t)
	_, err := io.WriteString(s.file, encoded)
	Check(path, cmp.Or(err, s.file.Close()))
	return value.Len(data)
}

// outcome is what a call that may block gave.
type outcome[T any] struct {
	result T
	err    error
}

// begin starts a call that may block for ever, such as a read from a pipe.
func begin[T any](call func() outcome[T]) <-chan outcome[T] {
	done := make(chan outcome[T], 1)
	go func() { done <- call() }()
	return done
}

// await waits for a call that was begun, or raises when the thread is interrupted.
func await[T any](t *value.Thread, done <-chan outcome[T]) (got outcome[T]) {
	arrived := false
	t.Wait(func() {
		select {
		case got = <-done:
			arrived = true
		case <-t.Context().Done():
		}
	})
	if !arrived {
		panic(t.Interrupted())
	}
	return got
}
