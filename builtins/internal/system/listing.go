package system

import (
	"io/fs"
	"os"
	"slices"

	"golang.org/x/sys/unix"

	"marceau/internal/types/file"
	"marceau/internal/value"
)

func addListing(m *value.Module) {
	m.Functions(
		value.IO("listdir(path='.')", "The names in a folder, sorted.", func(t *value.Thread, args []any) any {
			names := &value.List{}
			for _, entry := range file.List(t, value.ToPath(args[0])) {
				names.Items = append(names.Items, like(args[0], entry.Name()))
			}
			return names
		}),
		file.OnPath("walk(top, topdown=True, onerror=None, followlinks=False)",
			"For each folder of a tree: its path, the names of its folders, and those of the rest.",
			func(t *value.Thread, top string, args []any) any {
				w := &treeWalk{topDown: value.Truth(args[0]), onError: args[1], followLinks: value.Truth(args[2]),
					next: top}
				return value.NewIterator(t, walkType, w.step)
			}),
	)
}

var walkType = value.NewType("walk", nil)

// treeWalk is the state of os.walk.
type treeWalk struct {
	topDown, followLinks bool
	onError              any
	next                 string // A folder to open, if not empty.
	open                 []*openFolder
}

type openFolder struct {
	path string
	// folders is read as the walk goes, because its user may prune it.
	folders, others *value.List
	done            int
}

func (f *openFolder) row() value.Tuple { return value.Tuple{f.path, f.folders, f.others} }

func (w *treeWalk) step(t *value.Thread) (any, bool) {
	t.Affect(value.IOEffect)
	for w.next != "" || len(w.open) > 0 {
		t.Poll()
		if path := w.next; path != "" {
			w.next = ""
			if w.enter(t, path) && w.topDown {
				return w.open[len(w.open)-1].row(), true
			}
			continue
		}
		last := len(w.open) - 1
		folder := w.open[last]
		if folder.done < len(folder.folders.Items) {
			inner := join(folder.path, value.ToPath(folder.folders.Items[folder.done]))
			folder.done++
			if w.followLinks || !file.Is(t, inner, unix.S_IFLNK) {
				w.next = inner
			}
		} else {
			w.open = slices.Delete(w.open, last, last+1)
			if !w.topDown {
				return folder.row(), true
			}
		}
	}
	return nil, false
}

func (w *treeWalk) enter(t *value.Thread, path string) bool {
	entries, err := os.ReadDir(t.Path(path))
	if err != nil {
		if w.onError != nil {
			value.Call(t, w.onError, file.Error(path, err))
		}
		return false
	}
	folder := &openFolder{path: path, folders: &value.List{}, others: &value.List{}}
	for _, entry := range entries {
		names := folder.others
		if entry.IsDir() || entry.Type() == fs.ModeSymlink && file.Is(t, join(path, entry.Name()), unix.S_IFDIR) {
			names = folder.folders
		}
		names.Items = append(names.Items, entry.Name())
	}
	w.open = append(w.open, folder)
	return true
}
