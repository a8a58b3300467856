package workspace

import (
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"

	"marceau/internal/state/store"
	"marceau/internal/value"
)

// An exported workspace is its store, with its other files as settings.
const (
	startupSetting = "startup"
	historySetting = "history"
)

// Export writes a workspace to a file that must not exist.
func (c Catalog) Export(name, path string) error {
	if _, err := os.Lstat(path); err == nil {
		return fmt.Errorf("%s exists already", value.Repr(path))
	}
	staging, err := os.MkdirTemp(filepath.Dir(path), ".marceau-export-")
	if err != nil {
		return fmt.Errorf("cannot write %s: %w", value.Repr(path), cause(err))
	}
	defer os.RemoveAll(staging)
	packed := filepath.Join(staging, storeFile)
	if err := c.pack(name, packed); err != nil {
		return err
	}
	return os.Rename(packed, path)
}

// cause strips an error of a path that the user has never seen.
func cause(err error) error {
	if failure, ok := errors.AsType[*os.PathError](err); ok {
		return failure.Err
	}
	return err
}

// Import makes a workspace of a file that Export wrote.
func (c Catalog) Import(name, path string) error {
	err := c.install(name, func(packed string) error { return copyFile(packed, path) })
	switch {
	case errors.Is(err, store.ErrNewer):
		return fmt.Errorf("%s %w", value.Repr(path), store.ErrNewer)
	case errors.Is(err, store.ErrDamaged):
		return fmt.Errorf("%s is not an exported workspace, or %w", value.Repr(path), store.ErrDamaged)
	}
	return err
}

// Copy makes a workspace like another.
func (c Catalog) Copy(from, to string) error {
	return c.install(to, func(packed string) error { return c.pack(from, packed) })
}

func (c Catalog) pack(name, path string) error {
	held, err := c.share(name)
	if err != nil {
		return err
	}
	defer held.release()
	if err := os.WriteFile(path, nil, 0o600); err != nil {
		return err
	}
	original, packed := c.store(name), store.At(path)
	if err := errors.Join(original.CopyTo(path), original.Close()); err != nil {
		return err
	}
	err = packed.Update(func(u *store.Update) error {
		for setting, file := range map[string]string{startupSetting: c.places.Startup(name),
			historySetting: c.places.History(name)} {
			content, err := os.ReadFile(file)
			if err := unlessMissing(err); err != nil {
				return err
			}
			u.SetSetting(setting, content)
		}
		return nil
	})
	return errors.Join(err, packed.Close())
}

// install makes a workspace of the file that fill writes. Until it is whole, it is
// in a folder that no shell looks at.
func (c Catalog) install(name string, fill func(path string) error) error {
	if err := c.checkFree(name); err != nil {
		return err
	}
	staging, err := os.MkdirTemp(c.places.Data, "unfinished-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(staging)
	path := filepath.Join(staging, storeFile)
	if err := fill(path); err != nil {
		return err
	}
	packed := store.At(path)
	startup, history, err := unpack(packed)
	if err := errors.Join(err, packed.Close()); err != nil {
		return err
	}
	if err := writeIfMissing(filepath.Join(staging, filepath.Base(c.places.History(name))), history); err != nil {
		return err
	}
	if err := os.Rename(staging, c.places.WorkspaceData(name)); err != nil {
		return err
	}
	return writeIfMissing(c.places.Startup(name), startup)
}

// unpack takes the other files out of a store.
func unpack(packed *store.Store) (startup, history []byte, err error) {
	if exists, err := packed.Check(); err != nil {
		return nil, nil, err
	} else if !exists {
		return nil, nil, store.ErrDamaged
	}
	startup, noStartup := packed.Setting(startupSetting)
	history, noHistory := packed.Setting(historySetting)
	return startup, history, errors.Join(noStartup, noHistory, packed.Update(func(u *store.Update) error {
		u.SetSetting(startupSetting, nil)
		u.SetSetting(historySetting, nil)
		return nil
	}))
}

func copyFile(to, from string) error {
	if info, err := os.Stat(from); err != nil {
		return fmt.Errorf("cannot read %s: %w", value.Repr(from), cause(err))
	} else if !info.Mode().IsRegular() {
		return store.ErrDamaged
	}
	source, err := os.Open(from)
	if err != nil {
		return err
	}
	defer source.Close()
	target, err := os.OpenFile(to, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		return err
	}
	_, err = io.Copy(target, source)
	return errors.Join(err, target.Close())
}
