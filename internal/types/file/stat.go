package file

import (
	"errors"
	"maps"
	"slices"

	"golang.org/x/sys/unix"

	"marceau/internal/value"
)

func stat(t *value.Thread, path string, follow bool) (*unix.Stat_t, error) {
	call, status := unix.Lstat, new(unix.Stat_t)
	if follow {
		call = unix.Stat
	}
	return status, Retry(func() error { return call(t.Path(path), status) })
}

// Retry repeats a system call that a signal cut short, as happens on network file systems.
func Retry(call func() error) error {
	for {
		if err := call(); !errors.Is(err, unix.EINTR) {
			return err
		}
	}
}

// Stat reads the metadata of a file, or of a link itself, or raises.
func Stat(t *value.Thread, path string, follow bool) *unix.Stat_t {
	status, err := stat(t, path, follow)
	Check(path, err)
	return status
}

// Exists says whether there is a file, or with follow unset even a dangling link.
func Exists(t *value.Thread, path string, follow bool) bool {
	_, err := stat(t, path, follow)
	return err == nil
}

// Is says whether there is a file of a kind, such as unix.S_IFDIR. It follows
// links, unless the kind is a link.
func Is(t *value.Thread, path string, kind int) bool {
	status, err := stat(t, path, kind != unix.S_IFLNK)
	return err == nil && int(status.Mode)&unix.S_IFMT == kind
}

// Same says whether two paths lead to one file, or raises.
func Same(t *value.Thread, path, other string) bool {
	a, b := Stat(t, path, true), Stat(t, other, true)
	return a.Dev == b.Dev && a.Ino == b.Ino
}

// IsMount says whether a file system starts at path.
func IsMount(t *value.Thread, path string) bool {
	here, err := stat(t, path, false)
	if err != nil || here.Mode&unix.S_IFMT != unix.S_IFDIR {
		return false
	}
	above, err := stat(t, path+"/..", false)
	return err == nil && (here.Dev != above.Dev || here.Ino == above.Ino)
}

// Seconds gives a file's time as a float.
func Seconds(moment unix.Timespec) float64 { return float64(moment.Sec) + float64(moment.Nsec)*1e-9 }

var statClass = value.NewTupleClass("os.stat_result", []string{
	"st_mode", "st_ino", "st_dev", "st_nlink", "st_uid", "st_gid", "st_size", "st_atime", "st_mtime", "st_ctime",
})

// Status is a tuple of integers, whose attributes are more, and more exact.
type Status struct {
	*value.NamedTuple
	Raw   *unix.Stat_t
	exact map[string]any
}

// StatResult is what os.stat gives.
func StatResult(s *unix.Stat_t) *Status {
	return &Status{
		statClass.New(int(s.Mode), int(s.Ino), int(s.Dev), int(s.Nlink), int(s.Uid), int(s.Gid), int(s.Size),
			int(s.Atim.Sec), int(s.Mtim.Sec), int(s.Ctim.Sec)),
		s,
		map[string]any{
			"st_atime": Seconds(s.Atim), "st_mtime": Seconds(s.Mtim), "st_ctime": Seconds(s.Ctim),
			"st_atime_ns": int(s.Atim.Nano()), "st_mtime_ns": int(s.Mtim.Nano()), "st_ctime_ns": int(s.Ctim.Nano()),
			"st_blocks": int(s.Blocks), "st_blksize": int(s.Blksize), "st_rdev": int(s.Rdev),
		},
	}
}

// Field implements value.HasFields.
func (s *Status) Field(name string) (any, bool) {
	if v, ok := s.exact[name]; ok {
		return v, true
	}
	return s.NamedTuple.Field(name)
}

// FieldNames implements value.HasFields.
func (s *Status) FieldNames() []string {
	return slices.AppendSeq(slices.Clone(statClass.Fields), maps.Keys(s.exact))
}
