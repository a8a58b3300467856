package outfile

import (
	"errors"
	"maps"
	"os"
	"path/filepath"
	"testing"

	"golang.org/x/sys/unix"
)

func create(t *testing.T, content string) *os.File {
	t.Helper()
	file, err := os.Create(filepath.Join(t.TempDir(), "f"))
	if err == nil {
		t.Cleanup(func() { _ = file.Close() })
		_, err = file.WriteString(content)
	}
	if err != nil {
		t.Fatal(err)
	}
	return file
}

func TestOverwriteGrowsAndShrinks(t *testing.T) {
	for _, want := range []string{"", "ab", "abcdefgh"} {
		target := create(t, "12345")
		err := overwrite(target, create(t, want))
		if got, _ := os.ReadFile(target.Name()); err != nil || string(got) != want {
			t.Errorf("got %q and %v, not %q", got, err, want)
		}
	}
}

func TestAttributesBecomeThoseOfTheOldFile(t *testing.T) {
	old, fresh := create(t, "").Name(), create(t, "").Name()
	err := errors.Join(unix.Setxattr(old, "user.kept", []byte("1"), 0),
		unix.Setxattr(fresh, "user.stray", []byte("2"), 0))
	if err != nil {
		t.Skip("no extended attributes here: ", err)
	}
	err = copyAttributes(old, fresh)
	want, _ := attributes(old)
	if got, _ := attributes(fresh); err != nil || got["user.kept"] != "1" || !maps.Equal(got, want) {
		t.Errorf("got %v and %v, not %v", got, err, want)
	}
}
