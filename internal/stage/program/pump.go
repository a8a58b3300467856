package program

import (
	"cmp"
	"context"
	"errors"
	"io"
	"os"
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

const widePipe = 1 << 20

// traffic counts the bytes that have passed through a pipe.
type traffic int

// add widens a pipe once it has proved busy, so that the processes at its ends seldom wait for each other.
func (n *traffic) add(pipe *os.File, size int) {
	const busy = widePipe / 2
	if *n < busy && *n+traffic(size) >= busy {
		process.WidenPipe(pipe, widePipe)
	}
	*n += traffic(size)
}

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
	lines := reader.NewLines(t.Context(), "<output of "+ch.members[len(ch.members)-1].spec.Args[0]+">", ch.readArrived)
	var passBytes op.ByteSink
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
		ch.received.add(ch.output, n)
	}
}

// readArrived reads only what need not be waited for, which keeps the workers busy from one read to the next.
// It leaves any error for pump to meet.
func (ch *chain) readArrived(into []byte) (n int) {
	if process.HasInput(ch.output) {
		n, _ = ch.output.Read(into)
		ch.received.add(ch.output, n)
	}
	return n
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
