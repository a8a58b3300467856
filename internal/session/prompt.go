package session

import (
	"path/filepath"
	"strings"

	"marceau/internal/value"
)

// stockPrompt is PROMPT until it is assigned.
func stockPrompt() *value.List {
	piece := func(name, help string, text func(variable func(string) string) string) any {
		return value.Worldly(name+"()", help, func(t *value.Thread, _ []any) any {
			return text(func(name string) string {
				v, _ := t.Host.Variable(name)
				return value.Str(v)
			})
		})
	}
	return &value.List{Items: []any{
		piece("workspace", "The name of the workspace, unless it is the default.", func(variable func(string) string) string {
			return strings.TrimLeft(variable("WORKSPACE")+" ", " ")
		}),
		piece("user_at_host", "Who and where you are.", func(variable func(string) string) string {
			host, _, _ := strings.Cut(variable("HOST"), ".")
			return variable("USER") + "@" + host + " "
		}),
		piece("folder", "PROMPT_DIR.", func(variable func(string) string) string { return variable("PROMPT_DIR") }),
		"$ ",
	}}
}

// promptDir is the current folder, with the home folder shortened to ~.
func (s *Session) promptDir() string {
	home, _ := s.Variable("HOME")
	if rest, inside := within(s.Dir(), value.Str(home)); inside && home != "/" {
		return filepath.Join("~", rest)
	}
	return s.Dir()
}

// within gives a folder's path from a base, if it is the base or lies below it.
func within(dir, base string) (rest string, inside bool) {
	base, err := filepath.EvalSymlinks(base) // The current folder has no links in it.
	if err != nil {
		return "", false
	}
	rest, inside = strings.CutPrefix(dir+"/", strings.TrimSuffix(base, "/")+"/")
	return strings.TrimSuffix(rest, "/"), inside
}
