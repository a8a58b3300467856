// Package wire is the protocol between a shell and a worker, which
// docs/clusters.md describes.
package wire

import (
	"bufio"
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"io"

	"marceau/internal/storage/codec"
)

// Kind says what a frame's payload is.
type Kind byte

// What the shell sends. It starts with one of the four requests, whose payloads
// start with a byte that counts the workers within workers.
const (
	Run      Kind = 'P' // A pipeline and its variables.
	Split    Kind = 'S' // The same, for a pipeline that takes Rows.
	Upload   Kind = 'U' // The folder for the Data that follows.
	Download Kind = 'D' // File names, with a zero byte between them.
	Done     Kind = '.' // There are no more Rows or Data.
)

// What either side sends.
const (
	Rows Kind = 'r' // Whole rows.
	Data Kind = 'd' // Part of a tar archive.
)

// What the worker sends.
const (
	Want   Kind = 'w' // The most rows to put in one more frame, as a varint.
	Stdout Kind = 'o' // Printed text.
	Stderr Kind = 'e'
	Report Kind = '!' // The text of an error row.
	End    Kind = '$' // A status byte, then the text of the command error, if any.
)

// Frame is one message.
type Frame struct {
	Kind    Kind
	Payload []byte
}

const (
	// BatchSize is the size at which a frame takes no more rows.
	BatchSize = 1 << 20
	// MaxPayload leaves room for the largest row at the end of a batch.
	MaxPayload = BatchSize + codec.MaxSize
	headerSize = 5
	// BlockSize is a good size for a payload that can be cut anywhere.
	BlockSize = 64 << 10
)

// ErrCutShort is the end of the input where more must follow.
var ErrCutShort = errors.New("the connection ended early")

// ErrUnexpected is the error for a frame that is out of place.
func ErrUnexpected(kind Kind) error {
	return fmt.Errorf("the stream is garbled: it has a message of the unexpected kind %q", rune(kind))
}

// CheckSize refuses a payload that the other side would.
func CheckSize(size int) error {
	if size > MaxPayload {
		return fmt.Errorf("a message of %d bytes is over the limit of %d MiB", size, MaxPayload>>20)
	}
	return nil
}

// Append appends the frame as it is sent.
func (f Frame) Append(to []byte) []byte {
	to = binary.BigEndian.AppendUint32(append(to, byte(f.Kind)), uint32(len(f.Payload)))
	return append(to, f.Payload...)
}

// Send sends a frame in one write, so that goroutines may share w.
func Send(w io.Writer, kind Kind, payload []byte) error {
	_, err := w.Write(Frame{kind, payload}.Append(make([]byte, 0, headerSize+len(payload))))
	return err
}

// Reader reads frames. It trusts nothing that it reads.
type Reader struct{ input *bufio.Reader }

// NewReader buffers an input.
func NewReader(input io.Reader) *Reader { return &Reader{bufio.NewReaderSize(input, BlockSize)} }

// Next reads a frame, which the caller may keep.
func (r *Reader) Next() (Frame, error) {
	header, err := r.input.Peek(headerSize)
	if err != nil {
		return Frame{}, ErrCutShort
	}
	kind, size := Kind(header[0]), payloadSize(header)
	if err := CheckSize(size); err != nil {
		return Frame{}, fmt.Errorf("the stream is garbled: %w", err)
	}
	_, _ = r.input.Discard(headerSize)
	payload, err := r.read(size)
	if err != nil {
		return Frame{}, ErrCutShort
	}
	return Frame{kind, payload}, nil
}

func payloadSize(header []byte) int { return int(binary.BigEndian.Uint32(header[1:])) }

// read takes memory as the bytes arrive, not as the header claims.
func (r *Reader) read(size int) ([]byte, error) {
	if size <= BlockSize {
		payload := make([]byte, size)
		_, err := io.ReadFull(r.input, payload)
		return payload, err
	}
	var payload bytes.Buffer
	_, err := io.CopyN(&payload, r.input, int64(size))
	return payload.Bytes(), err
}

// Ready says whether Next would return without waiting.
func (r *Reader) Ready() bool {
	buffered, _ := r.input.Peek(r.input.Buffered())
	return len(buffered) >= headerSize && len(buffered)-headerSize >= payloadSize(buffered)
}
