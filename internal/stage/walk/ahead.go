package walk

import (
	"io/fs"

	"marceau/internal/types/file"
	"marceau/internal/value"
)

const (
	// habit is how many rows it takes to show what later stages do with them.
	habit = 16
	// foldersAhead is how many of a folder's folders may be read ahead.
	foldersAhead = 4
	// itemsAhead is how many of a folder's items have their metadata read at once, and
	// how many items under a folder are listed with it.
	itemsAhead = 2048
)

// forecast decides when to read ahead, which puts idle cores to work. What was
// read is used only within the epoch that it was read in, so a stage that
// changes a file or a folder sees its own change.
type forecast struct {
	lock  *value.InterpreterLock
	epoch uint64
	// calm counts the rows since the epoch began, and demand rises with each
	// row whose metadata was wanted and falls with each other one.
	calm, demand int
}

// note learns from a File that has been through the later stages.
func (f *forecast) note(visited *file.File) {
	f.calm++
	if f.epoch != f.lock.Epoch() {
		f.epoch, f.calm = f.lock.Epoch(), 0
	}
	if visited.HasMetadata() {
		f.demand = min(f.demand+1, 2*habit)
	} else {
		f.demand = max(f.demand-1, 0)
	}
}

func (f *forecast) wantsFolders() bool  { return f.calm >= habit }
func (f *forecast) wantsMetadata() bool { return f.wantsFolders() && f.demand >= habit }
func (f *forecast) extent() extent      { return extent{f.wantsMetadata(), f.epoch} }

// promise is a listing that another goroutine is making.
type promise struct {
	position int // Of the folder among its neighbours.
	epoch    uint64
	done     chan *listing
}

// lookahead reads ahead within one folder.
type lookahead struct {
	*forecast
	path  file.Path
	items []item
	// promises are in order, and the items before scouted need no more.
	promises []promise
	scouted  int
	// The items before statted have been through statItems.
	statted int
}

// arrive prepares for the item at a position. If a walk enters folders, and this
// is one that is being read ahead, it waits for the listing.
func (l *lookahead) arrive(position int, entersFolders bool) {
	var due promise
	if len(l.promises) > 0 && l.promises[0].position == position {
		due, l.promises = l.promises[0], l.promises[1:]
	}
	if entersFolders && l.wantsFolders() {
		l.scout(position + 1)
	}
	if position >= l.statted && l.items[position].early == nil && l.wantsMetadata() {
		l.statted = min(position+itemsAhead, len(l.items))
		if folder, err := openFolder(l.path); err == nil {
			statItems(folder, l.items[position:l.statted], l.epoch)
			closeFolder(folder)
		}
	}
	if due.done != nil && due.epoch == l.lock.Epoch() {
		l.items[position].inside = <-due.done
	}
}

func (l *lookahead) scout(from int) {
	for l.scouted = max(l.scouted, from); l.scouted < len(l.items) && len(l.promises) < foldersAhead; l.scouted++ {
		if next := &l.items[l.scouted]; next.kind != fs.ModeDir || next.inside != nil {
			continue
		}
		path, wanted := l.path.Join(file.Path(l.items[l.scouted].name)), l.extent()
		p := promise{l.scouted, l.epoch, make(chan *listing, 1)}
		l.promises = append(l.promises, p)
		go func() { p.done <- listTree(path, wanted, new(itemsAhead)) }()
	}
}

// listing gives that of a folder: the one that was read ahead, if there is one and it still holds.
func (f *forecast) listing(path file.Path, early *listing) listing {
	if early != nil && early.epoch == f.lock.Epoch() {
		return *early
	}
	return list(path, f.extent())
}
