package format

import (
	"bufio"
	"fmt"
	"io"
	"strings"
)

// maxLineLength keeps a file without line ends from filling the memory.
const maxLineLength = 64 << 20

// Lines reads the lines of a format that is text.
type Lines struct {
	// Text is the current line, without its end, and Number counts from one.
	Text   string
	Number int
	input  *bufio.Reader
	err    error
}

// NewLines starts to read lines.
func NewLines(input io.Reader) *Lines { return &Lines{input: bufio.NewReaderSize(input, 256<<10)} }

// Next moves to the next line, if there is one.
func (l *Lines) Next() bool {
	if l.err != nil {
		return false
	}
	var text strings.Builder
	for l.err = bufio.ErrBufferFull; l.err == bufio.ErrBufferFull; { //nolint:errorlint // It is never wrapped.
		var part []byte
		part, l.err = l.input.ReadSlice('\n')
		text.Write(part)
		if text.Len() > maxLineLength {
			l.err = fmt.Errorf("line %d is longer than the limit of %d MiB", l.Number+1, maxLineLength>>20)
		}
	}
	l.Text = strings.TrimSuffix(strings.TrimSuffix(text.String(), "\n"), "\r")
	l.Number++
	return text.Len() > 0 && l.Err() == nil
}

// HasArrived says whether more has been read already, so that Next is unlikely to wait.
func (l *Lines) HasArrived() bool { return l.input.Buffered() > 0 }

// Err is what ended the lines, unless that was the end of the input.
func (l *Lines) Err() error {
	if l.err == io.EOF { //nolint:errorlint // A Reader gives it bare.
		return nil
	}
	return l.err
}
