package walk

import (
	"encoding/binary"
	"errors"
	"io/fs"
	"runtime"
	"slices"
	"strings"
	"sync"
	"unsafe"

	"golang.org/x/sys/unix"

	"marceau/internal/types/file"
)

// Where the fields of a directory entry lie, which differs between systems.
const (
	inodeAt  = unsafe.Offsetof(unix.Dirent{}.Ino)
	lengthAt = unsafe.Offsetof(unix.Dirent{}.Reclen)
	typeAt   = unsafe.Offsetof(unix.Dirent{}.Type)
	nameAt   = unsafe.Offsetof(unix.Dirent{}.Name)
)

type direntBuffer [32 << 10]byte

var direntBuffers = sync.Pool{New: func() any { return new(direntBuffer) }}

// readItems is os.File.ReadDir without its two allocations for each entry. After
// a failure it gives the items that came before.
func readItems(folder int) (items []item, err error) {
	buffer := direntBuffers.Get().(*direntBuffer)
	defer direntBuffers.Put(buffer)
	for {
		var size int
		err = file.Retry(func() (err error) {
			size, err = unix.ReadDirent(folder, buffer[:])
			return err
		})
		if err != nil || size <= 0 {
			return items, err
		}
		items, err = appendItems(items, folder, buffer[:size])
		if err != nil {
			return items, err
		}
	}
}

func appendItems(items []item, folder int, entries []byte) ([]item, error) {
	const usualLength = 32
	items = slices.Grow(items, len(entries)/usualLength)
	names := string(entries)
	for at := 0; at < len(entries); {
		entry := entries[at:]
		length := int(binary.NativeEndian.Uint16(entry[lengthAt:]))
		name, _, _ := strings.Cut(names[at+int(nameAt):at+length], "\x00")
		at += length
		// Only on Linux may a file that exists have the inode zero.
		if name == "." || name == ".." || runtime.GOOS != "linux" && binary.NativeEndian.Uint64(entry[inodeAt:]) == 0 {
			continue
		}
		kind, err := kindOf(folder, name, entry[typeAt])
		if err == nil {
			items = append(items, item{name: name, kind: kind})
		} else if !errors.Is(err, unix.ENOENT) {
			return items, err
		}
	}
	return items, nil
}

// kindOf gives the type bits of an entry. Some file systems leave them to be asked for.
func kindOf(folder int, name string, direntType uint8) (fs.FileMode, error) {
	if direntType == unix.DT_UNKNOWN {
		var status unix.Stat_t
		err := file.Retry(func() error { return unix.Fstatat(folder, name, &status, unix.AT_SYMLINK_NOFOLLOW) })
		if err != nil {
			return 0, err
		}
		const typeShift = 12 // A type is the top of a mode.
		direntType = uint8(status.Mode >> typeShift)
	}
	switch direntType {
	case unix.DT_REG:
		return 0, nil
	case unix.DT_DIR:
		return fs.ModeDir, nil
	case unix.DT_LNK:
		return fs.ModeSymlink, nil
	case unix.DT_FIFO:
		return fs.ModeNamedPipe, nil
	case unix.DT_SOCK:
		return fs.ModeSocket, nil
	case unix.DT_BLK:
		return fs.ModeDevice, nil
	case unix.DT_CHR:
		return fs.ModeDevice | fs.ModeCharDevice, nil
	}
	return fs.ModeIrregular, nil
}
