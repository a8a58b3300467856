// Package external asks the completions that the machine already has, those of
// carapace, bash-completion and fish, what a program's next word may be.
package external

import (
	"context"
	"errors"
	"os/exec"
	"slices"
	"strings"
	"syscall"
	"time"

	"marceau/internal/sys/process"
)

// timeLimit is how long Tab may keep the keyboard waiting.
const timeLimit = 1500 * time.Millisecond

// Request is a command as far as it has been typed.
type Request struct {
	// Words starts with the program, and ends with the word to complete, which may be empty. They have no quotes.
	Words   []string
	Dir     string
	Environ *process.Environ
}

// Candidate is a whole word that may stand in the place of the last.
type Candidate struct {
	Word, Note string
	// Open is set if more of the word may follow, as after a folder or --flag=.
	Open bool
}

// active has the characters that make a shell run something. Completions pass words
// through eval, sometimes twice, so quoting is not enough: a word that has one is withheld.
const active = "$`;&|<>()\n\r\x00"

// Complete gives what the first completer that has anything offers.
func Complete(ctx context.Context, r Request) []Candidate {
	if strings.ContainsAny(r.Words[0]+r.last(), active) {
		return nil
	}
	r.Words = slices.Clone(r.Words)
	for i, word := range r.Words {
		if strings.ContainsAny(word, active) {
			r.Words[i] = "_"
		}
	}
	ctx, cancel := context.WithTimeout(ctx, timeLimit)
	defer cancel()
	for _, ask := range []func(context.Context) []Candidate{r.askCarapace, r.askBash, r.askFish} {
		candidates := slices.DeleteFunc(ask(ctx), func(c Candidate) bool {
			return c.Word == "" || !strings.HasPrefix(c.Word, r.last())
		})
		if len(candidates) > 0 {
			return candidates
		}
	}
	return nil
}

func (r Request) last() string { return r.Words[len(r.Words)-1] }

func (r Request) askCarapace(ctx context.Context) []Candidate {
	return described(r.run(ctx, "carapace", append([]string{r.Words[0], "fish"}, r.Words...)...))
}

func (r Request) askFish(ctx context.Context) []Candidate {
	return described(r.run(ctx, "fish", "-c", "complete --do-complete=$argv[1]", "--",
		strings.Join(escaped(r.Words), " ")))
}

// described reads lines of a word and, after a tab, its description.
func described(lines string) (candidates []Candidate) {
	for line := range strings.Lines(lines) {
		word, note, _ := strings.Cut(strings.TrimSuffix(line, "\n"), "\t")
		candidates = append(candidates, Candidate{Word: word, Note: note, Open: isOpen(word)})
	}
	return candidates
}

func isOpen(word string) bool { return word != "" && strings.ContainsAny(word[len(word)-1:], "/=:@") }

// escaped gives words as they would be typed in bash or fish.
func escaped(words []string) (typed []string) {
	for _, word := range words {
		var text []byte
		for _, char := range []byte(word) {
			if strings.IndexByte(" \t\\'\"*?[]{}#!", char) >= 0 {
				text = append(text, '\\')
			}
			text = append(text, char)
		}
		typed = append(typed, string(text))
	}
	return typed
}

// run gives a program's output, or nothing if it is missing, fails or takes too long.
func (r Request) run(ctx context.Context, program string, args ...string) string {
	path, err := process.Find(program, r.Environ.Get("PATH"), r.Dir)
	if err != nil {
		return ""
	}
	command := exec.CommandContext(ctx, path, args...)
	command.Dir, command.Env = r.Dir, r.Environ.Entries()
	// In a session of its own it cannot ask for a password at the terminal, and can be ended whole.
	command.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	command.Cancel = func() error { return syscall.Kill(-command.Process.Pid, syscall.SIGKILL) }
	command.WaitDelay = timeLimit / 10
	output, err := command.Output()
	if err != nil && !errors.Is(err, exec.ErrWaitDelay) {
		return ""
	}
	return string(output)
}
