// Package walk turns the file names that an operator was given into paths, and
// walks the folders among them.
package walk

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/sys/unix"

	"marceau/internal/pipeline/op"
	"marceau/internal/stream/diag"
	"marceau/internal/syntax"
	"marceau/internal/sys/account"
	"marceau/internal/types/file"
	"marceau/internal/types/wildcard"
	"marceau/internal/value"
)

// Matches is what some names stand for.
type Matches struct {
	// Paths is absolute, sorted and not empty. A path that was named twice is there twice.
	Paths []file.Path
	// Missing has an error for each plain name that does not exist.
	Missing []error
}

// Match expands Path arguments; with none it gives the current folder. It fails
// if nothing matches.
func Match(c *op.Call, args []op.Argument) (Matches, error) {
	if len(args) == 0 {
		return Matches{Paths: []file.Path{file.NewPath(c.Shell.Dir())}}, nil
	}
	var m Matches
	var written []string
	for _, arg := range args {
		if err := c.Thread.Try(func() { m.addArgument(c, arg.Syntax) }); err != nil {
			return m, locate(err, arg.Syntax)
		}
		span := arg.Syntax.Where()
		written = append(written, span.Source.Text[span.Start:span.End])
	}
	switch {
	case len(m.Paths) > 0:
		slices.SortFunc(m.Paths, file.Order)
		return m, nil
	case len(m.Missing) == 1 && len(args) == 1:
		return m, m.Missing[0]
	}
	return m, diag.At(args[0].Syntax, "%w %s", errNoMatch, strings.Join(written, " or "))
}

var errNoMatch = errors.New("no file matches")

// Optional takes the outcome of Match, and forgives the names that do not exist. Paths may then be empty.
func (m Matches) Optional(err error) (Matches, error) {
	if err != nil && !errors.Is(err, errNoMatch) && !slices.Contains(m.Missing, err) {
		return m, err
	}
	m.Missing = slices.DeleteFunc(m.Missing, func(missing error) bool {
		raised, ok := errors.AsType[*value.Exception](missing)
		return ok && raised.Class == value.FileNotFoundError
	})
	if len(m.Paths) == 0 && len(m.Missing) > 0 {
		return m, m.Missing[0]
	}
	return m, nil
}

// Folder gives the folder that an argument stands for, and fails unless there is just one.
func Folder(c *op.Call, arg op.Argument) (string, error) {
	m, err := Match(c, []op.Argument{arg})
	if err != nil {
		return "", err
	} else if len(m.Missing) > 0 {
		return "", m.Missing[0]
	}
	first := string(m.Paths[0])
	folders := slices.DeleteFunc(m.Paths, func(path file.Path) bool {
		return !file.Is(c.Thread, string(path), unix.S_IFDIR)
	})
	switch len(folders) {
	case 0:
		return "", diag.At(arg.Syntax, "%s is not a folder", first)
	case 1:
		return string(folders[0]), nil
	}
	return "", diag.At(arg.Syntax, "wants one folder, but %d match, such as %s and %s", len(folders), folders[0],
		folders[1])
}

// Name gives the name of an output or a script, which gets ~ but no wildcards
// and need not exist. It may be relative: see value.Thread.Path.
func Name(c *op.Call, arg op.Argument) (name string, err error) {
	err = c.Thread.Try(func() {
		if word, ok := arg.Syntax.(*syntax.Word); ok {
			name = readWord(c, word).text
			warnOfUnset(c, word, name)
		} else {
			name = value.ToPath(evaluate(c, arg.Syntax))
		}
	})
	return name, locate(err, arg.Syntax)
}

func locate(err error, arg syntax.Arg) error {
	if _, raised := errors.AsType[*value.Exception](err); raised {
		return diag.Locate(err, arg.Where(), "")
	}
	return err
}

func evaluate(c *op.Call, arg syntax.Arg) any {
	v, err := op.Evaluate(c.Thread, c.Scope, arg)
	if err != nil {
		panic(err)
	}
	return v
}

func (m *Matches) addArgument(c *op.Call, arg syntax.Arg) {
	if word, ok := arg.(*syntax.Word); ok {
		for _, word := range alternatives(c, word) {
			m.addWord(c, word)
		}
		return
	}
	names := evaluate(c, arg)
	switch names.(type) {
	case string, value.Bytes:
		names = value.Tuple{names}
	case value.Iterable:
	default:
		names = value.Tuple{names}
	}
	for name := range value.Each(c.Thread, names) {
		m.addPlain(c, arg, value.ToPath(name))
	}
}

func (m *Matches) addPlain(c *op.Call, arg syntax.Arg, name string) {
	if path, err := find(c, name); err != nil {
		m.Missing = append(m.Missing, locate(file.Error(name, err), arg))
	} else {
		m.Paths = append(m.Paths, path)
	}
}

// find gives the path of a name that exists, be it as a dangling link.
func find(c *op.Call, name string) (file.Path, error) {
	path := c.Thread.Path(name)
	if path != "" {
		path = filepath.Clean(path)
	}
	_, err := os.Lstat(path)
	return file.Path(path), err
}

func (m *Matches) addWord(c *op.Call, word *syntax.Word) {
	w := readWord(c, word)
	if _, plain := wildcard.Literal(w.pattern); plain {
		m.addPlain(c, word, w.text)
		return
	}
	pattern := w.pattern
	if !filepath.IsAbs(pattern) {
		pattern = wildcard.Escape(c.Shell.Dir()) + "/" + pattern
	}
	exact, err := find(c, w.text)
	var found []string
	if err != nil || w.bareWildcard {
		found = file.Glob{Thread: c.Thread, Deep: true, Hidden: true}.Find(filepath.Clean(pattern))
	}
	// A name such as scan[1].png that matches nothing still means itself.
	if len(found) == 0 && err == nil {
		m.Paths = append(m.Paths, exact)
	}
	slices.Sort(found)
	for _, path := range slices.Compact(found) {
		m.Paths = append(m.Paths, file.NewPath(path))
	}
}

// reading is a word as a name and as a pattern, both with ~ expanded.
type reading struct {
	text, pattern string
	bareWildcard  bool // A wildcard stands outside quotes.
}

func readWord(c *op.Call, word *syntax.Word) reading {
	var w reading
	for _, part := range expandVariables(c, evaluateParts(c, word)) {
		text := part.Text
		w.text += text
		if isLiteral(part) {
			text = wildcard.Escape(text)
		}
		w.pattern += text
		w.bareWildcard = w.bareWildcard || part.Quoting == syntax.Bare && strings.ContainsAny(text, "*?[")
	}
	if !strings.HasPrefix(w.text, "~") || isLiteral(word.Parts[0]) {
		return w
	}
	if _, err := find(c, w.text); err == nil && word.Parts[0].Quoting != syntax.Bare {
		return w
	}
	tilde, _, _ := strings.Cut(w.text, "/")
	home := account.ExpandTilde(c.Shell.Environ(), tilde)
	if rest, ok := strings.CutPrefix(w.pattern, tilde); ok && home != tilde {
		w.text, w.pattern = home+w.text[len(tilde):], wildcard.Escape(home)+rest
	}
	return w
}

func isLiteral(part syntax.Part) bool {
	return part.Quoting == syntax.Computed || part.Quoting == syntax.Escaped || part.Quoting == syntax.Given
}
