package external

import (
	"context"
	_ "embed"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

//go:embed complete.bash
var bashScript string

// dataFolders is where bash-completion is looked for, after XDG_DATA_DIRS.
var dataFolders = []string{"/usr/local/share", "/usr/share", "/opt/homebrew/share"}

// wordBreaks are the characters that bash makes words of their own, for completion.
const wordBreaks = "=:"

func (r Request) askBash(ctx context.Context) (candidates []Candidate) {
	library := r.bashCompletion()
	if library == "" {
		return nil
	}
	typed := escaped(r.Words)
	args := []string{"--norc", "-c", bashScript, "bash", library, strings.Join(typed, " "), typed[0]}
	for _, word := range typed[1:] {
		args = append(args, splitAtBreaks(word)...)
	}
	replies := strings.Split(r.run(ctx, "bash", args...), "\x00")
	options := strings.Fields(replies[0])
	// A reply stands for what follows the last break.
	kept := r.last()[:strings.LastIndexAny(r.last(), wordBreaks)+1]
	for _, reply := range replies[1:] {
		word, spaced := reply, false
		switch {
		case reply == "":
			continue
		case !slices.Contains(options, "filenames"):
			word, spaced = strings.CutSuffix(reply, " ")
			word = unescaped(word)
		case !strings.HasSuffix(word, "/") && r.isFolder(word):
			word += "/"
		}
		open := !spaced && (slices.Contains(options, "nospace") || strings.HasSuffix(word, "/"))
		candidates = append(candidates, Candidate{Word: kept + word, Open: open})
	}
	return candidates
}

func (r Request) bashCompletion() string {
	for _, folder := range slices.Concat(filepath.SplitList(r.Environ.Get("XDG_DATA_DIRS")), dataFolders) {
		path := filepath.Join(folder, "bash-completion", "bash_completion")
		if _, err := os.Stat(path); err == nil && filepath.IsAbs(path) {
			return path
		}
	}
	return ""
}

func (r Request) isFolder(path string) bool {
	if !filepath.IsAbs(path) {
		path = filepath.Join(r.Dir, path)
	}
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}

// splitAtBreaks cuts --color=auto into three words, as bash does.
func splitAtBreaks(word string) (pieces []string) {
	start := 0
	for i := 1; i < len(word); i++ {
		if isBreak(word[i]) != isBreak(word[i-1]) {
			pieces = append(pieces, word[start:i])
			start = i
		}
	}
	return append(pieces, word[start:])
}

func isBreak(char byte) bool { return strings.IndexByte(wordBreaks, char) >= 0 }

// unescaped takes out the backslashes of a reply that is ready to be typed in bash.
func unescaped(reply string) string {
	var word []byte
	for i := 0; i < len(reply); i++ {
		if reply[i] == '\\' && i+1 < len(reply) {
			i++
		}
		word = append(word, reply[i])
	}
	return string(word)
}
