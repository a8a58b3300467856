package outfile

import (
	"errors"
	"slices"
	"strings"

	"golang.org/x/sys/unix"
)

// contentAttributes vouch for a file's old content, so they must not pass to the new.
var contentAttributes = []string{"security.capability", "security.ima", "security.evm"}

// copyAttributes gives a file just the extended attributes of another. On Linux, the ACL is one.
func copyAttributes(from, to string) error {
	wanted, err := attributes(from)
	if err != nil {
		return err
	}
	present, err := attributes(to)
	if err != nil {
		return err
	}
	// A new file may have inherited an ACL from its folder.
	for name := range present {
		if _, keep := wanted[name]; keep {
			continue
		}
		if err := unix.Removexattr(to, name); err != nil {
			return err
		}
	}
	for name, content := range wanted {
		if old, has := present[name]; has && old == content {
			continue
		}
		if err := unix.Setxattr(to, name, []byte(content), 0); err != nil {
			return err
		}
	}
	return nil
}

func attributes(path string) (map[string]string, error) {
	names, err := fetch(func(into []byte) (int, error) { return unix.Listxattr(path, into) })
	if err != nil && !errors.Is(err, unix.ENOTSUP) {
		return nil, err
	}
	found := map[string]string{}
	for name := range strings.SplitSeq(names, "\x00") {
		if name == "" || slices.Contains(contentAttributes, name) {
			continue
		}
		found[name], err = fetch(func(into []byte) (int, error) { return unix.Getxattr(path, name, into) })
		if err != nil {
			return nil, err
		}
	}
	return found, nil
}

// fetch makes a system call that gives the size of its answer when it has no buffer.
func fetch(call func(into []byte) (int, error)) (string, error) {
	size, err := call(nil)
	if err != nil || size == 0 {
		return "", err
	}
	answer := make([]byte, size)
	size, err = call(answer)
	if err != nil {
		return "", err
	}
	return string(answer[:size]), nil
}
