package line

import (
	"errors"
	"io"
	"os"
	"strings"

	"github.com/chzyer/readline"
)

// Editor is the Reader for a terminal that can move its cursor.
type Editor struct {
	hooks   Hooks
	input   *input
	display display
	buffer  *buffer
	entry
}

// entry is what lasts only while one entry is read.
type entry struct {
	prompt  []Span
	lastKey key
	walk    walk
	// undoable is the states that Ctrl-_ goes back to, the latest last.
	undoable []state
	// lastWord is what Alt-. inserted, and how many entries back it found it.
	lastWord struct {
		text string
		back int
	}
	// menu and search are nil unless they are open.
	menu   *menu
	search *search
}

// NewEditor makes an editor. It touches the terminal only during Read and FreshRow.
func NewEditor(keyboard, terminal *os.File, hooks Hooks) (*Editor, error) {
	in, err := newInput(keyboard)
	if err != nil {
		return nil, err
	}
	b, err := newBuffer()
	if err != nil {
		return nil, err
	}
	return &Editor{hooks: hooks, input: in, display: display{terminal: terminal}, buffer: b}, nil
}

// Close implements Reader.
func (e *Editor) Close() {
	e.buffer.close()
	e.input.close()
}

// FreshRow implements Reader.
func (e *Editor) FreshRow() { e.display.freshRow() }

// Read implements Reader.
func (e *Editor) Read(prompt []Span, draft string) (string, error) {
	defer e.input.listen()()
	e.input.keepEarlyEnd()
	cooked, err := readline.MakeRaw(e.input.keyboard)
	if err != nil {
		return "", io.EOF
	}
	defer func() { _ = readline.Restore(e.input.keyboard, cooked) }()
	e.display.measure()
	e.display.write(bracketPastes)
	defer e.display.write(unbracketPastes)

	e.entry = entry{prompt: prompt}
	e.buffer.begin(draft)
	err = e.edit()
	e.search = nil
	if errors.Is(err, ErrWantsEditor) {
		e.display.write(e.display.erase())
		e.display.forget()
		return e.buffer.end(keyInterrupt), err
	}
	if err != nil {
		last := e.picture(e.buffer.end(keyInterrupt), 0)
		if errors.Is(err, ErrDiscarded) {
			last.add(Span{Text: "^C"})
		}
		e.display.leave(last)
		return "", err
	}
	text := e.hooks.Expand(strings.TrimRight(e.buffer.end(keyEnter), "\n"))
	e.display.leave(e.picture(text, 0))
	return text, nil
}

// edit handles keys until the entry is finished or given up.
func (e *Editor) edit() error {
	for {
		if !e.input.pending() {
			e.draw()
		}
		if err := e.input.await(); errors.Is(err, errResized) {
			e.resized()
			continue
		} else if err != nil {
			return err
		}
		k, before := e.input.key(), e.buffer.state
		switch {
		case k == "":
			return io.EOF
		case e.search != nil && e.searchKey(k), e.menu != nil && e.menuKey(k):
		case k == keyInterrupt:
			return ErrDiscarded
		case k == keyEnd && e.lastKey == keyCtrlX:
			return ErrWantsEditor
		case k == keyCtrlD && e.buffer.text == "":
			return io.EOF
		case k == keyEnter && !e.hooks.Unfinished(e.buffer.text):
			return nil
		default:
			e.editKey(k)
		}
		e.noteChange(k, before)
		e.lastKey = k
	}
}

func (e *Editor) picture(text string, cursor int) picture {
	mark := Span{Text: continuation}
	if e.hooks.Colorful() {
		mark.Style = grey
	}
	var p picture
	p.add(e.prompt...)
	if e.search != nil {
		p.addEntry(e.search.highlight(text), cursor, mark)
	} else {
		p.addEntry(e.hooks.Highlight(text), cursor, mark)
	}
	return p
}

func (e *Editor) draw() {
	p := e.picture(e.buffer.text, e.buffer.cursor)
	switch {
	case e.search != nil:
		p.add(Span{Text: "\n" + e.search.status()})
		p.cursor = len(p.cells)
	case e.menu != nil:
		p.add(e.menu.draw(e.display.width, e.display.height/2, e.quiet())...)
	default:
		suggested, _, more := strings.Cut(e.suggestion(), "\n")
		if more {
			suggested += " …"
		}
		p.add(Span{suggested, e.quiet()})
	}
	e.display.show(p)
}

// quiet is the style of what the user has not typed.
func (e *Editor) quiet() Style {
	if e.hooks.Colorful() {
		return grey
	}
	return faint
}
