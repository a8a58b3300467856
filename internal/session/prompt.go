package session

import (
	"path/filepath"
	"strings"

	"marceau/internal/state/workspace"
	"marceau/internal/syntax"
	"marceau/internal/types/color"
	"marceau/internal/value"
	"marceau/parser"
)

// stockPrompt is PROMPT until it is assigned.
func (s *Session) stockPrompt() *value.List {
	piece := func(text string) any {
		lambda, err := parser.ParseExpression(&syntax.Source{Name: "<stock prompt>", Text: text})
		if err != nil {
			panic(err)
		}
		return s.globals.Scope().Function(lambda.(*syntax.Lambda))
	}
	return &value.List{Items: []any{
		color.Color{R: 4, G: 2}, piece("lambda: WORKSPACE and WORKSPACE + ' '"),
		color.Color{G: 3}, piece("lambda: USER + '@' + HOST.partition('.')[0] + ' '"),
		color.Color{G: 2, B: 5, Style: color.Bold}, piece("lambda: PROMPT_DIR"),
		"$ ",
	}}
}

// promptDir is the current folder, with the home folder shortened to ~. In a named
// workspace, it is shown from that one's home instead.
func (s *Session) promptDir() string {
	if current := workspace.Current(s); current.Name != "" {
		if rest, inside := within(s.Dir(), current.Home); inside && current.Home != "" {
			return rest
		}
		return s.Dir()
	}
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
