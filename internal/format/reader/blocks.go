package reader

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
)

const (
	blockSize = 64 << 10
	// maxSample is the most that is looked at to learn a file's layout.
	maxSample = 1 << 20
	// maxRecord is the longest line, or record of a table.
	maxRecord = 256 << 20
	// maxDiscard is how much of a line that is too long is passed over before
	// the input is taken to be endless.
	maxDiscard = 1 << 30
	// endMark is what DOS programs put at the end of a file.
	endMark = "\x1a"
)

var (
	errNotYet  = errors.New("nothing more has arrived")
	errTooLong = fmt.Errorf("the line is longer than %d MiB", maxRecord>>20)
	errEndless = fmt.Errorf("there is no line end in %d MiB", maxDiscard>>20)
)

// block is whole records, each with its line end.
type block struct {
	text        string
	line, count int // The number of its first line, and how many it has.
	loneReturns bool
	// transcoded means that any invalid byte marks a fault in the file's encoding.
	transcoded bool
}

// decodedReader gives UTF-8, and knows once it has given any whether that was its input's encoding.
type decodedReader interface {
	io.Reader
	transcoded() bool
}

// blocks cuts an input into blocks. Its methods give errNotYet rather than wait,
// and may then be called again.
type blocks struct {
	ctx   context.Context
	input decodedReader
	cutter
	room    int // The size of the first buffer.
	buffer  []byte
	pending []byte // The end of the buffer, which has not been given out.
	line    int    // The number of the line that pending starts.
	// afterReturn is set if the last byte given out was \r, which a \n may yet follow.
	afterReturn  bool
	discarded    int   // How much of an overlong line has been dropped so far.
	end          error // Why there is no more input.
	dropsEndMark bool
}

// bufferSize spares a small file a large buffer.
func bufferSize(size int64) int {
	const spare = 64 // So that the end is seen without growing.
	if size > 0 && size < blockSize-spare {
		return int(size) + spare
	}
	return blockSize
}

// next gives about size bytes of records, or fewer if no more have arrived, but at least one.
func (b *blocks) next(size int) (block, error) {
	for {
		b.dropLeftovers()
		if length := b.cut(b.pending, size, b.end != nil || len(b.pending) > maxRecord); length > 0 {
			return b.take(length), nil
		}
		switch {
		case len(b.pending) > maxRecord:
			lines, _ := countLines(string(b.pending[:b.opened]))
			b.line += lines
			b.discarded, b.pending, b.buffer = len(b.pending), nil, nil
			b.restart()
			return block{}, errTooLong
		case b.discarded > maxDiscard:
			return block{}, errEndless
		}
		if err := b.fill(); err != nil {
			return block{}, err
		}
	}
}

func (b *blocks) skipLine() error {
	quoting := b.dialect
	defer func() { b.dialect = quoting }()
	b.dialect = dialect{}
	_, err := b.next(1)
	return err
}

func (b *blocks) take(length int) block {
	taken := block{text: string(b.pending[:length]), line: b.line, transcoded: b.input.transcoded()}
	taken.count, taken.loneReturns = countLines(taken.text)
	b.line += taken.count
	b.afterReturn, b.pending = b.pending[length-1] == '\r', b.pending[length:]
	b.restart()
	return taken
}

// dropLeftovers drops what belongs to a line that has been dealt with.
func (b *blocks) dropLeftovers() {
	if b.discarded > 0 {
		end := indexLineEnd(b.pending)
		if end < 0 {
			b.discarded, b.pending = b.discarded+len(b.pending), nil
			return
		}
		b.discarded = 0
		b.pending = b.pending[end:]
		b.take(1)
	}
	if b.afterReturn && len(b.pending) > 0 {
		b.afterReturn, b.pending = false, bytes.TrimPrefix(b.pending, []byte("\n"))
	}
}

// fill reads about a block more. It gives an error only if it added nothing.
func (b *blocks) fill() error {
	if b.end != nil {
		return b.end
	} else if err := b.ctx.Err(); err != nil {
		return err
	}
	held := len(b.pending)
	goal := b.room
	if held >= goal/2 {
		goal, b.room = min(held+blockSize, maxRecord+1), blockSize
	}
	if goal > cap(b.pending) {
		if goal > cap(b.buffer) {
			// Few, large steps leave less garbage, and memory not yet touched costs nothing.
			b.buffer = make([]byte, min(max(goal, 8*held), maxRecord+1))
		}
		b.pending = b.buffer[:copy(b.buffer, b.pending)]
	}
	var err error
	for len(b.pending) < goal && err == nil {
		var n int
		n, err = b.input.Read(b.pending[len(b.pending):goal])
		b.pending = b.pending[:len(b.pending)+n]
	}
	if b.dropsEndMark && errors.Is(err, io.EOF) {
		b.pending = bytes.TrimRight(b.pending, endMark)
	}
	switch {
	case errors.Is(err, errNotYet) && len(b.pending) == held:
		return err
	case errors.Is(err, io.EOF) && len(b.pending) > 0 && !isLineEnd(b.pending[len(b.pending)-1]):
		// After any other error the last line is not whole, and is never given out.
		b.pending = append(b.pending, '\n')
		b.end = err
	case !errors.Is(err, errNotYet):
		b.end = err
	}
	return nil
}

// sample gives the next whole lines without taking them: a block's worth or all
// that have arrived, and more until they are enough.
func (b *blocks) sample(enough func(lines string) bool) (string, error) {
	for {
		b.dropLeftovers()
		held := b.pending[:min(len(b.pending), maxSample)]
		lines := string(held[:lastLineEnd(held)+1])
		if len(held) == maxSample || b.end != nil || lines != "" && enough(lines) {
			return lines, nil
		}
		if err := b.fill(); err != nil {
			return "", err
		}
	}
}

func indexLineEnd(data []byte) int {
	end := bytes.IndexByte(data, '\n')
	if end >= 0 {
		data = data[:end]
	}
	if earlier := bytes.IndexByte(data, '\r'); earlier >= 0 {
		return earlier
	}
	return end
}

func lastLineEnd(data []byte) int {
	i := len(data) - 1
	for i >= 0 && !isLineEnd(data[i]) {
		i--
	}
	return i
}
