// Package e2e runs the real marceau binary for tests. Its own tests run the
// files in testdata and the examples in the documentation.
package e2e

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"
)

// binaryVariable names a binary to test in place of one built from the source.
const binaryVariable = "MARCEAU_TEST_BINARY"

// buildDir holds the binary while Main runs.
var buildDir string

// Main runs a package's tests, and removes the binary after them. A package
// that uses this one calls it from TestMain.
func Main(m *testing.M) {
	var err error
	buildDir, err = os.MkdirTemp("", "marceau-e2e-")
	if err != nil {
		panic(err)
	}
	defer os.RemoveAll(buildDir)
	m.Run()
}

// Binary gives the path of marceau, which is built on first use, with the race
// detector if the tests have it.
func Binary(tb testing.TB) string {
	tb.Helper()
	path, err := binary()
	if err != nil {
		tb.Fatal(err)
	}
	return path
}

var binary = sync.OnceValues(func() (string, error) {
	if path := os.Getenv(binaryVariable); path != "" {
		if !filepath.IsAbs(path) {
			path = filepath.Join(root(), path)
		}
		_, err := os.Stat(path)
		return path, err
	}
	if buildDir == "" {
		return "", errors.New("call e2e.Main from this package's TestMain")
	}
	if err := dependOnSources(); err != nil {
		return "", err
	}
	path := filepath.Join(buildDir, "marceau")
	build := exec.Command("go", "build", fmt.Sprint("-race=", raceEnabled), "-buildvcs=false", "-o", path,
		"./cmd/marceau")
	build.Dir = root()
	if output, err := build.CombinedOutput(); err != nil {
		return "", fmt.Errorf("building marceau: %w\n%s", err, output)
	}
	return path, nil
})

// dependOnSources opens every folder of the module. go test watches what a test
// opens, and would otherwise reuse a cached result after the source has changed.
func dependOnSources() error {
	return filepath.WalkDir(root(), func(path string, entry fs.DirEntry, err error) error {
		if err == nil && entry.IsDir() && path != root() && strings.HasPrefix(entry.Name(), ".") {
			return filepath.SkipDir
		}
		return err
	})
}

// root is the folder that holds go.mod.
var root = sync.OnceValue(func() string {
	dir, _ := os.Getwd()
	for ; dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if _, err := os.Stat(filepath.Join(dir, "go.mod")); err == nil {
			break
		}
	}
	return dir
})
