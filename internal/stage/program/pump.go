package program

import (
	"cmp"
	"context"
	"errors"
	"io"
	"slices"
	"time"

	"marceau/internal/format/reader"
	"marceau/internal/pipeline/op"
	"marceau/internal/stream"
	"marceau/internal/sys/process"
	"marceau/internal/value"
)

// WantBytes makes a program just before a stage, if there is one, send rows of bytes instead of lines.
func WantBytes(c *op.Call) {
	if found, ok := chainsOf(c).Load(c.Before); ok {
		found.(*chain).emitsBytes = true
	}
}

const manyReads, widePipe = 8, 1 << 20

// pump passes on the last program's output as it arrives, until it ends.
func (ch *chain) pump() error {
	if ch.output == nil {
		return nil
	}
	raw := io.Discard
	if ch.file != nil {
		raw = ch.file
	} else if ch.printsDirectly() {
		raw = ch.tail.Shell.Output()
	}
	t, block := ch.tail.Thread, make([]byte, blockSize)
	lines := reader.NewLines(t.Context(), "<output of "+ch.members[len(ch.members)-1].spec.Args[0]+">")
	var passBytes op.ByteSink
	fullReads := 0
	for asked := false; ; asked = true {
		var n int
		var data []byte
		var readErr, err error
		t.Wait(func() {
			n, readErr = ch.output.Read(block)
			data = block[:n]
			if !asked && ch.emitsBytes && readErr == nil {
				data, readErr = ch.readHead(data)
			}
			_, err = raw.Write(data)
		})
		err = cmp.Or(t.Check(), ch.life.Err(), err)
		if err != nil {
			return err
		}
		if !asked && n > 0 && ch.emitsRows() && ch.fileName == "" {
			passBytes, err = ch.tail.ByteSink()
			if err != nil {
				return err
			}
		}
		ended := errors.Is(readErr, io.EOF)
		switch {
		case passBytes != nil:
			err = passBytes(data)
		case ch.emitsBytes && n > 0:
			err = ch.tail.Emit(stream.Of(value.Bytes(data)))
		case ch.emitsRows():
			err = ch.tail.EmitChunks(lines.Add(data, ended))
		}
		if err != nil || ended {
			return err
		} else if readErr != nil {
			return readErr
		}
		// A program that keeps the pipe full gets a larger one, so that each read has work for all cores.
		if n == blockSize {
			fullReads++
		}
		if fullReads == manyReads && len(block) == blockSize && ch.emitsRows() {
			block = make([]byte, widePipe)
			process.WidenPipe(ch.output, widePipe)
		}
	}
}

// headTime is how long a program's first bytes wait for more.
const headTime = 30 * time.Millisecond

// readHead adds what soon follows the first bytes, since a reader judges a table's layout and types by those that
// come together.
func (ch *chain) readHead(head []byte) (_ []byte, err error) {
	ctx, cancel := context.WithTimeout(ch.life, headTime)
	defer cancel()
	for len(head) < widePipe && err == nil && process.AwaitInput(ctx, ch.output) == nil {
		var n int
		head = slices.Grow(head, blockSize/2)
		n, err = ch.output.Read(head[len(head):cap(head)])
		head = head[:len(head)+n]
	}
	return head, err
}
