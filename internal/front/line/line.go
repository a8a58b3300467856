// Package line reads one entry, of any number of lines, from a person at a
// terminal. It knows nothing of the shell's language: Hooks supply that.
//
// Readline holds the text and does the editing and the walk through history. Its
// own drawing misplaces the cursor on wrapped, wide and multi-line text, so it is
// fed one key at a time and the entry is drawn here.
package line

import (
	"errors"
	"iter"
	"os"
)

// Reader reads entries.
type Reader interface {
	// Read shows a prompt and gives what is entered after it, starting from a
	// draft. Its error is ErrDiscarded, ErrWantsEditor, a Signalled, or io.EOF.
	Read(prompt []Span, draft string) (string, error)
	// FreshRow moves to a new row if the last output did not end one.
	FreshRow()
	Close()
}

// ErrDiscarded says that Ctrl-C was pressed.
var ErrDiscarded = errors.New("the entry was discarded")

// ErrWantsEditor says that Ctrl-X Ctrl-E was pressed. It comes with the text so far.
var ErrWantsEditor = errors.New("the entry is to be opened in an editor")

// Signalled is the error for a signal that ends the shell.
type Signalled struct{ Signal os.Signal }

func (s Signalled) Error() string { return s.Signal.String() }

// Hooks is what a Reader needs to know about the language.
type Hooks interface {
	// Unfinished says whether Enter should add a line instead of ending the entry.
	Unfinished(text string) bool
	// Highlight cuts all of text into spans.
	Highlight(text string) []Span
	// Complete gives the replacements for text[start:cursor].
	Complete(text string, cursor int) (start int, choices []Choice)
	// LastWord gives the last word of an entry, as it was written.
	LastWord(text string) string
	// Expand gives the entry that a finished text stands for.
	Expand(text string) string
	// Recent gives earlier entries, the newest first.
	Recent() iter.Seq[string]
	// Colorful says whether colours are wanted.
	Colorful() bool
}

// Choice is one way to complete a word.
type Choice struct {
	// Text replaces the word. Ending, such as a space, follows it once it is the only choice.
	Text, Ending string
	// Label and Note are what a list shows.
	Label, Note string
}

// Span is text in one style. Control characters in it are shown, never obeyed.
type Span struct {
	Text  string
	Style Style
}

// Style is the parameters of a terminal's SGR sequence, or empty for plain text.
type Style string

const (
	plain   Style = ""
	faint   Style = "2"
	inverse Style = "7"
	grey    Style = "38;5;244"
)

// continuation stands before each line of an entry but the first.
const continuation = "> "
