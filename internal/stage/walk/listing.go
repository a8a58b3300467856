package walk

import (
	"io/fs"
	"os"
	"runtime"
	"slices"
	"strings"
	"sync"
	"syscall"

	"golang.org/x/sys/unix"

	"marceau/internal/types/file"
)

// listing is a folder's contents. Making one touches no value.
type listing struct {
	identity identity
	items    []item // In order of name; after a failure, those before it.
	err      error
}

// identity tells folders apart, by whatever path they are reached.
type identity struct{ device, inode int }

type item struct {
	name string
	kind fs.FileMode
	// early is the item's metadata, if that has been read ahead.
	early *file.Early
}

func list(path file.Path) listing {
	folder, err := openFolder(path)
	if err != nil {
		return listing{err: err}
	}
	defer folder.Close()
	info, err := folder.Stat()
	if err != nil {
		return listing{err: err}
	}
	entries, err := folder.ReadDir(-1)
	status := info.Sys().(*syscall.Stat_t)
	l := listing{identity{int(status.Dev), int(status.Ino)}, make([]item, len(entries)), err}
	for i, entry := range entries {
		l.items[i] = item{name: entry.Name(), kind: entry.Type()}
	}
	slices.SortFunc(l.items, func(a, b item) int { return strings.Compare(a.name, b.name) })
	return l
}

// openFolder is os.Open without the five system calls that offer a file to the poller.
func openFolder(path file.Path) (*os.File, error) {
	var fd int
	err := file.Retry(func() (err error) {
		fd, err = unix.Open(string(path), unix.O_RDONLY|unix.O_DIRECTORY|unix.O_CLOEXEC, 0)
		return err
	})
	if err != nil {
		return nil, err
	}
	return os.NewFile(uintptr(fd), string(path)), nil
}

// statShare is how many items are worth a goroutine of their own.
const statShare = 256

// statItems reads the metadata of some of a folder's items, on all cores. A
// failure is left for whoever wants that item's metadata to meet again.
func statItems(path file.Path, items []item, epoch uint64) {
	share := max(statShare, (len(items)-1)/runtime.GOMAXPROCS(0)+1)
	var group sync.WaitGroup
	for ; len(items) > share; items = items[share:] {
		part := items[:share]
		group.Go(func() { statEach(path, part, epoch) })
	}
	statEach(path, items, epoch)
	group.Wait()
}

func statEach(path file.Path, items []item, epoch uint64) {
	folder, err := openFolder(path)
	if err != nil {
		return
	}
	defer folder.Close()
	fd := int(folder.Fd())
	for i := range items {
		early := &file.Early{Epoch: epoch}
		if unix.Fstatat(fd, items[i].name, &early.Metadata, unix.AT_SYMLINK_NOFOLLOW) == nil {
			items[i].early = early
		}
	}
}
