package outfile

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"sync"
	"syscall"

	"marceau/internal/pipeline/op"
	"marceau/internal/stream"
)

// identity tells a file from all others, whatever it is called.
type identity struct{ device, inode uint64 }

func identify(info fs.FileInfo) identity {
	stat := info.Sys().(*syscall.Stat_t)
	return identity{uint64(stat.Dev), stat.Ino} //nolint:unconvert // Dev is narrower on macOS.
}

// accessLog is what one command has read and written.
type accessLog struct {
	mutex sync.Mutex
	read  map[identity]bool
	// sizes has the old size of each file that the command made or added to.
	sizes map[identity]int64
	// writers counts those who are writing each file directly.
	writers map[identity]int
	drafts  map[string]*draft // By the real path of what they replace.
}

func accessLogOf(command *op.Command) *accessLog {
	l := op.Service[accessLog](&command.Services)
	l.mutex.Lock()
	defer l.mutex.Unlock()
	if l.read == nil {
		l.read, l.sizes = map[identity]bool{}, map[identity]int64{}
		l.writers, l.drafts = map[identity]int{}, map[string]*draft{}
	}
	return l
}

// NotePath records that the command passes an absolute path to a program, which
// may read it. If the command also replaces that file, it is an edit in place,
// and any failure at all leaves the old one. A path that names nothing is ignored.
func NotePath(command *op.Command, path string) {
	if info, err := os.Stat(path); err == nil {
		NoteRead(command, info)
	}
}

// NoteRead is NotePath for a file that the command has opened. If the command has
// written to it, it gives the size that the file had before.
func NoteRead(command *op.Command, info fs.FileInfo) (oldSize int64, written bool) {
	if command.Outer != nil {
		oldSize, written = NoteRead(command.Outer, info)
	}
	l, id := accessLogOf(command), identify(info)
	l.mutex.Lock()
	defer l.mutex.Unlock()
	l.read[id] = true
	if size, known := l.sizes[id]; known {
		return size, true
	}
	return oldSize, written
}

// hasRead says whether a command, or one around the block that it is in, has read a file.
func hasRead(command *op.Command, info fs.FileInfo) bool {
	l := accessLogOf(command.Root())
	l.mutex.Lock()
	defer l.mutex.Unlock()
	return l.read[identify(info)]
}

// open opens what is, or will be, a regular file. Stages that have one file open
// at the same time share it, so that none loses its rows to another.
func (l *accessLog) open(c *op.Call, f *File, path string, appending bool) error {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	_, err := os.Stat(path)
	isNew := errors.Is(err, fs.ErrNotExist)
	// Even a file that will be replaced is opened, to see that we may write it.
	direct, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o666)
	if err != nil {
		return err
	}
	info, err := direct.Stat()
	if err == nil && !isNew {
		path, err = filepath.EvalSymlinks(path)
	}
	if err != nil {
		return errors.Join(err, direct.Close())
	}
	if l.drafts[path] == nil && (isNew || appending || l.writers[identify(info)] > 0) {
		f.Path = path
		l.openDirectly(f, direct, info)
		return nil
	}
	_ = direct.Close() // Nothing was written.
	return l.openDraft(c, f, path, info, appending)
}

func (l *accessLog) openDirectly(f *File, direct *os.File, info fs.FileInfo) {
	id := identify(info)
	if _, known := l.sizes[id]; !known {
		l.sizes[id] = info.Size()
	}
	l.writers[id]++
	f.os, f.HadContent = direct, info.Size() > 0
	f.release = func(error) error {
		l.mutex.Lock()
		defer l.mutex.Unlock()
		l.writers[id]--
		return nil
	}
}

func (l *accessLog) openDraft(c *op.Call, f *File, path string, old fs.FileInfo, appending bool) (err error) {
	d := l.drafts[path]
	if d != nil {
		f.os, err = d.reopen(appending)
	} else {
		d, f.os, err = newDraft(c, f.name, path, old)
		if err == nil {
			l.drafts[path] = d
			c.Command.OnFinish(func(failure error) error {
				inPlace := hasRead(c.Command, old) || isStdin(c.Shell, old)
				l.mutex.Lock()
				defer l.mutex.Unlock()
				return d.finish(failure, inPlace)
			})
		}
	}
	if err != nil {
		return err
	}
	if info, err := f.os.Stat(); err == nil {
		l.sizes[identify(info)], f.HadContent = 0, info.Size() > 0
	}
	d.writers++
	f.isDraft, f.Path = true, d.path
	f.publish = func() error {
		l.mutex.Lock()
		defer l.mutex.Unlock()
		if l.read[identify(old)] {
			return fmt.Errorf("it may be reading %s, which it is to replace", f.name)
		}
		return d.publish(f.os)
	}
	f.release = func(failure error) error {
		l.mutex.Lock()
		defer l.mutex.Unlock()
		if info, err := f.os.Stat(); err != nil || info.Size() > 0 && !f.NoRows {
			d.filled = true
		}
		return d.release(failure)
	}
	return nil
}

// isStdin tells the file that programs and expressions can read without naming it.
func isStdin(shell op.Shell, info fs.FileInfo) bool {
	input, err := stream.FileBehind(shell.Stdin()).Stat()
	return err == nil && os.SameFile(input, info)
}
