package program

import (
	"os"
	"sync"
	"time"
)

const (
	// blockSize is how much goes to or comes from a program at a time.
	blockSize = 64 << 10
	// feedDelay is the longest that a row waits for others to share its write.
	feedDelay = time.Millisecond
)

// feeder buffers a program's input. Unlike stream.Output, it never blocks when
// text is added: the program may be waiting for us to read, which takes the lock.
type feeder struct {
	pipe  *os.File
	timer *time.Timer

	mutex   sync.Mutex
	pending []byte
	err     error

	// writing is held for the whole of a write, and guards the rest.
	writing sync.Mutex
	spare   []byte
	written traffic
}

func newFeeder(pipe *os.File) *feeder {
	f := &feeder{pipe: pipe}
	f.timer = time.AfterFunc(feedDelay, f.flush)
	return f
}

// add buffers text, and says whether it is time to flush. An error means that the
// program reads no more.
func (f *feeder) add(text []byte) (full bool, err error) {
	f.mutex.Lock()
	defer f.mutex.Unlock()
	if len(f.pending) == 0 {
		f.timer.Reset(feedDelay)
	}
	f.pending = append(f.pending, text...)
	return len(f.pending) >= blockSize, f.err
}

func (f *feeder) flush() {
	f.writing.Lock()
	defer f.writing.Unlock()
	f.mutex.Lock()
	f.pending, f.spare = f.spare[:0], f.pending
	f.mutex.Unlock()
	if len(f.spare) == 0 {
		return
	}
	f.written.add(f.pipe, len(f.spare))
	if _, err := f.pipe.Write(f.spare); err != nil {
		f.mutex.Lock()
		defer f.mutex.Unlock()
		f.err = err
	}
}

// finish writes the rest, and ends the input.
func (f *feeder) finish() {
	f.flush()
	f.abandon()
}

// abandon ends the input, and any write that is under way.
func (f *feeder) abandon() { _ = f.pipe.Close() }
