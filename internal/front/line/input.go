package line

import (
	"errors"
	"io"
	"os"
	"os/signal"
	"syscall"
	"time"

	"golang.org/x/sys/unix"
)

// forever is a wait without a time limit.
const forever time.Duration = -1

// input is the keyboard, and the signals that cut short a wait for it. It never
// reads past a key, so that what is typed ahead is left for the next program.
type input struct {
	keyboard int
	// unread holds bytes that were read too early.
	unread []byte
	// Each signal caught becomes a byte in a pipe, which select can wait for.
	signals       chan os.Signal
	caught, alarm *os.File
}

func newInput(keyboard *os.File) (*input, error) {
	caught, alarm, err := os.Pipe()
	if err != nil {
		return nil, err
	}
	in := &input{keyboard: int(keyboard.Fd()), signals: make(chan os.Signal, 4), caught: caught, alarm: alarm}
	go func() {
		defer alarm.Close()
		for sig := range in.signals {
			_, _ = alarm.Write([]byte{byte(sig.(syscall.Signal))})
		}
	}()
	return in, nil
}

func (in *input) close() {
	close(in.signals)
	in.caught.Close()
}

// listen makes await hear signals, until stop is called.
func (in *input) listen() (stop func()) {
	signal.Notify(in.signals, syscall.SIGWINCH, syscall.SIGINT, syscall.SIGHUP, syscall.SIGTERM)
	return func() { signal.Stop(in.signals) }
}

var errResized = errors.New("the terminal has a new size")

// await waits for a key. A signal gives errResized, ErrDiscarded or a Signalled.
func (in *input) await() error {
	caught := int(in.caught.Fd())
	if len(in.unread) > 0 || firstReadable(forever, caught, in.keyboard) != caught {
		return nil
	}
	var number [1]byte
	if _, err := in.caught.Read(number[:]); err != nil {
		return io.EOF
	}
	switch sig := syscall.Signal(number[0]); sig {
	case syscall.SIGWINCH:
		return errResized
	case syscall.SIGINT:
		return ErrDiscarded
	default:
		return Signalled{sig}
	}
}

// pending says whether more has been typed already.
func (in *input) pending() bool { return len(in.unread) > 0 || firstReadable(0, in.keyboard) >= 0 }

// next gives the next byte, unless the input ends or none comes in time.
func (in *input) next(limit time.Duration) (b byte, ok bool) {
	var one [1]byte
	ok = in.read(one[:], limit) > 0
	return one[0], ok
}

// read is next for as many bytes as are there and fit, which it counts.
func (in *input) read(into []byte, limit time.Duration) int {
	if n := copy(into, in.unread); n > 0 {
		in.unread = in.unread[n:]
		return n
	}
	for firstReadable(limit, in.keyboard) >= 0 {
		n, err := unix.Read(in.keyboard, into)
		if !errors.Is(err, unix.EINTR) && !errors.Is(err, unix.EAGAIN) {
			return max(n, 0)
		}
	}
	return 0
}

// keepEarlyEnd saves a Ctrl-D that was typed before the prompt appeared, while
// the terminal still gathers lines. Raw mode would turn it into a NUL.
func (in *input) keepEarlyEnd() {
	if !in.pending() {
		return
	}
	if b, ok := in.next(0); ok {
		in.putBack(string([]byte{b}))
	} else {
		in.putBack(string(keyCtrlD))
	}
}

// putBack makes text the next thing to be read.
func (in *input) putBack(text string) { in.unread = append([]byte(text), in.unread...) }

// firstReadable waits for one of some files to have input, and gives -1 if none
// does. It uses select because poll does not work on the terminals of macOS.
func firstReadable(limit time.Duration, files ...int) int {
	for {
		var set unix.FdSet
		highest := 0
		for _, file := range files {
			set.Set(file)
			highest = max(highest, file)
		}
		var timeout *unix.Timeval
		if limit != forever {
			timeout = new(unix.NsecToTimeval(limit.Nanoseconds()))
		}
		_, err := unix.Select(highest+1, &set, nil, nil, timeout)
		if errors.Is(err, unix.EINTR) {
			continue
		}
		for _, file := range files {
			if err == nil && set.IsSet(file) {
				return file
			}
		}
		return -1
	}
}
