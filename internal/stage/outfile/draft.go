package outfile

import (
	"cmp"
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"syscall"

	"marceau/internal/pipeline/op"
	"marceau/internal/storage/spool"
	"marceau/internal/stream/diag"
)

// draft is the new content of an existing file, until the command ends.
type draft struct {
	call   *op.Call
	name   string // The old file, as the user named it.
	target string // Its real path.
	old    fs.FileInfo
	path   string
	// unnamed is the draft while it is in no folder, where no listing shows it
	// and no crash leaves it behind. It goes to path when a writer closes it.
	unnamed *os.File
	writers int
	spoilt  bool
	// filled is set once a writer has given it a row, or a program a byte.
	filled bool
	// published is set if it has taken the old file's place before the command's end.
	published bool
}

// longestStem keeps a draft's name within what a file system takes.
const longestStem = 200

// newDraft starts a draft beside the old file or, if that folder is closed to
// us, among the temporary files.
func newDraft(c *op.Call, name, target string, old fs.FileInfo) (d *draft, file *os.File, err error) {
	d = &draft{call: c, name: name, target: target, old: old}
	stem := filepath.Base(target)
	if len(stem) > longestStem {
		stem = strings.ToValidUTF8(stem[:longestStem], "")
	}
	for _, dir := range []string{filepath.Dir(target), cmp.Or(c.Shell.Environ().Get("TMPDIR"), "/tmp")} {
		d.path = filepath.Join(dir, stem+".partial-"+strings.ToLower(rand.Text()[:8]))
		d.unnamed = spool.CreateUnnamed(dir)
		if d.unnamed != nil {
			return d, d.unnamed, nil
		}
		file, err = os.OpenFile(d.path, os.O_WRONLY|os.O_APPEND|os.O_CREATE|os.O_EXCL, 0o600)
		if !errors.Is(err, fs.ErrPermission) && !errors.Is(err, syscall.EROFS) {
			break
		}
	}
	return d, file, err
}

// reopen serves a later writer of the same file in the same command.
func (d *draft) reopen(appending bool) (*os.File, error) {
	if err := d.takeName(); err != nil {
		return nil, err
	}
	flag := os.O_WRONLY | os.O_APPEND
	if !appending && d.writers == 0 {
		flag |= os.O_TRUNC
	}
	return os.OpenFile(d.path, flag, 0)
}

func (d *draft) takeName() error {
	if d.unnamed == nil {
		return nil
	}
	defer func() { d.unnamed = nil }()
	return spool.LinkUnnamed(d.unnamed, d.path)
}

func (d *draft) release(failure error) error {
	err := d.takeName()
	d.writers--
	d.spoilt = d.spoilt || failure != nil || err != nil
	return err
}

// publish renames the draft, which is open as file, while it is still being written.
func (d *draft) publish(file *os.File) error {
	if d.published {
		return nil
	}
	err := d.takeName()
	if err == nil {
		err = d.imitate(file)
	}
	if err == nil {
		err = os.Rename(d.path, d.target)
	}
	if err != nil {
		return fmt.Errorf("cannot replace %s yet: %w", d.name, err)
	}
	d.published, d.path = true, d.target
	return nil
}

// finish puts the draft in the old file's place, or says why not.
func (d *draft) finish(failure error, inPlace bool) error {
	if d.published {
		return nil
	}
	command := d.call.Command
	if failure != nil || d.spoilt || inPlace && command.Status() != 0 || !d.filled && command.HasErred() {
		// Not an error of its own, which would hide the status of the real one.
		command.Report(d.locate(fmt.Errorf("%s is left as it was%s", d.name, d.keep())))
		return nil
	}
	if err := d.replace(inPlace); err != nil {
		if cause, ok := errors.AsType[syscall.Errno](err); ok {
			err = cause
		}
		return d.locate(fmt.Errorf("cannot replace %s: %w%s", d.name, err, d.keep()))
	}
	return nil
}

func (d *draft) locate(err error) *diag.Error {
	return diag.Locate(err, d.call.Syntax.Span, d.call.Name())
}

// keep gives the end of a message that says where the draft is. One without rows is removed.
func (d *draft) keep() string {
	if info, err := os.Stat(d.path); err != nil ||
		(info.Size() == 0 || !d.filled && !d.spoilt) && os.Remove(d.path) == nil {
		return ""
	}
	return "; what was written is in " + d.path
}

// replace renames the draft, which is one step. Where that cannot be done, as for
// a mount point, or would give the file another owner or other attributes, it copies instead.
func (d *draft) replace(inPlace bool) error {
	file, err := os.Open(d.path)
	if err != nil {
		return err
	}
	defer func() { _ = file.Close() }()
	// The data of an edit in place exists nowhere else, so it is worth the wait.
	if inPlace {
		if err := file.Sync(); err != nil {
			return err
		}
	}
	if d.imitate(file) == nil && os.Rename(d.path, d.target) == nil {
		return nil
	}
	target, err := os.OpenFile(d.target, os.O_WRONLY, 0)
	if err != nil {
		return err
	}
	if err := errors.Join(overwrite(target, file), target.Close()); err != nil {
		return err
	}
	return os.Remove(d.path)
}

// imitate gives the draft the owner, group, extended attributes and mode of the old file.
func (d *draft) imitate(file *os.File) error {
	info, err := file.Stat()
	if err != nil {
		return err
	}
	old, now := d.old.Sys().(*syscall.Stat_t), info.Sys().(*syscall.Stat_t)
	if old.Uid != now.Uid || old.Gid != now.Gid {
		if err := file.Chown(int(old.Uid), int(old.Gid)); err != nil {
			return err
		}
	}
	if err := copyAttributes(d.target, d.path); err != nil {
		return err
	}
	return file.Chmod(d.old.Mode())
}
