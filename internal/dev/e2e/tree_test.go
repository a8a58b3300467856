package e2e

import (
	"go/parser"
	"go/token"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
)

// layers lists the folders of internal/, and the packages beside it. Each imports only those before it.
var layers = []string{
	"base", "sys", "syntax", "parser", "value", "stream", "types", "eval", "storage", "format", "pipeline", "stage",
	"database", "remote", "state", "builtins", "ops", "session", "front", "shell", "cmd", "dev",
}

// layerOf gives the place in layers of a path from the root, or -1.
func layerOf(path string) int {
	folder, _, _ := strings.Cut(strings.TrimPrefix(path, "internal/"), "/")
	return slices.Index(layers, folder)
}

// sourceFiles lists the Go files, but not the tests, by their paths from the root.
func sourceFiles(t *testing.T) []string {
	var paths []string
	err := filepath.WalkDir(root(), func(path string, _ fs.DirEntry, err error) error {
		if strings.HasSuffix(path, ".go") && !strings.HasSuffix(path, "_test.go") {
			paths = append(paths, strings.TrimPrefix(path, root()+"/"))
		}
		return err
	})
	if err != nil || len(paths) == 0 {
		t.Fatalf("found no source: %v", err)
	}
	return paths
}

func TestImportsGoOneWay(t *testing.T) {
	for _, path := range sourceFiles(t) {
		if layerOf(path) < 0 {
			t.Errorf("%s is in no layer", path)
			continue
		}
		file, err := parser.ParseFile(token.NewFileSet(), filepath.Join(root(), path), nil, parser.ImportsOnly)
		if err != nil {
			t.Fatal(err)
		}
		for _, spec := range file.Imports {
			imported, _ := strconv.Unquote(spec.Path.Value)
			if ours, ok := strings.CutPrefix(imported, "marceau/"); ok && layerOf(ours) > layerOf(path) {
				t.Errorf("%s imports %s, which is in a later layer", path, ours)
			}
		}
	}
}

func TestArchitecturePageAgreesWithTheTree(t *testing.T) {
	page, err := os.ReadFile(filepath.Join(root(), "docs", "architecture.md"))
	if err != nil {
		t.Fatal(err)
	}
	tree, _, _ := strings.Cut(string(page), "\n## One command")
	for _, path := range sourceFiles(t) {
		folder, inside := strings.CutPrefix(filepath.Dir(path), "internal/")
		if inside && !strings.Contains(tree, "`"+folder+"`") {
			t.Errorf("the page does not name the folder of %s", path)
		}
	}
	for _, named := range regexp.MustCompile("`([a-z0-9]+(?:/[a-z0-9]+)+)`").FindAllStringSubmatch(tree, -1) {
		if _, err := os.Stat(filepath.Join(root(), "internal", named[1])); err != nil {
			t.Errorf("the page names %s, which is not in the tree", named[1])
		}
	}
}
