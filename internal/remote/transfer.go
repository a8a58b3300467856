package remote

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"

	"marceau/internal/pipeline/op"
	"marceau/internal/remote/archive"
	"marceau/internal/remote/cluster"
	"marceau/internal/remote/wire"
)

// Upload copies local files into a folder on every host.
func Upload(c *op.Call, launches []cluster.Launch, folder string, paths []string) error {
	w, err := newPool(c, wire.Upload, []byte(folder))
	if err != nil {
		return err
	}
	entries := archive.List(c.Thread, paths, func(err error) { _ = c.Reject(op.NoRow, err) })
	return w.run(launches, func(l *link) error {
		l.helpers.Go(func() {
			err := archive.Pack(wire.Writer{To: l.input, Kind: wire.Data}, entries, l.skip)
			if err == nil {
				_ = wire.Send(l.input, wire.Done, nil)
				return
			}
			// If it is the worker that has gone, its output will say how.
			if !errors.Is(err, os.ErrClosed) && !errors.Is(err, syscall.EPIPE) {
				l.skip(err)
			}
			_ = l.input.Close()
		})
		return l.listen()
	})
}

// Download copies what some names match on each host into a folder of its own.
func Download(c *op.Call, launches []cluster.Launch, folder string, names []string) error {
	w, err := newPool(c, wire.Download, []byte(strings.Join(names, "\x00")))
	if err != nil {
		return err
	}
	return w.run(launches, func(l *link) error {
		own := filepath.Join(folder, folderName(l.Host, launches))
		if err := os.Mkdir(own, 0o777); err != nil && !errors.Is(err, fs.ErrExist) {
			return err
		}
		return archive.Unpack(&wire.DataReader{Next: l.next, Last: wire.End}, own, l.skip)
	})
}

// folderName is the host's name, with its port if only that tells it from another.
func folderName(host cluster.Host, all []cluster.Launch) string {
	name := host.Name
	if slices.ContainsFunc(all, func(other cluster.Launch) bool {
		return other.Host.Name == name && other.Host != host
	}) {
		name = host.String()
	}
	return strings.ReplaceAll(name, "/", "%2F")
}
