package file

import (
	"io/fs"
	"os"
	"strings"

	"marceau/internal/types/wildcard"
	"marceau/internal/value"
)

// Glob finds the paths that fit a pattern. It passes over folders that it cannot read.
type Glob struct {
	Thread *value.Thread
	// Root is the absolute folder that a relative pattern starts from.
	Root string
	// Deep makes a part ** stand for any number of folders. It enters no link.
	Deep bool
	// Hidden lets a wildcard match a leading dot.
	Hidden bool
}

// Find gives the paths, written as the pattern writes them. A pattern that ends
// in a slash, or in **, finds folders only.
func (g Glob) Find(pattern string) []string {
	if rest, absolute := strings.CutPrefix(pattern, "/"); absolute {
		return g.under(nil, "/", rest)
	}
	return g.under(nil, "", pattern)
}

// under appends the matches in a folder, which is empty or ends in a slash.
func (g Glob) under(found []string, folder, pattern string) []string {
	g.Thread.Poll()
	part, rest, more := strings.Cut(pattern, "/")
	if name, plain := wildcard.Literal(part); plain {
		if more {
			return g.under(found, folder+name+"/", rest)
		}
		if _, err := os.Lstat(g.locate(folder + name)); err == nil {
			found = append(found, folder+name)
		}
		return found
	}
	deep := g.Deep && part == "**"
	if deep {
		found = g.under(found, folder, rest)
	}
	entries, _ := os.ReadDir(g.locate(folder))
	for _, entry := range entries {
		switch name := entry.Name(); {
		case name[0] == '.' && !g.Hidden && part[0] != '.' || !wildcard.Match(part, name):
		case deep && entry.IsDir():
			found = g.under(found, folder+name+"/", pattern)
		case deep:
		case !more:
			found = append(found, folder+name)
		case entry.Type()&(fs.ModeDir|fs.ModeSymlink) != 0:
			found = g.under(found, folder+name+"/", rest)
		}
	}
	return found
}

func (g Glob) locate(path string) string {
	if strings.HasPrefix(path, "/") {
		return path
	}
	return g.Root + "/" + path
}
