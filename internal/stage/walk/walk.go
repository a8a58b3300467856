package walk

import (
	"io/fs"
	"math"
	"os"
	"slices"
	"strings"

	"marceau/internal/pipeline/op"
	"marceau/internal/types/file"
)

// DepthFlags declares -0, -1 and -r, which Walk obeys. DepthNames is their
// group for op.Op.Exclusive.
var (
	DepthFlags = []op.Flag{
		{Short: '0', Long: "no-entries", Help: "Take only the names themselves."},
		{Short: '1', Long: "entries", Help: "Take a folder's entries too. This is the default."},
		{Short: 'r', Long: "recursive", Help: "Take everything under a folder."},
	}
	DepthNames = []string{"no-entries", "entries", "recursive"}
)

// Entry is a file that a walk has reached.
type Entry struct {
	File *file.File
	// Kind is the type bits of the file, or of a link itself.
	Kind fs.FileMode
	// Named tells a match from what was found inside one.
	Named bool
}

// TargetKind is Kind, but of what a link leads to, unless it dangles.
func (e Entry) TargetKind() fs.FileMode {
	if e.Kind == fs.ModeSymlink {
		if target, err := os.Stat(string(e.File.Path)); err == nil {
			return target.Mode().Type()
		}
	}
	return e.Kind
}

// Walk visits each match and, as deep as the call's DepthFlags say, what is in
// it, and no path twice. Missing names and unreadable folders become error rows.
// An error from visit ends the walk.
func (m Matches) Walk(c *op.Call, visit func(Entry) error) error {
	w, err := m.start(c, visit)
	if err != nil {
		return err
	}
	return w.matches(slices.Compact(slices.Clone(m.Paths)))
}

// WalkEach is Walk, except that what several matches share is visited for each.
func (m Matches) WalkEach(c *op.Call, visit func(Entry) error) error {
	w, err := m.start(c, visit)
	for i := 0; i < len(m.Paths) && err == nil; i++ {
		err = w.matches(m.Paths[i : i+1])
	}
	return err
}

type walker struct {
	call     *op.Call
	visit    func(Entry) error
	depth    int
	forecast forecast
	// base is the folder that display paths start from.
	base    file.Path
	entered map[identity]bool
	// reached holds the matches still to come, and whether an earlier one held them.
	reached map[file.Path]bool
}

func (m Matches) start(c *op.Call, visit func(Entry) error) (*walker, error) {
	for _, missing := range m.Missing {
		if err := c.Reject(op.NoRow, missing); err != nil {
			return nil, err
		}
	}
	w := &walker{call: c, visit: visit, depth: 1, base: m.base(), forecast: forecast{lock: c.Thread.InterpreterLock()}}
	if c.Has("no-entries") {
		w.depth = 0
	} else if c.Has("recursive") {
		w.depth = math.MaxInt
	}
	return w, nil
}

// base is the deepest folder that holds, or is, every match.
func (m Matches) base() file.Path {
	base := file.Common(m.Paths[0], m.Paths[len(m.Paths)-1])
	if info, err := os.Stat(string(base)); err != nil || !info.IsDir() {
		return base.Parent()
	}
	return base
}

func (w *walker) matches(paths []file.Path) error {
	w.entered, w.reached = map[identity]bool{}, map[file.Path]bool{}
	for _, path := range paths[1:] {
		w.reached[path] = false
	}
	for _, path := range paths {
		reached := w.reached[path]
		delete(w.reached, path)
		if err := w.match(path, reached); err != nil {
			return err
		}
	}
	return nil
}

func (w *walker) match(path file.Path, reached bool) error {
	if reached && w.depth > 1 {
		return nil
	}
	info, err := os.Lstat(string(path))
	if err != nil {
		return w.reject(path, err)
	}
	entry := Entry{File: &file.File{Path: path, Display: w.display(path)}, Kind: info.Mode().Type(), Named: true}
	if reached {
		return w.enter(entry, w.depth, nil)
	}
	return w.reach(entry, w.depth, nil)
}

func (w *walker) display(path file.Path) string {
	if path == w.base {
		return "."
	}
	return strings.TrimPrefix(string(path[len(w.base):]), "/")
}

func (w *walker) reject(path file.Path, err error) error {
	return w.call.Reject(op.NoRow, file.Error(string(path), err))
}

// reach visits an entry and enters it. Early, if set, is its listing, which was read ahead.
func (w *walker) reach(entry Entry, depth int, early *listing) error {
	if err := w.call.Thread.Check(); err != nil {
		return err
	}
	if err := w.visit(entry); err != nil {
		return err
	}
	w.forecast.note(entry.File)
	return w.enter(entry, depth, early)
}

// enter reaches what is inside an entry, if it is a folder or a link to a new one.
func (w *walker) enter(folder Entry, depth int, early *listing) error {
	if depth == 0 || folder.TargetKind() != fs.ModeDir {
		return nil
	}
	path := folder.File.Path
	listed := w.forecast.listing(path, early)
	if listed.err == nil && folder.Kind == fs.ModeSymlink && w.entered[listed.identity] {
		return nil
	}
	w.entered[listed.identity] = true
	ahead := lookahead{forecast: &w.forecast, path: path, items: listed.items}
	for i := range listed.items {
		ahead.arrive(i, depth > 1)
		// A huge folder must not keep what was read ahead for all its items.
		next := listed.items[i]
		listed.items[i] = item{}
		if err := w.reach(w.entry(path, next), depth-1, next.inside); err != nil {
			return err
		}
	}
	// A later stage may well have removed or renamed the folder that it was just given.
	if listed.err != nil && !os.IsNotExist(listed.err) {
		return w.reject(path, listed.err)
	}
	return nil
}

func (w *walker) entry(folder file.Path, listed item) Entry {
	path := folder.Join(file.Path(listed.name))
	if _, awaited := w.reached[path]; awaited {
		w.reached[path] = true
	}
	var found *file.File
	if listed.early != nil {
		found = &listed.early.file
	} else {
		found = new(file.File)
	}
	found.Path, found.Display = path, w.display(path)
	return Entry{File: found, Kind: listed.kind}
}
