// Package rows reads and writes the shell's own encoding, in which scripts pass any data to each other.
//
// A stream is the signature, a version in decimal and a line end; rows as package codec frames them; and a zero byte,
// which no row starts with. Streams may follow one another. Users keep these files, so every version stays readable.
package rows

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"strconv"
	"strings"

	"marceau/internal/format"
	"marceau/internal/storage/codec"
	"marceau/internal/stream"
	"marceau/internal/stream/diag"
)

const (
	signature = "\x89marceau rows "
	version   = 1
	endMark   = 0
)

var errCutShort = errors.New("it is cut short: whatever wrote it did not finish")

func init() {
	format.Register(&format.Format{
		Name: "rows", Extensions: []string{".rows"}, Binary: true,
		Sniff:   func(head string) bool { return strings.HasPrefix(head, signature[:len("\x89marceau")]) },
		Reading: &format.Reading{Help: "Read what --rows wrote.", Read: read},
		Writing: &format.Writing{Help: "Write marceau's own encoding, which keeps all data and carries no code.",
			Appendable: true, Stream: newWriter},
	})
}

func read(in format.Input) error {
	input := bufio.NewReaderSize(in, 64<<10)
	for {
		if err := readHeader(input); err != nil {
			return err
		}
		if err := readRows(in, input); errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
			return errCutShort
		} else if err != nil {
			return err
		}
		if _, err := input.Peek(1); errors.Is(err, io.EOF) {
			return nil
		}
	}
}

func readHeader(input *bufio.Reader) error {
	line, err := input.ReadSlice('\n')
	if errors.Is(err, io.EOF) && (strings.HasPrefix(signature, string(line)) || len(line) == len(signature)+1) {
		return errCutShort
	} else if err != nil && !errors.Is(err, io.EOF) && !errors.Is(err, bufio.ErrBufferFull) {
		return err
	}
	digits, signed := strings.CutPrefix(strings.TrimSuffix(string(line), "\n"), signature)
	written, err := strconv.Atoi(digits)
	switch {
	case !signed || err != nil || written < 1:
		return errors.New("it is not what --rows writes")
	case written > version:
		return &diag.Error{Hint: "read it with the later marceau that wrote it",
			Cause: fmt.Errorf("it is in version %d of --rows, and this marceau reads up to %d", written, version)}
	}
	return nil
}

func readRows(in format.Input, input *bufio.Reader) error {
	var decoder codec.Decoder // Without a session it refuses code.
	for {
		next, err := input.Peek(1)
		if err != nil {
			return err
		} else if next[0] == endMark {
			_, err := input.Discard(1)
			return err
		}
		row, err := decoder.ReadRow(input)
		if err != nil {
			return err
		}
		if err := in.Emit(0, row.Value); err != nil {
			return err
		}
	}
}

type writer struct {
	out     *format.Output
	encoder codec.Encoder
	buffer  []byte
}

func newWriter(out *format.Output) (format.Writer, error) {
	_, err := fmt.Fprintf(out, "%s%d\n", signature, version)
	return &writer{out: out, encoder: codec.Encoder{Options: codec.Options{ForExport: true}}}, err
}

// Write implements format.Writer.
func (w *writer) Write(row stream.Row) (err error) {
	w.buffer, err = w.encoder.AppendRow(w.buffer[:0], stream.Of(row.Value))
	if err != nil {
		panic(err)
	}
	_, err = w.out.Write(w.buffer)
	return err
}

// End implements format.Writer.
func (w *writer) End() error {
	_, err := w.out.Write([]byte{endMark})
	return err
}
