package line

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/rivo/uniseg"
)

// editKey does what a key does when no list or search is open. An unknown key does nothing.
func (e *Editor) editKey(k key) {
	b := e.buffer
	if k != keyUp && k != keyDown {
		e.walk.underWay = false
	}
	if e.acceptSuggestion(k) {
		return
	}
	switch k {
	case keyEnter, keyNewLine:
		b.insert("\n")
	case keyPaste:
		b.insert(e.input.paste())
	case keyTab:
		e.tab()
	case keyUp, keyDown:
		e.upOrDown(k)
	case keySearch:
		e.search = &search{original: b.text}
	case keyClear:
		e.display.clear()
	case keyLeft, keyBackspace:
		b.pressForEach(lastCharacter(b.before()), k)
	case keyRight:
		b.pressForEach(firstCharacter(b.after()), k)
	case keyDelete, keyCtrlD: // Readline's own would replace what Ctrl-Y puts back.
		character := firstCharacter(b.after())
		b.pressForEach(character, keyRight)
		b.pressForEach(character, keyBackspace)
	case keyTranspose:
		if utf8.RuneCountInString(b.text) > 1 { // With fewer, readline moves past the end.
			b.press(k)
		}
	case keyUndo:
		e.undo()
	case keyLastWord:
		e.insertLastWord()
	case keyHome, keyEnd, keyKillToHome:
		b.pressWithin(b.lineStart(), b.lineEnd(), k)
	case keyKillToEnd: // At the end of a line it joins the next.
		b.pressWithin(b.cursor, max(b.lineEnd(), min(b.cursor+1, len(b.text))), k)
	case keyKillField:
		b.pressWithin(wordStart(b.before(), unicode.IsSpace), b.cursor, keyKillToHome)
	case keyKillWordLeft:
		b.pressWithin(wordStart(b.before(), separatesWords), b.cursor, keyKillToHome)
	case keyWordLeft, keyWordRight, keyKillWord, keyYank:
		b.press(k)
	default:
		e.typeText(k)
	}
}

func (e *Editor) typeText(k key) {
	if !k.isText() {
		return
	}
	if text := string(k) + e.input.moreText(); text == string(k) && utf8.ValidString(text) {
		e.buffer.press(k)
	} else {
		e.buffer.insert(text)
	}
}

// tab completes, except where it indents a line of an entry or of a paste that was not bracketed.
func (e *Editor) tab() {
	b := e.buffer
	indenting := strings.TrimSpace(b.text[b.lineStart():b.cursor]) == ""
	if indenting && (b.lineStart() > 0 || e.input.pending()) {
		b.insert("\t")
	} else {
		e.complete()
	}
}

// upOrDown moves between the lines of the entry, and beyond them through history.
func (e *Editor) upOrDown(k key) {
	b := e.buffer
	var start int
	switch {
	case !e.walk.underWay && k == keyUp && b.lineStart() > 0:
		start = strings.LastIndexByte(b.text[:b.lineStart()-1], '\n') + 1
	case !e.walk.underWay && k == keyDown && b.lineEnd() < len(b.text):
		start = b.lineEnd() + 1
	default:
		e.walkHistory(k)
		return
	}
	target, _, _ := strings.Cut(b.text[start:], "\n")
	end := start + len(target)
	for column := widthOf(b.text[b.lineStart():b.cursor]); column > 0 && start < end; {
		character := firstCharacter(b.text[start:end])
		start, column = start+len(character), column-widthOf(character)
	}
	b.set(b.text, start)
}

// pressForEach presses a key once for each code point of what looks like one character.
func (b *buffer) pressForEach(character string, k key) {
	for range character {
		b.press(k)
	}
}

func firstCharacter(text string) string {
	character, _, _, _ := uniseg.FirstGraphemeClusterInString(text, -1)
	return character
}

func lastCharacter(text string) (character string) {
	for state := -1; text != ""; {
		character, text, _, state = uniseg.FirstGraphemeClusterInString(text, state)
	}
	return character
}

// wordStart finds the start of the last word in text.
func wordStart(text string, separates func(rune) bool) int {
	text = strings.TrimRightFunc(text, separates)
	return len(strings.TrimRightFunc(text, func(char rune) bool { return !separates(char) }))
}

func separatesWords(char rune) bool {
	return !unicode.In(char, unicode.Letter, unicode.Digit, unicode.Mark)
}
