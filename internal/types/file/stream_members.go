package file

import (
	"cmp"
	"io"

	"golang.org/x/term"

	"marceau/internal/stream"
	"marceau/internal/value"
)

var (
	streamType     = value.NewType("io.IOBase", nil)
	textStreamType = value.NewType("io.TextIOWrapper", streamType)
	byteStreamType = value.NewType("io.BufferedIOBase", streamType)
)

// Type implements value.Object.
func (s *Stream) Type() *value.Type {
	if s.binary {
		return byteStreamType
	}
	return textStreamType
}

// Repr implements value.Representable.
func (s *Stream) Repr(p *value.Printer) {
	p.Text("<" + s.Type().QualifiedName() + " name=" + value.Repr(s.name) + " mode=" + value.Repr(s.mode) + ">")
}

// Iter implements value.Iterable: the items are lines.
func (s *Stream) Iter(t *value.Thread) *value.Iterator {
	return value.NewIterator(t, streamLinesType, func(t *value.Thread) (any, bool) {
		t.Affect(value.IOEffect)
		line := s.readLine(t, -1)
		return s.wrap(line), line != ""
	})
}

var streamLinesType = value.NewType("line_iterator", nil)

// Openable implements stream.Openable.
func (s *Stream) Openable() {}

func init() {
	streamType.Define(func(m *value.Members) {
		defineStreamState(m)
		defineStreamData(m)
	})
}

func onStream(header, help string, body func(t *value.Thread, s *Stream, args []any) any) *value.Builtin {
	return value.IO(header, help, func(t *value.Thread, args []any) any { return body(t, args[0].(*Stream), args[1:]) })
}

func defineStreamState(m *value.Members) {
	m.Property("name", func(_ *value.Thread, self any) any { return self.(*Stream).name })
	m.Property("mode", func(_ *value.Thread, self any) any { return self.(*Stream).mode })
	m.Property("encoding", func(_ *value.Thread, self any) any { return cmp.Or(self.(*Stream).encoding, "utf-8") })
	m.Property("closed", func(t *value.Thread, self any) any {
		t.Affect(value.IOEffect)
		return self.(*Stream).closed
	})
	test := func(name, help string, holds func(s *Stream) bool) *value.Builtin {
		return onStream(name+"(self)", help, func(_ *value.Thread, s *Stream, _ []any) any { return holds(s) })
	}
	m.Methods(
		test("readable", "Whether it can be read.", func(s *Stream) bool { return s.source != nil }),
		test("writable", "Whether it can be written.", func(s *Stream) bool { return s.sink != nil }),
		test("seekable", "Whether seek and tell work.", func(s *Stream) bool { return !s.blocks }),
		test("isatty", "Whether it is a terminal.", func(s *Stream) bool {
			return IsTerminal(s.source) || IsTerminal(s.sink)
		}),
		onStream("seek(self, offset, whence=0, /)", "Go to a position in bytes.",
			func(_ *value.Thread, s *Stream, args []any) any {
				return s.seek(value.ToInt(args[0]), value.ToInt(args[1]))
			}),
		onStream("tell(self)", "The position in bytes.", func(_ *value.Thread, s *Stream, _ []any) any {
			return s.seek(0, io.SeekCurrent)
		}),
		onStream("flush(self)", "Write out what is held back.", func(_ *value.Thread, s *Stream, _ []any) any {
			if buffered, ok := s.sink.(interface{ Drain() }); ok {
				buffered.Drain()
			}
			return nil
		}),
		onStream("close(self)", "Close it.", func(_ *value.Thread, s *Stream, _ []any) any {
			if s.file != nil && !s.closed {
				s.closed = true
				Check(s.name, s.file.Close())
			}
			return nil
		}),
	)
}

func defineStreamData(m *value.Members) {
	m.Methods(
		onStream("read(self, size=-1, /)", "So much of it, or all the rest.",
			func(t *value.Thread, s *Stream, args []any) any {
				return s.wrap(s.read(t, value.ToInt(orElse(args[0], -1))))
			}),
		onStream("readline(self, size=-1, /)", "The next line with its ending, or nothing at the end.",
			func(t *value.Thread, s *Stream, args []any) any {
				return s.wrap(s.readLine(t, value.ToInt(orElse(args[0], -1))))
			}),
		onStream("readlines(self)", "A list of the remaining lines, with their endings.",
			func(t *value.Thread, s *Stream, _ []any) any { return &value.List{Items: value.Collect(t, s)} }),
		onStream("write(self, data, /)", "Write, and give the length.",
			func(_ *value.Thread, s *Stream, args []any) any {
				s.write(args[0])
				return value.Len(args[0])
			}),
		onStream("writelines(self, lines, /)", "Write each item, adding nothing.",
			func(t *value.Thread, s *Stream, args []any) any {
				for line := range value.Each(t, args[0]) {
					s.write(line)
				}
				return nil
			}),
	)
}

// IsTerminal says whether a reader or a writer is a terminal, or wraps one.
func IsTerminal(end any) bool {
	file := stream.FileBehind(end)
	return file != nil && term.IsTerminal(int(file.Fd()))
}
