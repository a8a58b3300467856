package program

import (
	"cmp"
	"errors"
	"io"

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
		var readErr, err error
		t.Wait(func() {
			n, readErr = ch.output.Read(block)
			_, err = raw.Write(block[:n])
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
		if passBytes != nil {
			err = passBytes(block[:n])
		} else if ch.emitsBytes && n > 0 {
			err = ch.tail.Emit(stream.Of(value.Bytes(block[:n])))
		} else if ch.emitsRows() {
			err = ch.tail.EmitChunks(lines.Add(block[:n], ended))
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
