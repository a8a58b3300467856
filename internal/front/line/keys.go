package line

import (
	"bytes"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"
)

// key is what a terminal sends for one key, in the spelling that readline knows if it has several.
type key string

const (
	keyHome       key = "\x01"
	keyLeft       key = "\x02"
	keyInterrupt  key = "\x03"
	keyCtrlD      key = "\x04"
	keyEnd        key = "\x05"
	keyRight      key = "\x06"
	keyCancel     key = "\x07"
	keyTab        key = "\t"
	keyKillToEnd  key = "\x0b"
	keyClear      key = "\x0c"
	keyEnter      key = "\r"
	keyDown       key = "\x0e"
	keyUp         key = "\x10"
	keySearch     key = "\x12"
	keySearchBack key = "\x13"
	keyTranspose  key = "\x14"
	keyKillToHome key = "\x15"
	keyKillField  key = "\x17"
	keyCtrlX      key = "\x18"
	keyYank       key = "\x19"
	keyEscape     key = "\x1b"
	keyUndo       key = "\x1f"
	keyBackspace  key = "\x7f"

	keyNewLine      key = "\x1b\r"
	keyWordLeft     key = "\x1bb"
	keyWordRight    key = "\x1bf"
	keyKillWord     key = "\x1bd"
	keyKillWordLeft key = "\x1b\x7f"
	keyLastWord     key = "\x1b."
	keyDelete       key = "\x1b[3~"
	keyBackTab      key = "\x1b[Z"
	keyPaste        key = "\x1b[200~"
)

const (
	pasteEnd = "\x1b[201~"
	// sequenceGap is the longest pause inside one key's bytes. It tells Escape from Alt.
	sequenceGap = 100 * time.Millisecond
	// pasteGap is the longest pause inside a paste, in case its end never comes.
	pasteGap = 10 * time.Second
)

// canonical gives the one spelling of a key that terminals spell in several ways.
func canonical(sent string) key {
	switch sent {
	case "\n":
		return keyEnter
	case "\x1b\n", "\x1b[13;2u", "\x1b[27;2;13~":
		return keyNewLine
	case "\b":
		return keyBackspace
	case "\x1b\b":
		return keyKillWordLeft
	case "\x1b[A", "\x1bOA":
		return keyUp
	case "\x1b[B", "\x1bOB":
		return keyDown
	case "\x1b[C", "\x1bOC":
		return keyRight
	case "\x1b[D", "\x1bOD":
		return keyLeft
	case "\x1b[H", "\x1bOH", "\x1b[1~", "\x1b[7~":
		return keyHome
	case "\x1b[F", "\x1bOF", "\x1b[4~", "\x1b[8~":
		return keyEnd
	case "\x1b[1;5C", "\x1b[1;3C":
		return keyWordRight
	case "\x1b[1;5D", "\x1b[1;3D":
		return keyWordLeft
	case "\x1b[3;5~":
		return keyKillWord
	}
	return key(sent)
}

// isText says whether the key stands for itself.
func (k key) isText() bool {
	first, _ := utf8.DecodeRuneInString(string(k))
	return k != "" && !unicode.IsControl(first)
}

// key reads one key. It gives "" at the end of the input.
func (in *input) key() key { return canonical(in.sequence(forever)) }

// sequence reads a character, or a whole escape sequence.
func (in *input) sequence(limit time.Duration) string {
	first, ok := in.next(limit)
	if !ok {
		return ""
	}
	sent := []byte{first}
	for !isWhole(sent) {
		b, ok := in.next(sequenceGap)
		if !ok {
			break
		}
		if interrupts(sent, b) {
			in.putBack(string([]byte{b}))
			break
		}
		sent = append(sent, b)
	}
	return string(sent)
}

func isWhole(sent []byte) bool {
	rest, escaped := bytes.CutPrefix(sent, []byte(keyEscape))
	if escaped && len(rest) > 0 && (rest[0] == '[' || rest[0] == 'O') {
		return len(rest) > 1 && rest[len(rest)-1] >= '@'
	}
	return utf8.FullRune(rest)
}

// interrupts says whether b cannot be part of the key that has been begun.
func interrupts(begun []byte, b byte) bool {
	if begun[0] != keyEscape[0] {
		return utf8.RuneStart(b)
	}
	return b == keyEscape[0] || b == keyInterrupt[0] || len(begun) > 1 && b < ' '
}

// moreText reads on while plain text is waiting, so that a paste that the terminal
// did not bracket is inserted a line at a time.
func (in *input) moreText() string {
	var text strings.Builder
	for {
		sent := in.sequence(0)
		if !key(sent).isText() {
			in.putBack(sent)
			return text.String()
		}
		text.WriteString(sent)
	}
}

// paste reads the rest of a bracketed paste.
func (in *input) paste() string {
	var pasted []byte
	for !bytes.HasSuffix(pasted, []byte(pasteEnd)) {
		// The paste has at least its end to come, unless that has begun.
		chunk := make([]byte, len(pasteEnd))
		if bytes.Contains(pasted[max(len(pasted)-len(pasteEnd), 0):], []byte(keyEscape)) {
			chunk = chunk[:1]
		}
		n := in.read(chunk, pasteGap)
		if n == 0 {
			break
		}
		pasted = append(pasted, chunk[:n]...)
	}
	return strings.NewReplacer("\r\n", "\n", "\r", "\n", pasteEnd, "").Replace(string(pasted))
}
