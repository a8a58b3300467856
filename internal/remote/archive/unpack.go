package archive

import (
	"archive/tar"
	"cmp"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"time"
)

// Unpack reads r to its end, and puts the files of its archive in an existing
// folder. Nothing is written outside that folder, whatever the archive says and
// whatever links the folder holds. Skip hears of each entry that is left out.
func Unpack(r io.Reader, folder string, skip func(error)) error {
	root, err := os.OpenRoot(folder)
	if err != nil {
		return fmt.Errorf("cannot copy into %s: %w", folder, errors.Unwrap(err))
	}
	defer root.Close()
	u := &unpacker{root: root, archive: tar.NewReader(r), skip: skip}
	defer u.finishFolders()
	for {
		header, err := u.archive.Next()
		if errors.Is(err, io.EOF) {
			_, err = io.Copy(io.Discard, r)
			return err
		} else if err != nil {
			return err
		}
		failure := u.add(header)
		// If the stream is what failed, that is the one thing to say.
		if _, err := io.Copy(io.Discard, u.archive); err != nil {
			return err
		}
		u.note(header, failure)
	}
}

type unpacker struct {
	root    *os.Root
	archive *tar.Reader
	skip    func(error)
	// folders get their modes and times last, when nothing more will go in them.
	folders []*tar.Header
}

func (u *unpacker) note(header *tar.Header, err error) {
	if err != nil {
		u.skip(cannotCopy(header.Name+" into "+u.root.Name(), err))
	}
}

func (u *unpacker) add(header *tar.Header) error {
	switch {
	case !filepath.IsLocal(header.Name):
		return errors.New("its name leads out of the folder")
	case header.Typeflag == tar.TypeReg:
		return u.addFile(header)
	case header.Typeflag != tar.TypeDir:
		return errors.New("it is neither a file nor a folder")
	case filepath.Clean(header.Name) == ".":
		return nil
	}
	if err := u.root.MkdirAll(header.Name, 0o700); err != nil {
		return err
	}
	u.folders = append(u.folders, header)
	// An earlier copy may have left it read-only. If it is not ours to change, it may do as it is.
	_ = u.root.Chmod(header.Name, permissions(header)|0o700)
	return nil
}

// addFile gives the file its name only when it is whole.
func (u *unpacker) addFile(header *tar.Header) error {
	draft := filepath.Join(filepath.Dir(header.Name), ".marceau-"+rand.Text())
	file, err := u.root.OpenFile(draft, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		return err
	}
	_, err = io.Copy(file, u.archive)
	err = cmp.Or(err, file.Close(), u.setTimes(draft, header))
	if err == nil {
		err = errors.Unwrap(u.root.Rename(draft, header.Name))
	}
	if err != nil {
		_ = u.root.Remove(draft)
	}
	return err
}

func (u *unpacker) finishFolders() {
	for _, header := range slices.Backward(u.folders) {
		u.note(header, u.setTimes(header.Name, header))
	}
}

func (u *unpacker) setTimes(name string, header *tar.Header) error {
	return cmp.Or(u.root.Chtimes(name, time.Time{}, header.ModTime), u.root.Chmod(name, permissions(header)))
}

// permissions leaves out set-user-ID and its like, since the owner is not kept.
func permissions(header *tar.Header) fs.FileMode { return fs.FileMode(header.Mode).Perm() }
