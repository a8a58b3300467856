package ops

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"marceau/internal/base/textual"
	"marceau/internal/pipeline/op"
	"marceau/internal/stage/program"
	"marceau/internal/stage/walk"
	"marceau/internal/stream/diag"
	"marceau/internal/syntax"
	"marceau/internal/types/file"
	"marceau/parser"
)

func sourceInBash(c *op.Call, name string) (op.Stage, error) {
	path := c.Thread.Path(walk.FindLibrary(c, name))
	if _, err := os.Stat(path); err != nil {
		return op.Stage{}, file.Error(name, err)
	}
	var args []string
	for _, arg := range c.All("ARG") {
		texts, err := program.Arguments(c, arg.Syntax)
		if err != nil {
			return op.Stage{}, err
		}
		args = append(args, texts...)
	}
	return program.SourceInBash(c, path, args)
}

// runOwnFile is runSource for a file that may turn out to be written for sh. One that
// is also right in our language, as a list of exports is, runs as ours.
func runOwnFile(c *op.Call, source *syntax.Source) error {
	if !looksLikeSh(source) {
		return runSource(c, source)
	}
	hint := "for a sh file, write source --sh " + textual.ShellQuote(source.Name)
	if _, err := parser.Parse(source); err != nil {
		c.Command.Report(diag.Locate(err, syntax.Span{}, "").WithHint(hint))
		c.Command.Fail(statusSyntaxError)
		return nil
	}
	err := runSource(c, source)
	if err == nil && c.Command.Status() != 0 {
		c.Warn(source.Name+" seems to be written for sh", hint)
	}
	return err
}

const statusSyntaxError = 2

// looksLikeSh goes by the file's name, its #! line, and lines that only sh would have.
func looksLikeSh(source *syntax.Source) bool {
	shEndings := []string{".sh", ".bash", ".zsh", ".bashrc", ".profile", ".bash_profile", ".env"}
	if slices.Contains(shEndings, filepath.Ext(source.Name)) {
		return true
	}
	for line := range strings.Lines(source.Text) {
		line = strings.TrimSpace(line)
		switch {
		case strings.HasPrefix(line, "#!") && strings.HasSuffix(line, "sh"),
			slices.Contains([]string{"fi", "done", "esac"}, line),
			strings.HasSuffix(line, "() {"), strings.HasSuffix(line, "; then"), strings.HasPrefix(line, "alias "):
			return true
		}
	}
	return false
}
