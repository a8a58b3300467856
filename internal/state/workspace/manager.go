package workspace

import (
	"errors"
	"fmt"

	"marceau/internal/pipeline/op"
	"marceau/internal/state/job"
	"marceau/internal/state/store"
	"marceau/internal/value"
)

// Manager moves a session between workspaces. Its user holds the lock. Until it
// is asked for something, the session's variables belong to no workspace.
type Manager struct {
	shell op.Shell
	// current is nil, or else byDefault or a named workspace.
	current, byDefault *attachment
	// savesDefault is unset for a script, whose default workspace starts empty and is not saved.
	savesDefault bool
}

// Of gives a session's manager.
func Of(shell op.Shell) *Manager {
	m := op.Service[Manager](shell.Services())
	if m.shell == nil {
		m.shell = shell
	}
	return m
}

// Start puts a new session in a workspace. With savesDefault, the default
// workspace is the lasting one, now or on a later return to it.
func (m *Manager) Start(t *value.Thread, name string, savesDefault bool) error {
	m.savesDefault = savesDefault
	if name != "" {
		return m.Open(t, name)
	}
	return m.enter(m.defaultAttachment())
}

func (m *Manager) defaultAttachment() *attachment {
	if m.byDefault == nil {
		m.byDefault = newAttachment(m.shell, Workspace{})
		if m.savesDefault {
			m.byDefault.store = m.byDefault.catalog.store("")
		}
	}
	return m.byDefault
}

// Open leaves the current workspace for another. If that cannot be opened, nothing changes.
func (m *Manager) Open(t *value.Thread, name string) error {
	next := m.defaultAttachment()
	if name != "" {
		next = newAttachment(m.shell, Workspace{Name: name})
		if err := next.open(); err != nil {
			return errors.Join(err, next.close())
		}
	}
	job.Of(m.shell).KillAll(t)
	if m.current == nil {
		m.current = m.byDefault
	}
	if err := m.current.save(true); err != nil {
		return errors.Join(err, next.close())
	}
	m.current.suspend()
	return errors.Join(m.current.close(), m.enter(next))
}

func (m *Manager) enter(next *attachment) error {
	m.current = next
	m.announce()
	return next.resume()
}

func (m *Manager) announce() {
	*Current(m.shell) = m.current.Workspace
	m.shell.Globals().Refresh("WORKSPACE")
	m.shell.Globals().Refresh("PROMPT_DIR")
}

// BeforeCommand takes up the names that other shells have added to the workspace.
func (m *Manager) BeforeCommand() error {
	if m.current == nil {
		return nil
	}
	return m.current.adopt()
}

// AfterCommand saves what has changed.
func (m *Manager) AfterCommand() error {
	if m.current == nil {
		return nil
	}
	return m.current.save(false)
}

// Close implements io.Closer. It tries once more to save what it has failed to.
func (m *Manager) Close() error {
	if m.current == nil {
		return nil
	}
	return errors.Join(m.current.save(true), m.current.close())
}

// SetHome sets the home of the current workspace.
func (m *Manager) SetHome(dir string) error {
	if m.current == nil || m.current.Name == "" {
		return errors.New("the default workspace has no home of its own")
	}
	err := m.current.store.Update(func(u *store.Update) error {
		u.SetSetting(homeSetting, []byte(dir))
		return nil
	})
	if err == nil {
		m.current.Home = dir
		m.announce()
	}
	return err
}

// Rename renames a workspace that no other shell has open.
func (m *Manager) Rename(from, to string) error {
	a := m.current
	if a == nil || a.Name != from || from == "" {
		return CatalogOf(m.shell).rename(from, to)
	}
	err := a.close()
	if err == nil {
		err = a.catalog.rename(from, to)
	}
	if err == nil {
		a.Name = to
	}
	err = errors.Join(err, a.open())
	m.announce()
	return err
}

// DeleteBroken deletes the damaged workspaces that no shell has open, and gives a
// damaged default workspace an empty store.
func (m *Manager) DeleteBroken() error {
	a := m.byDefault
	if a == nil || a.store == nil || !a.store.Refuses() {
		return CatalogOf(m.shell).deleteBroken()
	}
	if err := errors.Join(a.close(), a.catalog.deleteBroken()); err != nil {
		return err
	}
	a.store = a.catalog.store("")
	return nil
}

func errOpening(name string, err error) error {
	return fmt.Errorf("cannot open the workspace %s: %w", label(name), err)
}
