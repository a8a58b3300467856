package file

import (
	"sync/atomic"

	"golang.org/x/sys/unix"

	"marceau/internal/base/textual"
	"marceau/internal/value"
)

// Type is the type of a File.
var Type = value.NewType("File", nil)

// File is a path with a way to show it, and metadata that is read at most once.
type File struct {
	Path
	// Display is what the user sees: for a listed file, the end of its path.
	Display string
	// Early, if set, spares a system call when the metadata is first wanted.
	Early *Early

	metadata atomic.Pointer[unix.Stat_t]
}

// Early is metadata that was read before it was wanted. It holds for one InterpreterLock.Epoch.
type Early struct {
	Metadata unix.Stat_t
	Epoch    uint64
}

// New makes a File that is displayed as its path.
func New(path string) *File {
	tidy := NewPath(path)
	return &File{Path: tidy, Display: string(tidy)}
}

// Metadata describes the file, or a link itself. It raises if that is missing.
func (f *File) Metadata(t *value.Thread) *unix.Stat_t {
	if known := f.metadata.Load(); known != nil {
		return known
	}
	// As the first answer stays, reading it is no effect, unless it depends on the current folder.
	if !f.IsAbsolute() {
		t.Affect(value.IOEffect)
	}
	if f.Early != nil && f.Early.Epoch == t.InterpreterLock().Epoch() {
		f.SetMetadata(&f.Early.Metadata)
	} else {
		f.SetMetadata(Stat(t, string(f.Path), false))
	}
	return f.metadata.Load()
}

// HasMetadata says whether Metadata has been called with success.
func (f *File) HasMetadata() bool { return f.metadata.Load() != nil }

// KnownMetadata gives the metadata if it has been read, or nil.
func (f *File) KnownMetadata() *unix.Stat_t { return f.metadata.Load() }

// SetMetadata gives a File its metadata, unless it has some.
func (f *File) SetMetadata(known *unix.Stat_t) { f.metadata.CompareAndSwap(nil, known) }

// Settle reads the metadata now, if the path is absolute and the file is there.
func (f *File) Settle() {
	if status := new(unix.Stat_t); !f.HasMetadata() && f.IsAbsolute() && unix.Lstat(string(f.Path), status) == nil {
		f.SetMetadata(status)
	}
}

// Type implements value.Object.
func (f *File) Type() *value.Type { return Type }

// Str implements value.Printable.
func (f *File) Str() string { return textual.ShellQuote(f.Display) }

// Repr implements value.Representable.
func (f *File) Repr(p *value.Printer) { p.Text(f.Str()) }

// Format implements value.Formattable.
func (f *File) Format(spec string) string { return value.Format(f.Str(), spec) }

func init() {
	Type.Define(func(m *value.Members) {
		m.Constructor(value.Pure("File(path)", "A file, by a path that is kept as it is given.",
			func(_ *value.Thread, args []any) any { return New(value.ToPath(args[0])) }))
		defineParts(m)
		defineDisk(m)
		defineMetadata(m)
		m.Property("path", func(_ *value.Thread, self any) any { return ToPath(self) })
		m.Methods(
			value.IO("read(self)", "The file's text.", func(t *value.Thread, args []any) any {
				return readAll(t, args[0], Options{Mode: "r"})
			}),
			value.IO("readlines(self)", "A list of the file's lines, without their endings.", readLines),
			value.IO("unlink(self, missing_ok=True)", "Remove the file if it is there, and give its path.",
				func(t *value.Thread, args []any) any {
					unlink(t, args)
					return ToPath(args[0])
				}),
		)
	})
}

func defineMetadata(m *value.Members) {
	for name, field := range map[string]func(*unix.Stat_t) int{
		"mode":   func(s *unix.Stat_t) int { return int(s.Mode) },
		"inode":  func(s *unix.Stat_t) int { return int(s.Ino) },
		"device": func(s *unix.Stat_t) int { return int(s.Dev) },
		"links":  func(s *unix.Stat_t) int { return int(s.Nlink) },
		"uid":    func(s *unix.Stat_t) int { return int(s.Uid) },
		"gid":    func(s *unix.Stat_t) int { return int(s.Gid) },
		"size":   func(s *unix.Stat_t) int { return int(s.Size) },
		"atime":  func(s *unix.Stat_t) int { return int(s.Atim.Sec) },
		"mtime":  func(s *unix.Stat_t) int { return int(s.Mtim.Sec) },
		"ctime":  func(s *unix.Stat_t) int { return int(s.Ctim.Sec) },
	} {
		m.Property(name, func(t *value.Thread, self any) any { return field(self.(*File).Metadata(t)) })
	}
}

func readLines(t *value.Thread, args []any) any {
	// Unlike str.splitlines, this leaves form feeds and the like inside their lines.
	lines := value.Split(nil, readAll(t, args[0], Options{Mode: "r"}).(string), "\n", -1)
	if last := len(lines) - 1; lines[last] == "" {
		lines = lines[:last]
	}
	return value.ListOf(lines)
}
