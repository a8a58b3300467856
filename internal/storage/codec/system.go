package codec

import (
	"golang.org/x/sys/unix"

	"marceau/internal/types/file"
)

func init() {
	Register(Kind[file.Path]{Name: "Path", Split: func(path file.Path) []any { return []any{string(path)} },
		Join: joinPath})
	Register(Kind[*file.File]{Name: "File",
		Split: func(f *file.File) []any { return appendStat([]any{string(f.Path), f.Display}, f.KnownMetadata()) },
		Join: func(p *Parts) *file.File {
			f := &file.File{Path: joinPath(p), Display: Part[string](p)}
			if len(p.items) > 0 {
				f.SetMetadata(joinStat(p))
			}
			return f
		}})
	Register(Kind[*file.Status]{Name: "stat_result",
		Split: func(s *file.Status) []any { return appendStat(nil, s.Raw) },
		Join:  func(p *Parts) *file.Status { return file.StatResult(joinStat(p)) }})
}

func joinPath(p *Parts) file.Path { return file.NewPath(Part[string](p)) }

func appendStat(parts []any, s *unix.Stat_t) []any {
	if s == nil {
		return parts
	}
	for _, field := range statFields(s) {
		parts = append(parts, field.get())
	}
	return parts
}

func joinStat(p *Parts) *unix.Stat_t {
	s := new(unix.Stat_t)
	for _, field := range statFields(s) {
		field.set(Part[int](p))
	}
	return s
}

// statFields lists the fields that every system has, whatever their sizes there.
func statFields(s *unix.Stat_t) [16]statField {
	return [...]statField{
		field(&s.Mode), field(&s.Ino), field(&s.Dev), field(&s.Nlink), field(&s.Uid), field(&s.Gid), field(&s.Size),
		field(&s.Atim.Sec), field(&s.Atim.Nsec), field(&s.Mtim.Sec), field(&s.Mtim.Nsec), field(&s.Ctim.Sec),
		field(&s.Ctim.Nsec),
		field(&s.Blocks), field(&s.Blksize), field(&s.Rdev),
	}
}

type statField interface {
	get() int
	set(n int)
}

type integer interface {
	int32 | int64 | uint16 | uint32 | uint64
}

type integerField[T integer] struct{ place *T }

func field[T integer](place *T) statField { return integerField[T]{place} }

func (f integerField[T]) get() int  { return int(*f.place) }
func (f integerField[T]) set(n int) { *f.place = T(n) }
