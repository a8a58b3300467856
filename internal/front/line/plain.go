package line

import (
	"errors"
	"io"
	"os"
	"strings"
)

// Plain is the Reader for a dumb terminal. It sends no escape sequences, and
// leaves the editing of each line to the terminal's driver.
type Plain struct {
	hooks    Hooks
	input    *input
	terminal io.Writer
}

// NewPlain makes a plain reader.
func NewPlain(keyboard *os.File, terminal io.Writer, hooks Hooks) (*Plain, error) {
	in, err := newInput(keyboard)
	return &Plain{hooks: hooks, input: in, terminal: terminal}, err
}

// Close implements Reader.
func (p *Plain) Close() { p.input.close() }

// FreshRow implements Reader. A plain prompt erases nothing, so it needs none.
func (p *Plain) FreshRow() {}

// Read implements Reader. A draft cannot be changed, only added to or discarded.
func (p *Plain) Read(prompt []Span, draft string) (string, error) {
	defer p.input.listen()()
	p.show(append(prompt, Span{Text: draft})...)
	for text := draft; ; text += "\n" {
		typed, err := p.line()
		if err != nil {
			p.show(Span{Text: "\n"})
			return "", err
		}
		text += typed
		if !p.hooks.Unfinished(text) {
			expanded := p.hooks.Expand(text)
			if expanded != text {
				p.show(Span{Text: expanded + "\n"})
			}
			return expanded, nil
		}
		p.show(Span{Text: continuation})
	}
}

func (p *Plain) show(spans ...Span) {
	var shown picture
	shown.add(spans...)
	var text strings.Builder
	for _, c := range shown.cells {
		text.WriteString(c.text)
	}
	_, _ = io.WriteString(p.terminal, text.String())
}

func (p *Plain) line() (string, error) {
	var typed []byte
	for {
		if err := p.input.await(); errors.Is(err, errResized) {
			continue
		} else if err != nil {
			return "", err
		}
		switch b, ok := p.input.next(forever); {
		case !ok:
			return "", io.EOF
		case b == '\n':
			return string(typed), nil
		default:
			typed = append(typed, b)
		}
	}
}
