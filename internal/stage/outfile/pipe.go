package outfile

import (
	"context"
	"errors"
	"os"
	"syscall"
	"time"

	"marceau/internal/value"
)

// readerPoll is how often a named pipe is tried until it has a reader. A
// blocking open could not be interrupted.
const readerPoll = 10 * time.Millisecond

func (f *File) openPipe(t *value.Thread, path string) error {
	for {
		pipe, err := os.OpenFile(path, os.O_WRONLY|syscall.O_NONBLOCK, 0)
		if errors.Is(err, syscall.ENXIO) {
			err = t.Sleep(readerPoll)
			if err == nil {
				continue
			}
		}
		if err != nil {
			return err
		}
		stop := context.AfterFunc(t.Context(), func() { _ = pipe.Close() })
		f.os, f.MayBlock = pipe, true
		f.release = func(error) error {
			stop()
			return nil
		}
		return nil
	}
}
