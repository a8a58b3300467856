package reader

import (
	"context"
	"io"
	"os"
	"time"

	"marceau/internal/sys/process"
)

// pollInterval is how often a followed file is looked at.
const pollInterval = 50 * time.Millisecond

// piecesAhead is how many reads a pump may be ahead by.
const piecesAhead = 4

// pump reads on a goroutine of its own, so that its Read never has to wait, not
// even in the middle of compressed data.
type pump struct {
	pieces   chan piece
	current  piece
	caughtUp bool
}

type piece struct {
	data       []byte
	err        error
	transcoded bool
	caughtUp   bool
}

func startPump(ctx context.Context, input *decoder) *pump {
	p := &pump{pieces: make(chan piece, piecesAhead)}
	send := func(next piece) {
		next.transcoded = input.transcoded()
		select {
		case p.pieces <- next:
		case <-ctx.Done():
		}
		select {
		case input.input.Wake <- struct{}{}:
		default:
		}
	}
	switch raw := input.input.Reader.(type) {
	case *Follower:
		raw.ctx, raw.onCatchingUp = ctx, func() { send(piece{caughtUp: true}) }
	case *os.File:
		input.input.Reader = interruptible{ctx, raw}
	}
	go func() {
		// One for each piece in the channel, one being read from and one being read into.
		var buffers [piecesAhead + 2][]byte
		for i := 0; ctx.Err() == nil; i = (i + 1) % len(buffers) {
			if buffers[i] == nil {
				buffers[i] = make([]byte, blockSize)
			}
			n, err := input.Read(buffers[i])
			send(piece{data: buffers[i][:n], err: err})
			if err != nil {
				return
			}
		}
	}()
	return p
}

func (p *pump) transcoded() bool { return p.current.transcoded }

// Read implements io.Reader, and gives errNotYet rather than wait.
func (p *pump) Read(into []byte) (int, error) {
	for len(p.current.data) == 0 {
		if p.current.err != nil {
			return 0, p.current.err
		}
		select {
		case p.current = <-p.pieces:
			p.caughtUp = p.caughtUp || p.current.caughtUp
		default:
			return 0, errNotYet
		}
	}
	n := copy(into, p.current.data)
	p.current.data = p.current.data[n:]
	return n, nil
}

// interruptible reads only what is there to be read.
type interruptible struct {
	ctx  context.Context
	file *os.File
}

func (r interruptible) Read(into []byte) (int, error) {
	if err := process.AwaitInput(r.ctx, r.file); err != nil {
		return 0, err
	}
	return r.file.Read(into)
}

// Follower is an Input's Reader for a regular file that may grow. If the file is
// cut short or its name is given to another, as when a log is rotated, the
// reading starts again at the first line.
type Follower struct {
	File *os.File
	// Path is empty for a file that was not opened by name.
	Path string

	ctx          context.Context
	onCatchingUp func()
	release      func() // Closes a file that the follower opened itself.
}

// Read implements io.Reader. It gives io.EOF only before starting again.
func (f *Follower) Read(into []byte) (int, error) {
	for {
		// Looking for a successor first means that the old file is read to its true end.
		replaced := f.isReplaced()
		if n, err := f.File.Read(into); err != io.EOF {
			return n, err
		}
		if replaced && f.reopen() || f.rewind() {
			return 0, io.EOF
		}
		if notify := f.onCatchingUp; notify != nil {
			f.onCatchingUp = nil
			notify()
		}
		select {
		case <-time.After(pollInterval):
		case <-f.ctx.Done():
			return 0, f.ctx.Err()
		}
	}
}

// isReplaced waits for the successor to have content, since until then the old
// file may still be written.
func (f *Follower) isReplaced() bool {
	named, err := os.Stat(f.Path)
	if err != nil || !named.Mode().IsRegular() || named.Size() == 0 {
		return false
	}
	open, err := f.File.Stat()
	return err == nil && !os.SameFile(named, open)
}

func (f *Follower) reopen() bool {
	file, err := os.Open(f.Path)
	if err != nil {
		return false
	}
	if f.release != nil {
		f.release()
	}
	ctx, release := context.WithCancel(f.ctx)
	context.AfterFunc(ctx, func() { _ = file.Close() })
	f.File, f.release = file, release
	return true
}

// rewind goes back to the start of a file that has shrunk.
func (f *Follower) rewind() bool {
	info, err := f.File.Stat()
	position, _ := f.File.Seek(0, io.SeekCurrent)
	// The kernel's own files have content but no size, and cannot be cut.
	if err != nil || info.Size() >= position || info.Size() == 0 && f.hasContent() {
		return false
	}
	_, err = f.File.Seek(0, io.SeekStart)
	return err == nil
}

func (f *Follower) hasContent() bool {
	n, _ := f.File.ReadAt(make([]byte, 1), 0)
	return n > 0
}
