package walk

import (
	"io/fs"
	"runtime"
	"slices"
	"strings"
	"sync"

	"golang.org/x/sys/unix"

	"marceau/internal/types/file"
)

// listing is a folder's contents. Making one touches no value.
type listing struct {
	identity identity
	items    []item // In order of name; after a failure, those before it.
	err      error
	epoch    uint64 // That in which it was read.
}

// identity tells folders apart, by whatever path they are reached.
type identity struct{ device, inode int }

type item struct {
	name string
	kind fs.FileMode
	// early is set if the item's metadata has been read ahead.
	early *earlyFile
	// inside is set if the item is a folder that has been read ahead.
	inside *listing
}

// earlyFile is a File, still to be named, in one allocation with its metadata.
type earlyFile struct {
	file     file.File
	metadata file.Early
}

// extent says how much of a folder to read.
type extent struct {
	// withMetadata reads that of the first items too.
	withMetadata bool
	epoch        uint64
}

func list(path file.Path, wanted extent) listing {
	folder, err := openFolder(path)
	if err != nil {
		return listing{err: err, epoch: wanted.epoch}
	}
	defer closeFolder(folder)
	var status unix.Stat_t
	if err := file.Retry(func() error { return unix.Fstat(folder, &status) }); err != nil {
		return listing{err: err, epoch: wanted.epoch}
	}
	items, err := readItems(folder)
	slices.SortFunc(items, func(a, b item) int { return strings.Compare(a.name, b.name) })
	if wanted.withMetadata {
		statItems(folder, items[:min(len(items), itemsAhead)], wanted.epoch)
	}
	return listing{identity{int(status.Dev), int(status.Ino)}, items, err, wanted.epoch}
}

// listTree lists a folder, and the folders under it in the order of a walk, until it has some number of items.
// Most folders are small, and handing each over by itself would cost as much as reading it.
func listTree(path file.Path, wanted extent, room *int) *listing {
	listed := list(path, wanted)
	*room -= 1 + len(listed.items)
	for i := 0; i < len(listed.items) && *room > 0; i++ {
		if inner := &listed.items[i]; inner.kind == fs.ModeDir {
			inner.inside = listTree(path.Join(file.Path(inner.name)), wanted, room)
		}
	}
	return &listed
}

// openFolder gives a bare descriptor, as an os.File costs more than reading a small folder.
func openFolder(path file.Path) (folder int, err error) {
	err = file.Retry(func() (err error) {
		folder, err = unix.Open(string(path), unix.O_RDONLY|unix.O_DIRECTORY|unix.O_CLOEXEC, 0)
		return err
	})
	return folder, err
}

func closeFolder(folder int) { _ = unix.Close(folder) } // It was only read.

// statShare is how many items are worth a goroutine of their own.
const statShare = 256

// statItems reads the metadata of some of a folder's items, on all cores. A
// failure is left for whoever wants that item's metadata to meet again.
func statItems(folder int, items []item, epoch uint64) {
	if len(items) <= statShare {
		statEach(folder, items, epoch)
		return
	}
	share := max(statShare, (len(items)-1)/runtime.GOMAXPROCS(0)+1)
	var group sync.WaitGroup
	for ; len(items) > share; items = items[share:] {
		part := items[:share]
		group.Go(func() { statEach(folder, part, epoch) })
	}
	statEach(folder, items, epoch)
	group.Wait()
}

func statEach(folder int, items []item, epoch uint64) {
	// A few share an allocation, since one File that is kept keeps them all.
	const filesPerBlock = 8
	var block []earlyFile
	for i := range items {
		if i%filesPerBlock == 0 {
			block = make([]earlyFile, min(filesPerBlock, len(items)-i))
		}
		early := &block[i%filesPerBlock]
		early.file.Early, early.metadata.Epoch = &early.metadata, epoch
		if unix.Fstatat(folder, items[i].name, &early.metadata.Metadata, unix.AT_SYMLINK_NOFOLLOW) == nil {
			items[i].early = early
		}
	}
}
