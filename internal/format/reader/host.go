package reader

import (
	"context"
	"errors"
	"fmt"
	"io"
	"iter"
	"strings"

	"marceau/internal/format"
	"marceau/internal/storage/spool"
	"marceau/internal/stream"
	"marceau/internal/stream/diag"
	"marceau/internal/value"
)

// valuesPerChunk is how many values that are emitted one by one make a chunk.
const valuesPerChunk = 256

// maxUnpackedCopy keeps a small compressed file from filling the disk.
const maxUnpackedCopy = 2 << 30

var errUnwanted = errors.New("no more rows are wanted")

func isEnd(err error) bool { return errors.Is(err, io.EOF) }

// host is the format.Input of a format that reads itself. It runs that as a coroutine, which is suspended whenever it
// has made a chunk or its input is silent.
type host struct {
	*Source
	// yield hands over to Next, which is to give what is queued, and then an error.
	yield  func(error) bool
	values *valueChunk
	grid   *grid
	whole  *io.SectionReader
}

// hosted gives the step that runs a format's Read.
func (s *Source) hosted(read func(*host) error) func() (stream.Chunk, error) {
	resume, stop := iter.Pull(func(yield func(error) bool) {
		h := &host{Source: s, yield: yield}
		err := h.run(read)
		h.flush()
		yield(err)
	})
	s.releases = append(s.releases, stop)
	s.blocks.line = 0 // A failure names its own place.
	return func() (stream.Chunk, error) {
		err, running := resume()
		if !running {
			return nil, io.EOF
		}
		return nil, err
	}
}

// run gives io.EOF if all went well.
func (h *host) run(read func(*host) error) (err error) {
	defer func() {
		if panicked := recover(); panicked != nil {
			err = h.explainPanic(panicked)
		}
	}()
	err = read(h)
	if h.grid != nil {
		err = errors.Join(err, h.grid.end())
	}
	switch {
	case err == nil:
		return io.EOF
	case isEnd(err), errors.Is(err, io.ErrUnexpectedEOF) && !h.found.packed:
		return errors.New("it is cut short")
	}
	return err
}

// explainPanic blames the input, since that is what makes a library for its format panic.
func (s *Source) explainPanic(panicked any) error {
	switch panicked.(type) {
	case *value.Exception, *value.Interrupt:
		return value.Recovered(panicked)
	}
	return fmt.Errorf("its %s data is damaged (%s)", s.options.registered.Name,
		strings.TrimPrefix(fmt.Sprint(panicked), "runtime error: "))
}

func (h *host) pause(reason error) error {
	if !h.yield(reason) {
		return errUnwanted
	}
	return h.ctx.Err()
}

// flush queues the values that are gathered.
func (h *host) flush() {
	if h.values != nil {
		h.queued, h.values = append(h.queued, h.values), nil
	}
}

func (h *host) Context() context.Context { return h.ctx }
func (h *host) Name() string             { return h.input.Name }
func (h *host) Flags() format.Flags      { return h.options.Flags }

func (h *host) Read(into []byte) (int, error) {
	for {
		if err := h.ctx.Err(); err != nil {
			return 0, err
		}
		n, err := h.blocks.input.Read(into)
		if !errors.Is(err, errNotYet) {
			return n, err
		}
		if h.grid != nil {
			if err := h.grid.stall(); err != nil {
				return 0, err
			}
		}
		h.flush()
		if err := h.pause(errNotYet); err != nil {
			return 0, err
		}
	}
}

func (h *host) Whole() (*io.SectionReader, error) {
	if h.whole == nil && h.input.Whole != nil && h.found.binary != nil && !h.found.packed {
		h.whole = h.input.Whole
	}
	if h.whole != nil {
		return h.whole, nil
	}
	file, err := spool.Scratch(h.input.TempDir)
	if err != nil {
		return nil, advise("TMPDIR chooses the folder", "there is no room for a copy in %s", h.input.TempDir)
	}
	h.releases = append(h.releases, func() { _ = file.Close() })
	size, err := io.CopyN(file, h, maxUnpackedCopy)
	if err == nil && h.found.packed {
		return nil, advise("unpack it first", "it unpacks to more than the limit of %d GiB", maxUnpackedCopy>>30)
	} else if err == nil {
		var rest int64
		rest, err = io.Copy(file, h)
		size += rest
	}
	if err != nil && !isEnd(err) {
		return nil, err
	}
	h.whole = io.NewSectionReader(file, 0, size)
	return h.whole, nil
}

func (h *host) Announce(columns []string) { h.announce(columns) }

func (s *Source) announce(columns []string) {
	if s.input.Announce != nil {
		s.input.Announce(columns)
	}
}

func (h *host) Emit(line int, v any) error {
	if h.values == nil {
		h.values = &valueChunk{chunk: chunk{source: h.Source}}
	}
	h.values.lines, h.values.values = append(h.values.lines, line), append(h.values.values, v)
	if len(h.values.values) < valuesPerChunk {
		return nil
	}
	h.flush()
	return h.pause(nil)
}

func (h *host) EmitChunk(made stream.Chunk) error {
	return h.send(guard(made, h.Source))
}

func (h *host) send(made stream.Chunk) error {
	h.flush()
	h.queued = append(h.queued, made)
	return h.pause(nil)
}

func (h *host) Reject(line int, cause error) error { return h.send(h.fault(line, cause)) }

func (h *host) Warn(message, hint string) {
	h.flush()
	h.warn(hint, "%s", message)
}

func (h *host) Grid(options format.GridOptions) format.Grid {
	h.grid = &grid{host: h, GridOptions: options}
	return h.grid
}

// valueChunk is values that are made already.
type valueChunk struct {
	chunk
	lines  []int
	values []any
}

// Fill implements stream.Chunk.
func (c *valueChunk) Fill(b *stream.Batch) {
	column := &c.start(b, stream.Shape{Single: true}, 1, stream.Values)[0]
	column.Values, b.Lines = append(column.Values, c.values...), append(b.Lines, c.lines...)
	c.finish(b)
	if c.lines[0] == 0 {
		b.File = nil
	}
}

// guarded is a format's own chunk, whose panic becomes an error row.
type guarded struct {
	made   stream.Chunk
	source *Source
}

func guard(made stream.Chunk, source *Source) stream.Chunk { return &guarded{made, source} }

// Fill implements stream.Chunk.
func (g *guarded) Fill(b *stream.Batch) {
	defer g.rescue(b)
	g.made.Fill(b)
}

// FillColumns implements stream.ColumnChunk.
func (g *guarded) FillColumns(b *stream.Batch, wanted *stream.KeyTree) {
	defer g.rescue(b)
	if columns, ok := g.made.(stream.ColumnChunk); ok {
		columns.FillColumns(b, wanted)
	} else {
		g.made.Fill(b)
	}
}

func (g *guarded) rescue(b *stream.Batch) {
	panicked := recover()
	if _, interrupted := panicked.(*value.Interrupt); interrupted {
		panic(panicked)
	} else if panicked != nil {
		b.Reset(stream.Shape{Single: true}, 1, stream.Values)
		b.AddOdd(stream.Of(diag.NoValue), g.source.nameFile(g.source.explainPanic(panicked)))
	}
}
