package worker

import (
	"fmt"
	"os"

	"marceau/internal/remote/archive"
	"marceau/internal/remote/wire"
	"marceau/internal/types/file"
	"marceau/internal/value"
)

func (w *worker) takeFiles(t *value.Thread, folder string) (err error) {
	t.Wait(func() { err = archive.Unpack(&wire.DataReader{Next: w.next, Last: wire.Done}, folder, w.skip) })
	return err
}

func (w *worker) sendFiles(t *value.Thread, names []string) error {
	var paths []string
	for _, name := range names {
		found := match(t, name)
		if len(found) == 0 {
			w.skip(fmt.Errorf("no file matches %s", name))
		}
		paths = append(paths, found...)
	}
	output := untilInterrupted{t, wire.Writer{To: w.output, Kind: wire.Data}}
	return archive.Pack(output, archive.List(t, paths, w.skip), w.skip)
}

// match lets a name such as scan[1].png mean itself, if there is such a file.
func match(t *value.Thread, name string) []string {
	if _, err := os.Lstat(name); err == nil {
		return []string{name}
	}
	return file.Glob{Thread: t, Deep: true, Hidden: true}.Find(name)
}

type untilInterrupted struct {
	thread *value.Thread
	to     wire.Writer
}

func (u untilInterrupted) Write(data []byte) (int, error) {
	if err := u.thread.Interrupted(); err != nil {
		return 0, err
	}
	return u.to.Write(data)
}
