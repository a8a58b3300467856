package workspace

import (
	"hash/maphash"
	"os"
	"time"

	"marceau/internal/pipeline/op"
	"marceau/internal/state/store"
	"marceau/internal/storage/codec"
	"marceau/internal/storage/spool"
	"marceau/internal/value"
)

// attachment ties a session's globals to one workspace.
type attachment struct {
	Workspace
	shell   op.Shell
	catalog Catalog
	lock    lock
	store   *store.Store // Nil if nothing is saved.

	variables map[string]*variable
	streams   map[*spool.Stream]*savedStream
	classes   map[string]*value.TupleClass
	seed      maphash.Seed
	changes
	// resting holds the variables that were in memory when the session went elsewhere.
	resting map[string]any
}

// variable is what is known of a variable that the store has, or should have.
type variable struct {
	saved time.Time
	// live is set while the global has the saved value, or what has become of it.
	live bool
	// warned is set once the user knows that its changes cannot be saved.
	warned  bool
	digest  uint64
	streams []*savedStream
}

func newAttachment(shell op.Shell, w Workspace) *attachment {
	return &attachment{
		Workspace: w, shell: shell, catalog: CatalogOf(shell), seed: maphash.MakeSeed(),
		variables: map[string]*variable{}, streams: map[*spool.Stream]*savedStream{},
		classes: map[string]*value.TupleClass{},
		changes: changes{assigned: map[string]bool{}, unsaved: map[string]bool{}},
	}
}

// open takes hold of a named workspace.
func (a *attachment) open() (err error) {
	a.store = a.catalog.store(a.Name)
	a.lock, err = a.catalog.share(a.Name)
	if err != nil {
		return err
	}
	home, err := a.store.Setting(homeSetting)
	if err != nil {
		return errOpening(a.Name, err)
	}
	a.Home = string(home)
	return nil
}

func (a *attachment) close() error {
	defer a.lock.release()
	a.lock = (lock{})
	if a.store == nil {
		return nil
	}
	return a.store.Close()
}

func (a *attachment) isSaving() bool { return a.store != nil && !a.store.Refuses() }

// suspend takes the workspace's variables out of the session.
func (a *attachment) suspend() {
	globals := a.shell.Globals()
	globals.Changed, a.resting = nil, map[string]any{}
	for _, name := range globals.Names() {
		if globals.Deferred(name) {
			delete(a.variables, name)
		} else {
			a.resting[name], _ = globals.Get(name)
		}
		globals.Delete(name)
	}
}

// resume puts them in.
func (a *attachment) resume() error {
	globals := a.shell.Globals()
	for name, v := range a.resting {
		globals.Set(name, v)
	}
	a.resting, a.mutations = nil, globals.Mutations()
	if a.store != nil {
		globals.Changed = a.noteAssignment
	}
	return a.adopt()
}

// adopt defines the names that the store has and the session has not. Their values
// are read when they are first used, so a large workspace opens as fast as a small one.
func (a *attachment) adopt() error {
	if !a.isSaving() || a.unreadable {
		return nil
	}
	news, err := a.store.News()
	a.unreadable = err != nil
	if a.unreadable {
		return errOpening(a.Name, err)
	}
	for name, saved := range news {
		if a.variables[name] == nil && !a.shell.Globals().Assigned(name) && !a.unsaved[name] {
			a.variables[name] = &variable{saved: saved}
			a.shell.Globals().Defer(name, a.load)
		}
	}
	return nil
}

func (a *attachment) load(name string) (any, bool) {
	data, found, err := a.store.Variable(name)
	var v any
	holdings := &holdings{attachment: a}
	if found && err == nil {
		v, err = codec.Unmarshal(data, a.options(holdings))
	}
	if err != nil {
		op.Warn(a.shell, "%s cannot be read from the workspace: %v", name, err)
		return nil, false
	}
	if !found {
		delete(a.variables, name)
		return nil, false
	}
	*a.variables[name] = variable{saved: a.variables[name].saved, live: true, digest: maphash.Bytes(a.seed, data),
		streams: holdings.streams}
	return v, true
}

func (a *attachment) options(keeper codec.Keeper) codec.Options {
	return codec.Options{Session: a.shell, Keeper: keeper, Classes: a.classes}
}

// noteAssignment hears of each assignment and deletion. Those of the startup file
// are not saved, and give way to a variable that was saved after the file was written.
func (a *attachment) noteAssignment(name string) {
	if !op.Service[op.Startup](a.shell.Services()).Running {
		a.assigned[name] = true
		return
	}
	if known := a.variables[name]; known != nil {
		known.live = false
		if info, err := os.Stat(a.catalog.places.Startup(a.Name)); err == nil && known.saved.After(info.ModTime()) {
			a.shell.Globals().Defer(name, a.load)
		}
	}
}
