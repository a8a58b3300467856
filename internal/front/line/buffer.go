package line

import (
	"io"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/chzyer/readline"
)

// state is a text, and the cursor's byte offset in it.
type state struct {
	text   string
	cursor int
}

// buffer is readline, run in lock step: each method returns once readline has acted.
type buffer struct {
	state // It mirrors readline's.

	readline *readline.Instance
	keys     *io.PipeWriter
	handled  chan struct{}
	ended    chan string
	// errand, if set, is run on readline's goroutine, the only one that may touch
	// its history. It may change text and cursor.
	errand func()
}

func newBuffer() (*buffer, error) {
	keyboard, keys := io.Pipe()
	b := &buffer{keys: keys, handled: make(chan struct{}), ended: make(chan string)}
	leaveTerminal := func() error { return nil }
	var err error
	b.readline, err = readline.NewEx(&readline.Config{
		Stdin: keyboard, Stdout: io.Discard, Stderr: io.Discard, Listener: b,
		HistoryLimit: maxRecalled + 1, DisableAutoSaveHistory: true, UniqueEditLine: true,
		FuncIsTerminal: func() bool { return false }, FuncGetWidth: func() int { return defaultWidth },
		FuncMakeRaw: leaveTerminal, FuncExitRaw: leaveTerminal, FuncOnWidthChanged: func(func()) {},
	})
	return b, err
}

func (b *buffer) close() {
	b.keys.Close()
	b.readline.Close()
}

// OnChange implements readline.Listener.
func (b *buffer) OnChange(text []rune, cursor int, pressed rune) (newText []rune, newCursor int, replace bool) {
	if pressed == 0 { // An entry is beginning.
		return nil, 0, false
	}
	defer func() { b.handled <- struct{}{} }()
	if b.errand == nil {
		before := fromRunes(text[:cursor])
		b.text, b.cursor = before+fromRunes(text[cursor:]), len(before)
		return nil, 0, false
	}
	b.errand()
	before := toRunes(b.before())
	return append(before, toRunes(b.after())...), len(before), true
}

// begin starts an entry.
func (b *buffer) begin(draft string) {
	go func() {
		entry, _ := b.readline.Readline() // The caller of end knows which key it pressed.
		b.ended <- fromRunes([]rune(entry))
	}()
	b.set(draft, len(draft))
}

// end ends the entry with Enter or Ctrl-C, and gives its text.
func (b *buffer) end(k key) string {
	b.press(k)
	return <-b.ended
}

// press takes only a key that readline acts on. It would never answer another.
func (b *buffer) press(k key) {
	_, _ = io.WriteString(b.keys, string(k))
	<-b.handled
}

func (b *buffer) send(errand func()) {
	b.errand = errand
	b.press(keyCancel) // Readline has nothing to cancel, and only calls the listener.
	b.errand = nil
}

func (b *buffer) set(text string, cursor int) { b.send(func() { b.text, b.cursor = text, cursor }) }

// replace puts text in place of what lies between start and the cursor.
func (b *buffer) replace(start int, text string) {
	b.set(b.text[:start]+text+b.after(), start+len(text))
}

func (b *buffer) insert(text string) { b.replace(b.cursor, text) }

// pressWithin presses a key while readline sees only a part of the text, since
// it knows neither lines nor the words of most languages.
func (b *buffer) pressWithin(start, end int, k key) {
	head, tail := b.text[:start], b.text[end:]
	b.set(b.text[start:end], b.cursor-start)
	b.press(k)
	b.set(head+b.text+tail, start+b.cursor)
}

// remember gives readline the entries, the newest first, that Up and Down go through.
func (b *buffer) remember(entries []string) {
	b.send(func() {
		b.readline.ResetHistory()
		for _, entry := range slices.Backward(entries) {
			_ = b.readline.SaveHistory(string(toRunes(entry))) // Only a history file could fail.
		}
	})
}

func (b *buffer) before() string { return b.text[:b.cursor] }

func (b *buffer) after() string { return b.text[b.cursor:] }

func (b *buffer) lineStart() int { return strings.LastIndexByte(b.before(), '\n') + 1 }

func (b *buffer) lineEnd() int {
	rest, _, _ := strings.Cut(b.after(), "\n")
	return b.cursor + len(rest)
}

// rawBytes is the last 256 code points of Unicode, which nobody has a use for.
// Inside readline they stand for bytes that are not UTF-8, as in a file's name.
const rawBytes = utf8.MaxRune - 0xff

func toRunes(text string) []rune {
	runes := make([]rune, 0, len(text))
	for i, char := range text {
		if char == utf8.RuneError && !strings.HasPrefix(text[i:], string(utf8.RuneError)) {
			char = rawBytes + rune(text[i])
		}
		runes = append(runes, char)
	}
	return runes
}

func fromRunes(runes []rune) string {
	text := make([]byte, 0, len(runes))
	for _, char := range runes {
		if char >= rawBytes {
			text = append(text, byte(char-rawBytes))
		} else {
			text = utf8.AppendRune(text, char)
		}
	}
	return string(text)
}
