package workspace

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"unicode"

	"marceau/internal/pipeline/op"
	"marceau/internal/state/store"
	"marceau/internal/sys/account"
	"marceau/internal/value"
)

// Catalog is all of a user's workspaces. One exists if its data folder does, and
// each shell that has it open holds a shared lock on that folder.
type Catalog struct{ places account.Places }

// CatalogOf gives the catalog of a session's user.
func CatalogOf(shell op.Shell) Catalog {
	home, _ := shell.Variable("HOME")
	return Catalog{account.FindPlaces(value.Str(home), shell.Environ().Get)}
}

// CheckName gives the name of the workspace that a user means.
func CheckName(typed string) (string, error) {
	if typed == account.DefaultWorkspace {
		return "", nil
	}
	if typed == "." || typed == ".." || strings.Contains(typed, "/") || strings.ContainsFunc(typed, unicode.IsControl) {
		return "", fmt.Errorf("%s cannot name a workspace: a name is one path component, without control characters",
			value.Repr(typed))
	}
	return typed, nil
}

const (
	storeFile   = "store.sqlite"
	homeSetting = "home"
)

func (c Catalog) store(name string) *store.Store {
	return store.At(filepath.Join(c.places.WorkspaceData(name), storeFile))
}

// names lists the workspaces, the default first.
func (c Catalog) names() ([]string, error) {
	names := []string{""}
	entries, err := os.ReadDir(filepath.Dir(c.places.WorkspaceData("")))
	for _, entry := range entries {
		name, _ := CheckName(entry.Name())
		if info, err := os.Stat(c.places.WorkspaceData(name)); name != "" && err == nil && info.IsDir() {
			names = append(names, name)
		}
	}
	return names, unlessMissing(err)
}

func unlessMissing(err error) error {
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	return err
}

// List gives the workspaces. It includes those that cannot be read, and tells warn of each.
func (c Catalog) List(warn func(error)) ([]Workspace, error) {
	names, err := c.names()
	all := make([]Workspace, len(names))
	for i, name := range names {
		s := c.store(name)
		home, unread := s.Setting(homeSetting)
		unread = errors.Join(unread, s.Close())
		if unread != nil {
			warn(unread)
		}
		all[i] = Workspace{name, string(home)}
	}
	return all, err
}

// lock is a hold on a workspace, which ends with the process at the latest. The
// default workspace is never removed, so its lock is empty.
type lock struct{ folder *os.File }

func (l lock) release() {
	if l.folder != nil {
		_ = l.folder.Close()
	}
}

// share keeps a workspace from being deleted or renamed.
func (c Catalog) share(name string) (lock, error) {
	if name == "" {
		return lock{}, nil
	}
	return c.lock(name, syscall.LOCK_SH)
}

// seize makes sure that no shell has a workspace open, for what a verb says.
func (c Catalog) seize(name, verb string) (lock, error) {
	if name == "" {
		return lock{}, fmt.Errorf("the default workspace cannot be %s", verb)
	}
	held, err := c.lock(name, syscall.LOCK_EX|syscall.LOCK_NB)
	if errors.Is(err, syscall.EWOULDBLOCK) {
		err = fmt.Errorf("the workspace %s cannot be %s while a shell has it open", label(name), verb)
	}
	return held, err
}

func (c Catalog) lock(name string, how int) (lock, error) {
	path := c.places.WorkspaceData(name)
	folder, err := os.OpenFile(path, os.O_RDONLY|syscall.O_DIRECTORY, 0)
	if err == nil {
		for err = syscall.EINTR; errors.Is(err, syscall.EINTR); {
			err = syscall.Flock(int(folder.Fd()), how)
		}
	}
	if err == nil {
		_, err = os.Stat(path) // It may have gone while we waited.
	}
	if err == nil {
		return lock{folder}, nil
	}
	lock{folder}.release()
	if errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR) {
		err = fmt.Errorf("there is no workspace named %s; ws -l lists them, and ws -n makes one", label(name))
	}
	return lock{}, err
}

func errExists(name string) error {
	return fmt.Errorf("there is already a workspace named %s", label(name))
}

// checkFree fails if a name is taken, even by no more than a startup file.
func (c Catalog) checkFree(name string) error {
	if _, err := os.Lstat(c.places.WorkspaceData(name)); err == nil || name == "" {
		return errExists(name)
	}
	if _, err := os.Lstat(c.places.Startup(name)); err == nil {
		return fmt.Errorf("the name %s is taken by the startup file %s", label(name), c.places.Startup(name))
	}
	return os.MkdirAll(filepath.Dir(c.places.WorkspaceData(name)), 0o700)
}

// Create makes a workspace, with a copy of the default startup file unless one is waiting for it.
func (c Catalog) Create(name string) error {
	startup, err := os.ReadFile(c.places.Startup(""))
	if err := unlessMissing(err); err != nil {
		return err
	}
	folder := c.places.WorkspaceData(name)
	if err := os.MkdirAll(filepath.Dir(folder), 0o700); err != nil {
		return err
	}
	if err := os.Mkdir(folder, 0o700); errors.Is(err, fs.ErrExist) || name == "" {
		return errExists(name)
	} else if err != nil {
		return err
	}
	return writeIfMissing(c.places.Startup(name), startup)
}

// writeIfMissing makes a private file, unless there is one or it would be empty.
func writeIfMissing(path string, content []byte) error {
	if _, err := os.Lstat(path); err == nil || len(content) == 0 {
		return nil
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	return os.WriteFile(path, content, 0o600)
}

// Delete removes a workspace, with its history and startup file.
func (c Catalog) Delete(name string) error {
	held, err := c.seize(name, "deleted")
	if err != nil {
		return err
	}
	defer held.release()
	return errors.Join(os.RemoveAll(c.places.WorkspaceData(name)), os.RemoveAll(c.places.WorkspaceConfig(name)))
}

// deleteBroken deletes the damaged workspaces. Of the default one, it removes only the store.
func (c Catalog) deleteBroken() error {
	names, err := c.names()
	for _, name := range names {
		s := c.store(name)
		_, fault := s.Check()
		err = errors.Join(err, s.Close())
		switch {
		case !errors.Is(fault, store.ErrDamaged):
		case name == "":
			err = errors.Join(err, s.Remove())
		default:
			err = errors.Join(err, c.Delete(name))
		}
	}
	return err
}

func (c Catalog) rename(from, to string) error {
	held, err := c.seize(from, "renamed")
	if err != nil {
		return err
	}
	defer held.release()
	if err := c.checkFree(to); err != nil {
		return err
	}
	_ = os.Remove(c.places.WorkspaceConfig(to)) // An empty folder would be in the way.
	if err := unlessMissing(os.Rename(c.places.WorkspaceConfig(from), c.places.WorkspaceConfig(to))); err != nil {
		return err
	}
	if err := os.Rename(c.places.WorkspaceData(from), c.places.WorkspaceData(to)); err != nil {
		return errors.Join(err, unlessMissing(os.Rename(c.places.WorkspaceConfig(to), c.places.WorkspaceConfig(from))))
	}
	return nil
}
