// Package outfile opens the files that a command writes, so that a failure never
// destroys an old one. An existing regular file is written as a draft, which
// takes its place when the command ends well. Anything else is written directly.
package outfile

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"strings"
	"syscall"

	"marceau/internal/pipeline/op"
	"marceau/internal/stream"
)

// File takes raw bytes. They are buffered, but never for more than a moment.
// Write needs no lock, and may be called from any goroutine.
type File struct {
	name   string
	output *stream.Output
	os     *os.File // Nil for the session's own outputs.
	// release is called once the last byte is written, and before os is closed.
	release            func(failure error) error
	isDraft, isRegular bool
	// publish is set for a draft.
	publish func() error

	// HadContent is set if the bytes will follow others that the file holds.
	HadContent bool
	// Path is where those bytes can be read.
	Path string
	// NoRows is set by a writer whose bytes so far, such as an empty array, hold no row.
	NoRows bool
	// MayBlock is set for a named pipe, whose Write waits for the reader, or an interrupt.
	MayBlock bool
}

// Open opens a file for a stage, which holds the lock. The name is literal, and
// may be relative to the current folder.
func Open(c *op.Call, name string, appending bool) (*File, error) {
	f := &File{name: name}
	switch path := c.Thread.Path(name); path {
	case "":
		return nil, errors.New("the name of the file is empty")
	case "/dev/stdout", "/dev/fd/1":
		f.output = c.Shell.Output()
	case "/dev/stderr", "/dev/fd/2":
		f.output = stream.NewOutput(c.Shell.Stderr())
	default:
		if err := f.open(c, path, appending); err != nil {
			return nil, f.explain(err)
		}
		f.output = stream.NewOutput(f.os)
	}
	return f, nil
}

func (f *File) open(c *op.Call, path string, appending bool) (err error) {
	info, err := os.Stat(path)
	switch {
	case err == nil && info.Mode()&fs.ModeNamedPipe != 0:
		return f.openPipe(c.Thread, path)
	case err == nil && (!info.Mode().IsRegular() || belongsToKernel(path)):
		flag := os.O_TRUNC
		if appending {
			flag = os.O_APPEND
		}
		f.os, err = os.OpenFile(path, os.O_WRONLY|flag, 0)
		return err
	default:
		f.isRegular = true
		return accessLogOf(c.Command).open(c, f, path, appending)
	}
}

// belongsToKernel tells a path that looks like a regular file but cannot be replaced.
func belongsToKernel(path string) bool {
	return strings.HasPrefix(path, "/proc/") || strings.HasPrefix(path, "/sys/") || strings.HasPrefix(path, "/dev/fd/")
}

// Write implements io.Writer. The bytes of one call are never split by another writer's.
func (f *File) Write(data []byte) (int, error) {
	n, err := f.output.Write(data)
	return n, f.explain(err)
}

// Flush writes what is buffered.
func (f *File) Flush() error { return f.explain(f.output.Flush()) }

// IsRegular tells an ordinary file from a pipe, a device and the session's outputs.
func (f *File) IsRegular() bool { return f.isRegular }

// OSFile is the open file, for a child process to inherit, or nil if there is none.
func (f *File) OSFile() *os.File { return f.os }

// Publish puts a draft in the old file's place now, for a program that will go on
// writing to OSFile when the shell is gone.
func (f *File) Publish() error {
	if f.publish == nil {
		return nil
	}
	return f.publish()
}

// CheckRoom is for when a program that wrote to OSFile has failed. It gives an
// error if a draft can take no more, and so has probably been cut short.
func (f *File) CheckRoom() error {
	if !f.isDraft {
		return nil
	}
	info, err := f.os.Stat()
	if err == nil {
		_, err = f.os.Write(make([]byte, info.Sys().(*syscall.Stat_t).Blksize))
		err = errors.Join(err, f.os.Truncate(info.Size()))
	}
	return f.explain(err)
}

// Close must be called before the command ends, with the error that ended the
// stage, if any. After a failure, its own or that one, no file is replaced.
func (f *File) Close(failure error) error {
	err := f.output.Flush()
	if f.release != nil {
		err = errors.Join(err, f.release(errors.Join(failure, err)))
	}
	if f.os != nil {
		err = errors.Join(err, f.os.Close())
	}
	return f.explain(err)
}

// explain names the file as the user did, rather than its draft.
func (f *File) explain(err error) error {
	if cause, ok := errors.AsType[*fs.PathError](err); ok && (f.os != nil || f.output == nil) {
		return fmt.Errorf("cannot write %s: %w", f.name, cause.Err)
	}
	return err
}
