package archive

import (
	"archive/tar"
	"bytes"
	"os"
	"path/filepath"
	"testing"
)

func archiveOf(t *testing.T, headers ...tar.Header) []byte {
	var data bytes.Buffer
	w := tar.NewWriter(&data)
	for _, header := range headers {
		if err := w.WriteHeader(&header); err != nil {
			t.Fatal(err)
		}
		_, _ = w.Write(make([]byte, header.Size))
	}
	_ = w.Close()
	return data.Bytes()
}

func TestNothingEscapes(t *testing.T) {
	outside := t.TempDir()
	inside := filepath.Join(filepath.Dir(outside), "inside")
	if os.Mkdir(inside, 0o755) != nil || os.Symlink(outside, inside+"/link") != nil {
		t.Fatal("cannot set up")
	}
	refused := []tar.Header{
		{Name: "../" + filepath.Base(outside) + "/x"}, {Name: outside + "/x"}, {Name: "link/x"}, {Name: "link/d/"},
		{Name: "s", Typeflag: tar.TypeSymlink, Linkname: outside}, {Name: "p", Typeflag: tar.TypeFifo},
	}
	data := archiveOf(t, append(refused, tar.Header{Name: "good", Mode: 0o4755, Size: 1})...)
	var skipped []error
	err := Unpack(bytes.NewReader(data), inside, func(err error) { skipped = append(skipped, err) })
	if escaped, _ := os.ReadDir(outside); err != nil || len(skipped) != len(refused) || len(escaped) > 0 {
		t.Errorf("failed with %v, skipped %v, and let out %v", err, skipped, escaped)
	}
	if info, err := os.Stat(inside + "/good"); err != nil || info.Mode() != 0o755 {
		t.Errorf("the good file is %v, %v", info, err)
	}
}

func TestAFileCutShortReplacesNothing(t *testing.T) {
	folder := t.TempDir()
	if err := os.WriteFile(folder+"/a", []byte("old"), 0o644); err != nil {
		t.Fatal(err)
	}
	data := archiveOf(t, tar.Header{Name: "a", Size: 5000})
	err := Unpack(bytes.NewReader(data[:2000]), folder, func(err error) { t.Error(err) })
	content, _ := os.ReadFile(folder + "/a")
	if files, _ := os.ReadDir(folder); err == nil || string(content) != "old" || len(files) != 1 {
		t.Errorf("failed with %v, and left %q and %v", err, content, files)
	}
}
