package workspace

import (
	"fmt"
	"hash/maphash"
	"maps"
	"slices"
	"time"

	"marceau/internal/pipeline/op"
	"marceau/internal/state/store"
	"marceau/internal/storage/codec"
	"marceau/internal/storage/spool"
	"marceau/internal/value"
)

// changes is what has happened since the last save.
type changes struct {
	assigned map[string]bool
	// unsaved holds the names of a save that failed, which go with the next one.
	unsaved map[string]bool
	// mutations was the session's count of changes in place.
	mutations uint64
	// unreadable is set after a failure to read, so that it is reported once.
	unreadable bool
}

// edit is one variable's part in a save. Without data, it is a removal.
type edit struct {
	name    string
	data    []byte
	streams []*savedStream
}

// save saves, in one transaction, whatever has changed. What has failed before is
// only tried again along with something new, or if this is the last chance.
func (a *attachment) save(last bool) error {
	if !a.isSaving() {
		return nil
	}
	edits := a.plan(last)
	if len(edits) == 0 {
		return nil
	}
	if err := a.store.Update(func(u *store.Update) error { return a.write(u, edits) }); err != nil {
		for _, e := range edits {
			a.unsaved[e.name] = true
		}
		return fmt.Errorf("cannot save the workspace %s: %w", label(a.Name), err)
	}
	a.settle(edits)
	return nil
}

func (a *attachment) plan(last bool) (edits []edit) {
	due := a.assigned
	a.assigned = map[string]bool{}
	for _, name := range a.changedInPlace() {
		if !due[name] {
			due[name] = false
		}
	}
	if len(due) > 0 || last {
		maps.Copy(due, a.unsaved)
		clear(a.unsaved)
	}
	for _, name := range slices.Sorted(maps.Keys(due)) {
		if e, needed := a.planOne(name, due[name]); needed {
			edits = append(edits, e)
		}
	}
	return edits
}

// changedInPlace lists the variables that may differ without an assignment. Nothing
// says which list or dict a command has changed, so all of them are suspect.
func (a *attachment) changedInPlace() (names []string) {
	globals := a.shell.Globals()
	mutated, moved := a.mutations != globals.Mutations(), map[*savedStream]bool{}
	a.mutations = globals.Mutations()
	for _, s := range a.streams {
		if s.hasMoved() {
			moved[s] = true
		}
	}
	if !mutated && len(moved) == 0 {
		return nil
	}
	for name, known := range a.variables {
		if !known.live {
			continue
		}
		v, _ := globals.Get(name)
		_, isObject := v.(value.Object)
		if mutated && isObject || slices.ContainsFunc(known.streams, func(s *savedStream) bool { return moved[s] }) {
			names = append(names, name)
		}
	}
	return names
}

func (a *attachment) planOne(name string, assigned bool) (e edit, needed bool) {
	globals, known := a.shell.Globals(), a.variables[name]
	if !globals.Assigned(name) {
		return edit{name: name}, known != nil
	}
	v, _ := globals.Get(name)
	e, err := a.encode(name, v)
	switch {
	case err == nil:
		return e, assigned || known.digest != maphash.Bytes(a.seed, e.data) ||
			slices.ContainsFunc(e.streams, (*savedStream).isUnsaved)
	case assigned:
		// The old value must not come back in the next shell as if it were this one.
		op.Warn(a.shell, "%s is not saved in the workspace: %s", name, reason(err))
		// It is watched all the same, since a change in place may make it fit.
		a.variables[name] = &variable{live: true, warned: true, streams: e.streams}
		return edit{name: name}, known != nil
	case !known.warned:
		known.warned = true
		op.Warn(a.shell, "the workspace keeps %s as it was before this change: %s", name, reason(err))
	}
	return edit{}, false
}

func reason(err error) string {
	if raised, ok := err.(*value.Exception); ok { //nolint:errorlint // The codec wraps none.
		return raised.Message
	}
	return err.Error()
}

func (a *attachment) encode(name string, v any) (edit, error) {
	holdings := &holdings{attachment: a}
	data, err := codec.Marshal(v, a.options(holdings))
	for _, s := range holdings.streams {
		if err == nil {
			err = s.checkKept()
		}
	}
	return edit{name, data, holdings.streams}, err
}

func (a *attachment) write(u *store.Update, edits []edit) error {
	for i := range edits {
		a.joinRival(u, &edits[i], edits)
	}
	// The streams go first, while the store still says which of them it has.
	written := map[*savedStream]bool{}
	for _, e := range edits {
		for _, s := range e.streams {
			if written[s] {
				continue
			}
			written[s] = true
			if err := s.write(u); err != nil {
				return err
			}
		}
	}
	for _, e := range edits {
		if e.data == nil {
			u.Remove(e.name)
			continue
		}
		ids := make([]int, len(e.streams))
		for i, s := range e.streams {
			ids[i] = s.id
		}
		u.Set(e.name, e.data, ids)
	}
	return nil
}

// settle records a save that has succeeded, and forgets the streams that no variable holds.
func (a *attachment) settle(edits []edit) {
	for _, e := range edits {
		if e.data != nil {
			a.variables[e.name] = &variable{saved: time.Now(), live: true, digest: maphash.Bytes(a.seed, e.data),
				streams: e.streams}
		} else if !a.shell.Globals().Assigned(e.name) {
			delete(a.variables, e.name)
		}
		for _, s := range e.streams {
			s.markSaved()
		}
	}
	if len(a.streams) == 0 {
		return
	}
	a.streams = map[*spool.Stream]*savedStream{}
	for _, known := range a.variables {
		for _, s := range known.streams {
			a.streams[s.stream] = s
		}
	}
}
