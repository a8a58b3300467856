package stream

import (
	"io"
	"os"
	"sync"
	"time"

	"golang.org/x/term"
)

const (
	outputBufferSize = 64 << 10
	// outputDelay is the longest that text waits in the buffer, so that a row
	// shows at once however long the next one takes.
	outputDelay = 5 * time.Millisecond
)

// Output is a buffered writer that is safe for concurrent use. A failure to
// write is returned by the next Write or Flush.
type Output struct {
	mutex  sync.Mutex
	target io.Writer
	buffer []byte
	timer  *time.Timer
	err    error
}

// NewOutput buffers a writer.
func NewOutput(target io.Writer) *Output { return &Output{target: target} }

// File is the file behind the output, for a child process to inherit, or nil.
func (o *Output) File() *os.File { return FileBehind(o.target) }

// FileBehind gives the file that a reader or a writer is or stands in front of, or nil.
func FileBehind(end any) *os.File {
	if wrapper, ok := end.(interface{ File() *os.File }); ok {
		return wrapper.File()
	}
	file, _ := end.(*os.File)
	return file
}

// IsTerminal says whether a person is watching.
func (o *Output) IsTerminal() bool { return o.File() != nil && term.IsTerminal(int(o.File().Fd())) }

// Write implements io.Writer. Text from one call is never split by another's.
func (o *Output) Write(text []byte) (int, error) {
	o.mutex.Lock()
	defer o.mutex.Unlock()
	if len(text) >= outputBufferSize/2 { // It is not worth copying.
		o.drain()
		o.send(text)
		return len(text), o.takeError()
	}
	if len(o.buffer) == 0 {
		o.startTimer()
	}
	o.buffer = append(o.buffer, text...)
	if len(o.buffer) >= outputBufferSize {
		o.drain()
	}
	return len(text), o.takeError()
}

// Flush writes what is buffered.
func (o *Output) Flush() error {
	o.mutex.Lock()
	defer o.mutex.Unlock()
	o.drain()
	return o.takeError()
}

// Drain is Flush for one who only cares about order: a failure waits for the
// next Write or Flush.
func (o *Output) Drain() {
	o.mutex.Lock()
	defer o.mutex.Unlock()
	o.drain()
}

func (o *Output) startTimer() {
	if o.timer == nil {
		o.timer = time.AfterFunc(outputDelay, o.Drain)
	} else {
		o.timer.Reset(outputDelay)
	}
}

func (o *Output) drain() {
	o.send(o.buffer)
	o.buffer = o.buffer[:0]
}

func (o *Output) send(text []byte) {
	if len(text) > 0 && o.err == nil {
		_, o.err = o.target.Write(text)
	}
}

func (o *Output) takeError() error {
	if o.err == nil {
		return nil
	}
	err := &OutputError{o.err}
	o.err = nil
	return err
}

// OutputError is a failure to write to the session's output.
type OutputError struct{ Cause error }

func (e *OutputError) Error() string { return "cannot write the output: " + e.Cause.Error() }
func (e *OutputError) Unwrap() error { return e.Cause }
