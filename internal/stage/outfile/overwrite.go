package outfile

import (
	"errors"
	"io"
	"os"
)

// overwrite copies source over target. What lies beyond the old end goes first,
// so that a full disk is met while the old content is still whole.
func overwrite(target, source *os.File) error {
	old, err := target.Stat()
	if err != nil {
		return err
	}
	fresh, err := source.Stat()
	if err != nil {
		return err
	}
	shared := min(old.Size(), fresh.Size())
	if err := fillHoles(target, shared); err != nil {
		return err
	}
	if err := copyRange(target, source, shared, fresh.Size()); err != nil {
		return errors.Join(err, target.Truncate(old.Size()))
	}
	if err := copyRange(target, source, 0, shared); err != nil {
		return err
	}
	return target.Truncate(fresh.Size())
}

// copyRange waits for the disk, since some file systems only then say that they are full.
func copyRange(target, source *os.File, from, to int64) error {
	if _, err := io.Copy(io.NewOffsetWriter(target, from), io.NewSectionReader(source, from, to-from)); err != nil {
		return err
	}
	return target.Sync()
}
