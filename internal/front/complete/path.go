package complete

import (
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"unicode"

	"marceau/internal/front/line"
	"marceau/internal/syntax/lex"
	"marceau/internal/sys/account"
	"marceau/internal/value"
)

// filter says whether an entry that is no folder is offered.
type filter func(path string) bool

func anyEntry(string) bool { return true }

func folder(string) bool { return false }

func runnable(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.Mode().IsRegular() && info.Mode()&0o111 != 0
}

// paths offers entries of the folder typed so far. Case matters unless that would leave none.
func (c completer) paths(wanted filter) []line.Choice {
	dir, prefix := filepath.Split(c.current.text)
	if dir == "" && c.current.first == lex.Bare && strings.HasPrefix(prefix, "~") {
		return c.named(homes(), "/", nil)
	}
	if c.current.first != lex.DoubleQuoted && c.current.first != lex.Escaped {
		dir = account.ExpandTilde(c.shell.Environ(), dir)
	}
	entries, err := os.ReadDir(c.thread.Path(dir + "."))
	if err != nil {
		dir = os.Expand(dir, c.variableText)
		entries, _ = os.ReadDir(c.thread.Path(dir + ".")) // A folder that cannot be read offers nothing.
	}
	offer := func(matches func(name string) bool) (choices []line.Choice) {
		for _, entry := range entries {
			name := entry.Name()
			switch path := c.thread.Path(dir + name); {
			case !matches(name):
			case isFolder(entry, path):
				choices = append(choices, line.Choice{Text: c.withName(prefix, name) + "/", Label: name + "/"})
			case wanted(path):
				choices = append(choices,
					line.Choice{Text: c.withName(prefix, name), Ending: c.openQuote + " ", Label: name})
			}
		}
		return choices
	}
	if exact := offer(func(name string) bool { return strings.HasPrefix(name, prefix) }); len(exact) > 0 ||
		c.current.quoted {
		return exact
	}
	return offer(func(name string) bool { return strings.HasPrefix(strings.ToLower(name), strings.ToLower(prefix)) })
}

func (c completer) variableText(name string) string {
	if text, ok := c.shell.Environ().Lookup(name); ok {
		return text
	}
	switch v, _ := c.shell.Variable(name); v := v.(type) {
	case string:
		return v
	case value.PathLike:
		return v.FSPath()
	}
	return "$" + name
}

func isFolder(entry fs.DirEntry, path string) bool {
	if entry.Type()&fs.ModeSymlink == 0 {
		return entry.IsDir()
	}
	return isFolderAt(path)
}

func isFolderAt(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}

// withName gives the current word with a name in place of the prefix that it ends in.
func (c completer) withName(prefix, name string) string {
	typed := c.typed()
	if c.current.quoted {
		return typed + quote(name[len(prefix):], c.openQuote)
	}
	dir := typed[:strings.LastIndexByte(typed, '/')+1]
	if dir == "" && strings.ContainsAny(name[:1], "-~#") { // It would be a flag, a home or a comment.
		dir = "./"
	}
	return dir + quote(name, "")
}

// quote writes text so that it stays text, inside an open quote or, given "", outside any.
func quote(text, open string) string {
	var quoted []byte
	for _, char := range value.Chars(text) {
		plain := string(value.AppendChar(nil, char))
		switch {
		case open == `'` && char == '\'', open == `"` && strings.ContainsRune("\"\\$`", char):
			plain = open + `\` + plain + open
		case open != "":
		case char == '\n',
			unicode.IsSpace(char) && strings.HasSuffix(text, plain): // A backslash might continue the line.
			plain = "'" + plain + "'"
		case needsBackslash(char):
			plain = `\` + plain
		}
		quoted = append(quoted, plain...)
	}
	return string(quoted)
}

// needsBackslash includes the invisible spaces and the typographic marks that the lexer looks out for.
func needsBackslash(char rune) bool {
	return unicode.IsSpace(char) || strings.ContainsRune("$!\"&'()*:;<>?@[\\`{|\u200b\ufeff−", char) ||
		char > unicode.MaxASCII && unicode.In(char, unicode.Pd, unicode.Quotation_Mark)
}

// programs lists those on PATH that the current word starts.
func (c completer) programs() (names []string) {
	for _, dir := range filepath.SplitList(c.shell.Environ().Get("PATH")) {
		dir = c.thread.Path(filepath.Clean(dir))
		entries, _ := os.ReadDir(dir) // PATH often names folders that are not there.
		for _, entry := range entries {
			if strings.HasPrefix(entry.Name(), c.current.text) && runnable(filepath.Join(dir, entry.Name())) {
				names = append(names, entry.Name())
			}
		}
	}
	return names
}

// homes lists ~NAME for the local users. The standard library has no way to list users.
func homes() (names []string) {
	users, _ := os.ReadFile("/etc/passwd")
	for user := range strings.Lines(string(users)) {
		if name, _, ok := strings.Cut(user, ":"); ok && !strings.HasPrefix(name, "#") {
			names = append(names, "~"+name)
		}
	}
	return names
}
