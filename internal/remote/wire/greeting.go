package wire

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"strings"
)

// Version changes whenever the frames or the row encoding do. The greeting's
// first two words must stay as they are, so that any two versions can tell.
const Version = "1"

const greetingStart = "marceau-worker "

// Greet sends the line with which a worker starts.
func Greet(w io.Writer, machine string) error {
	_, err := fmt.Fprintf(w, "%s%s %s\n", greetingStart, Version, machine)
	return err
}

// BannerError is text that came in the place of the greeting.
type BannerError struct{ Text string }

func (e *BannerError) Error() string {
	return fmt.Sprintf("a login banner or other text came before the worker's greeting: %.200q", e.Text)
}

// VersionError is the greeting of a worker that speaks another version.
type VersionError struct{ Theirs string }

func (e *VersionError) Error() string {
	return fmt.Sprintf("marceau there speaks protocol version %.20q, and here %q", e.Theirs, Version)
}

// Greeting reads the greeting, and gives the name of the worker's machine. It
// gives up at the first wrong byte, which may be a prompt that waits for us.
func (r *Reader) Greeting() (machine string, err error) {
	for size := 1; size <= len(greetingStart); size++ {
		if start, err := r.input.Peek(size); err != nil {
			return "", ErrCutShort
		} else if string(start) != greetingStart[:size] {
			text, _ := r.input.Peek(r.input.Buffered())
			text, _, _ = bytes.Cut(text, []byte(greetingStart))
			return "", &BannerError{string(text)}
		}
	}
	line, err := r.input.ReadSlice('\n')
	if err != nil {
		return "", ErrCutShort
	}
	version, machine, _ := strings.Cut(string(line[len(greetingStart):len(line)-1]), " ")
	if version != Version {
		return "", &VersionError{version}
	} else if strings.HasSuffix(machine, "\r") {
		return "", errors.New("the launcher gave the worker a terminal, which changes the bytes that pass")
	}
	return machine, nil
}
