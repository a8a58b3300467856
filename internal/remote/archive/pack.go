// Package archive carries files and folders as a tar stream, with their modes
// and times. As with scp, a link is copied as what it leads to.
package archive

import (
	"archive/tar"
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"

	"marceau/internal/value"
)

const blockSize = 64 << 10

// Entry is a file or a folder to pack.
type Entry struct {
	path string
	// name is its place in the archive.
	name string
}

// List finds everything at and under some absolute paths, and tells skip about
// whatever it leaves out. With the list made first, a folder can be copied into itself.
func List(t *value.Thread, paths []string, skip func(error)) []Entry {
	l := lister{thread: t, skip: skip}
	taken := map[string]string{}
	for _, top := range paths {
		top = filepath.Clean(top)
		name := path.Join(".", filepath.Base(top))
		if other, clash := taken[name]; !clash {
			taken[name] = top
			l.add(Entry{top, name}, nil)
		} else if other != top {
			skip(cannotCopy(top, fmt.Errorf("it would replace the copy of %s", other)))
		}
	}
	return l.entries
}

type lister struct {
	thread  *value.Thread
	skip    func(error)
	entries []Entry
}

func (l *lister) add(entry Entry, around []fs.FileInfo) {
	l.thread.Poll()
	info, err := os.Stat(entry.path)
	switch {
	case err != nil:
	case !info.IsDir() && !info.Mode().IsRegular():
		err = errors.New("it is neither a file nor a folder")
	case slices.ContainsFunc(around, func(folder fs.FileInfo) bool { return os.SameFile(folder, info) }):
		err = errors.New("it is a link to a folder that holds it")
	default:
		l.entries = append(l.entries, entry)
		if info.IsDir() {
			err = l.addContents(entry, append(around, info))
		}
	}
	if err != nil {
		l.skip(cannotCopy(entry.path, err))
	}
}

func (l *lister) addContents(folder Entry, around []fs.FileInfo) error {
	contents, err := os.ReadDir(folder.path)
	for _, inner := range contents {
		l.add(Entry{filepath.Join(folder.path, inner.Name()), path.Join(folder.name, inner.Name())}, around)
	}
	return err
}

func cannotCopy(path string, err error) error {
	if failure, ok := errors.AsType[*fs.PathError](err); ok {
		err = failure.Err
	}
	return fmt.Errorf("cannot copy %s: %w", path, err)
}

// Pack writes an archive, and tells skip about each file that it cannot open.
func Pack(w io.Writer, entries []Entry, skip func(error)) error {
	buffer := bufio.NewWriterSize(w, blockSize)
	archive := tar.NewWriter(buffer)
	for _, entry := range entries {
		file, err := os.Open(entry.path)
		if err != nil {
			skip(cannotCopy(entry.path, err))
		} else if err := errors.Join(packFile(archive, file, entry.name), file.Close()); err != nil {
			return cannotCopy(entry.path, err)
		}
	}
	if err := archive.Close(); err != nil {
		return err
	}
	return buffer.Flush()
}

func packFile(archive *tar.Writer, file *os.File, name string) error {
	info, err := file.Stat()
	if err != nil {
		return err
	}
	// Only PAX keeps fractions of a second.
	header := &tar.Header{Name: name, Mode: int64(info.Mode().Perm()), ModTime: info.ModTime(), Format: tar.FormatPAX}
	if info.IsDir() {
		header.Typeflag = tar.TypeDir
		return archive.WriteHeader(header)
	}
	content, size, err := measure(file, info.Size())
	if err != nil {
		return err
	}
	header.Size = size
	if err := archive.WriteHeader(header); err != nil {
		return err
	}
	_, err = io.CopyN(archive, content, size)
	if errors.Is(err, io.EOF) {
		return errors.New("it shrank while it was read")
	}
	return err
}

// measure reads a small file whole, since those of /proc and /sys misstate their sizes.
func measure(file *os.File, stated int64) (content io.Reader, size int64, err error) {
	if stated > blockSize {
		return file, stated, nil
	}
	const most = 64 << 20
	whole, err := io.ReadAll(io.LimitReader(file, most))
	if len(whole) == most {
		err = errors.New("it is far longer than its size says")
	}
	return bytes.NewReader(whole), int64(len(whole)), err
}
