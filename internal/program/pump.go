package program

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"marceau/internal/op"
	"marceau/internal/stream"
)

// pump passes on the last program's output as it arrives, until it ends.
func (ch *chain) pump() error {
	if ch.output == nil {
		return nil
	}
	var raw io.Writer = io.Discard
	if ch.file != nil {
		raw = ch.file
	} else if ch.printsDirectly() {
		raw = ch.tail.Shell.Output()
	}
	t, block := ch.tail.Thread, make([]byte, blockSize)
	lines := splitter{call: ch.tail}
	for {
		var n int
		var readErr, err error
		t.Wait(func() {
			n, readErr = ch.output.Read(block)
			_, err = raw.Write(block[:n])
		})
		if err = cmp.Or(t.Check(), ch.life.Err(), err); err != nil {
			return err
		}
		ended := errors.Is(readErr, io.EOF)
		if ch.emitsRows() {
			err = lines.add(block[:n], ended)
		}
		if err != nil || ended {
			return err
		} else if readErr != nil {
			return readErr
		}
	}
}

// maxLine limits a line of a program's output.
const maxLine = 256 << 20

// splitter emits the lines of text that arrives in pieces.
type splitter struct {
	call    *op.Call
	partial []byte
	// afterReturn is set if the last piece ended in \r, which \n may yet follow.
	afterReturn bool
}

func (s *splitter) add(piece []byte, last bool) error {
	if s.afterReturn {
		piece = bytes.TrimPrefix(piece, []byte("\n"))
	}
	s.afterReturn = bytes.HasSuffix(piece, []byte("\r"))
	end := max(bytes.LastIndexByte(piece, '\n'), bytes.LastIndexByte(piece, '\r')) + 1
	if end == 0 && !last {
		if s.partial = append(s.partial, piece...); len(s.partial) > maxLine {
			return fmt.Errorf("a line of the output is over %d MiB; send it to a file with >", maxLine>>20)
		}
		return nil
	}
	var chunk stream.Chunk = textChunk(string(s.partial) + string(piece[:end]))
	s.partial = slices.Clone(piece[end:])
	return s.call.EmitChunks(func(int) (next stream.Chunk, _ error) {
		next, chunk = chunk, nil
		return next, nil
	})
}

// textChunk is whole lines.
type textChunk string

func (c textChunk) Fill(b *stream.Batch) {
	b.Reset(stream.Shape{Single: true}, 1, stream.Strs)
	text := strings.ReplaceAll(strings.ReplaceAll(string(c), "\r\n", "\n"), "\r", "\n")
	for line := range strings.Lines(text) {
		b.Columns[0].Strs = append(b.Columns[0].Strs, strings.TrimSuffix(line, "\n"))
	}
}
