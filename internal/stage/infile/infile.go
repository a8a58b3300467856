// Package infile opens the files that a stage reads and emits their rows, waiting
// where it must without holding up the rest of the session.
package infile

import (
	"io"
	"io/fs"
	"os"
	"slices"
	"syscall"

	"marceau/internal/format/reader"
	"marceau/internal/pipeline/op"
	"marceau/internal/stage/outfile"
	"marceau/internal/storage/spool"
	"marceau/internal/types/file"
)

// Files reads one file after another for a stage.
type Files struct {
	call             *op.Call
	options          reader.Options
	labelled, follow bool
	wake             chan struct{}
	// open is the input being read, after those that are being followed.
	open   []input
	piped  *piped
	warned bool
}

type input struct {
	*reader.Source
	file *os.File // Nil for the standard input, which is not ours to close.
}

func (in input) close() {
	in.Close()
	if in.file != nil {
		_ = in.file.Close() // It was only read.
	}
}

// New makes the Files of a stage. With follow set, each is read as far as it goes
// and then kept for Follow.
func New(c *op.Call, options reader.Options, labelled, follow bool) *Files {
	return &Files{call: c, options: options, labelled: labelled, follow: follow, wake: make(chan struct{}, 1)}
}

// Read emits a file's rows. A file that cannot be read is an error row.
func (f *Files) Read(named *file.File) error {
	path := file.NewPath(f.call.Thread.Path(string(named.Path)))
	name := path
	if inside, ok := path.RelativeTo(file.NewPath(f.call.Shell.Dir())); ok {
		name = inside
	}
	if path == "/dev/stdin" {
		return f.ReadStdin()
	}
	// Without O_NONBLOCK, opening a named pipe would wait beyond any interrupt.
	opened, err := os.OpenFile(string(path), os.O_RDONLY|syscall.O_NONBLOCK, 0)
	if err != nil {
		return f.call.Reject(op.NoRow, file.Error(string(name), err))
	}
	return f.read(reader.Input{Reader: opened, Name: string(name), Label: named}, opened)
}

// ReadStdin emits the rows of the session's standard input.
func (f *Files) ReadStdin() error {
	return f.read(reader.Input{Reader: f.call.Shell.Stdin(), Name: "<stdin>", Label: file.New("/dev/stdin")}, nil)
}

func (f *Files) read(in reader.Input, owned *os.File) error {
	if !f.labelled {
		in.Label = nil
	}
	f.equip(&in)
	in.Wake = f.wake
	if opened, ok := in.Reader.(*os.File); ok {
		if info, err := opened.Stat(); err == nil && info.Mode().IsRegular() {
			f.readRegular(&in, opened, info, owned == nil)
		}
	}
	source := reader.Open(f.call.Thread.Context(), in, f.options)
	f.open = append(f.open, input{source, owned})
	_, followed := in.Reader.(*reader.Follower)
	// A pipe that is followed has no end to reach before the next file's turn.
	return f.emit(len(f.open)-1, func() bool { return source.CaughtUp() || f.follow && !followed })
}

// equip gives an input what it needs of the stage.
func (f *Files) equip(in *reader.Input) {
	in.TempDir = spool.TempDir(f.call.Shell.Environ())
	in.Announce = f.call.Announce
}

// readRegular sets up the input for a regular file, which never has to be waited for unless it is followed.
func (f *Files) readRegular(in *reader.Input, opened *os.File, info fs.FileInfo, isStdin bool) {
	size, written := outfile.NoteRead(f.call.Command, info)
	if f.follow {
		follower := &reader.Follower{File: opened}
		in.Reader = follower
		if !isStdin {
			follower.Path = opened.Name()
		}
		return
	}
	in.Wake = nil
	if !written {
		// The kernel's own files have content but no size.
		size = info.Size()
		if size == 0 {
			return
		}
	}
	position, _ := opened.Seek(0, io.SeekCurrent) // The standard input may have been read from.
	size -= position
	in.Whole = io.NewSectionReader(opened, position, size)
	// What is added meanwhile is left out, or a command could feed itself for ever.
	progress := &f.call.Command.Progress
	progress.Total.Add(size)
	in.Reader, in.Size = counter{io.LimitReader(opened, size), progress}, size
}

// counter records progress.
type counter struct {
	io.Reader
	progress *op.Progress
}

func (c counter) Read(into []byte) (int, error) {
	n, err := c.Reader.Read(into)
	c.progress.Done.Add(int64(n))
	return n, err
}

// Follow emits what is added to the files that are still open, until all have ended.
func (f *Files) Follow() error {
	return f.emit(0, func() bool { return len(f.open) == 0 })
}

// emit emits what has arrived at the open inputs from one on, and waits for more until done.
func (f *Files) emit(from int, done func() bool) error {
	for {
		for _, in := range f.open[from:] {
			if err := f.emitArrived(in.Source); err != nil {
				return err
			}
		}
		f.open = slices.DeleteFunc(f.open, func(in input) bool {
			if in.Ended() {
				in.close()
			}
			return in.Ended()
		})
		if done() {
			return nil
		}
		if err := f.wait(); err != nil {
			return err
		}
	}
}

func (f *Files) emitArrived(source *reader.Source) error {
	err := f.call.EmitChunks(source.Next)
	if warning := source.Warning(); warning != "" && !f.warned {
		f.warned = true
		op.Warn(f.call.Shell, "%s: warning: %s", f.call.Name(), warning)
	}
	return err
}

func (f *Files) wait() error {
	if err := f.call.Shell.Output().Flush(); err != nil {
		return err
	}
	t := f.call.Thread
	t.Wait(func() {
		select {
		case <-f.wake:
		case <-t.Context().Done():
		}
	})
	return t.Check()
}

// Close is the stage's Close.
func (f *Files) Close(error) error {
	for _, in := range f.open {
		in.close()
	}
	f.open = nil
	if f.piped != nil {
		f.piped.Close()
	}
	return nil
}
