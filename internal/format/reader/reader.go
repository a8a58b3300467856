// Package reader turns files, as people really save them, into rows. A Source
// unpacks and decodes its input and cuts it into blocks of whole records. The
// costly part, splitting and parsing a block, is left to a stream.Chunk, so that
// it can be done on any core.
package reader

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"sync/atomic"

	"marceau/internal/base/charset"
	"marceau/internal/format"
	"marceau/internal/stream"
	"marceau/internal/stream/diag"
)

// Format is what a file holds.
type Format int

// The formats.
const (
	Text Format = iota
	Table
	JSON
	JSONLines
	// Other is a registered format that reads itself.
	Other
	// Unknown is found out from each input's name, or else its content.
	Unknown
)

// Headings is what to do with the line that names a table's columns.
type Headings int

// The things to do with it.
const (
	NoHeadings Headings = iota
	SkipHeadings
	UseHeadings
)

// Options says how to read. What is left at zero is found out from each file.
type Options struct {
	Format    Format
	Encoding  *charset.Encoding
	Separator string
	Headings  Headings
	Quotes    Quotes
	// Comment starts the lines of a table that are dropped.
	Comment string
	// Skip is how many lines to drop first. If it is set, titles are not looked for.
	Skip *int
	// Records, if set, asks for typed records, as from emits them.
	Records *Records
	// Flags holds the flags that belong to some formats only.
	Flags format.Flags

	registered *format.Format
}

// ownFormats are the registered formats that this package reads.
var ownFormats = map[string]Format{"csv": Table, "tsv": Table, "json": JSON, "jsonl": JSONLines}

// With gives the options for a registered format.
func (o Options) With(f *format.Format) Options {
	o.Format, o.registered = ownFormats[f.Name], f
	if f.Reading.Read != nil {
		o.Format = Other
	}
	if f.Name == "tsv" && o.Separator == "" {
		o.Separator = "\t"
	}
	return o
}

// Input is bytes to read.
type Input struct {
	io.Reader
	// Name is for messages.
	Name string
	// Label, unless it is nil, is put first in each row.
	Label any
	// Size is a guess at how many bytes there are, or zero.
	Size int64
	// Wake is set if reading may have to wait. It is told, without blocking,
	// whenever something has arrived.
	Wake chan<- struct{}
	// Whole, if set, is the same bytes with random access. Without it they can be copied to a file in TempDir.
	Whole   *io.SectionReader
	TempDir string
	// Announce, if set, is told the columns that all the records have, from within Next.
	Announce func(columns []string)
}

// Source is one input being read.
type Source struct {
	options Options
	input   Input
	ctx     context.Context
	cancel  context.CancelFunc
	pump    *pump // Nil unless the input may have to wait.
	blocks  *blocks
	next    func() (stream.Chunk, error)
	ended   bool
	// found is shared with the decoder, which has set it by the time that it gives any bytes.
	found *findings
	// queued is chunks that are ready, and go before any others.
	queued []stream.Chunk
	// releases free what the reading holds.
	releases []func()
	// oddLine is a line that was read as Windows-1252 and does not look it, or zero.
	oddLine atomic.Int64
}

// Open starts to read. Reading stops when ctx ends, or at Close.
func Open(ctx context.Context, input Input, options Options) *Source {
	if named := format.ByName(input.Name); options.Format == Unknown && named != nil && named.Reading != nil {
		options = options.With(named)
	}
	s := &Source{options: options, input: input, found: &findings{}}
	s.ctx, s.cancel = context.WithCancel(ctx)
	s.begin()
	return s
}

func (s *Source) begin() {
	decoded := s.newDecoder(s.input)
	s.blocks = &blocks{ctx: s.ctx, input: decoded, line: 1, room: bufferSize(s.input.Size)}
	s.blocks.dropsEndMark = s.options.Format != Text
	if s.input.Wake != nil {
		s.pump = startPump(s.ctx, decoded)
		s.blocks.input = s.pump
	}
	switch {
	case s.options.Format == Text:
		s.next = s.afterSkip(s.lines(fillText))
	case s.options.Records != nil, s.options.Format >= Other, s.options.Flags.Has("at"):
		s.next = s.startByHead()
	case s.options.Format == Table:
		s.next = s.startTable
	default:
		s.next = s.afterSkip(s.startJSON)
	}
}

// Close stops the reading. It leaves the input open.
func (s *Source) Close() {
	s.cancel()
	for _, release := range s.releases {
		release()
	}
	s.releases = nil
}

// Ended says whether Next has given all that it ever will.
func (s *Source) Ended() bool { return s.ended }

// CaughtUp says whether Next has been through all that a followed file held at some moment.
func (s *Source) CaughtUp() bool { return s.ended || s.pump != nil && s.pump.caughtUp }

// Next is a stream.Chunks. A fault in the input becomes an error row in a chunk,
// so the error is only ever the end of the context.
func (s *Source) Next(int) (stream.Chunk, error) {
	for !s.ended {
		if len(s.queued) > 0 {
			chunk := s.queued[0]
			s.queued[0], s.queued = nil, s.queued[1:]
			return s.keepText(chunk), nil
		}
		line := s.blocks.line
		chunk, err := s.next()
		_, followed := s.input.Reader.(*Follower)
		switch {
		case chunk != nil || errors.Is(err, errNotYet) && len(s.queued) == 0:
			return s.keepText(chunk), nil
		case s.ctx.Err() != nil:
			return nil, s.interrupt()
		case len(s.queued) > 0:
			s.postpone(err)
		case err == nil:
		case errors.Is(err, errTooLong):
			return s.fault(line, err), nil
		case errors.Is(err, io.EOF) && followed:
			s.begin()
		case errors.Is(err, io.EOF):
			s.ended = true
		default:
			s.ended = true
			return s.fault(line, s.nameFile(err)), nil
		}
	}
	return nil, nil
}

// postpone makes an error wait for the chunks that are queued.
func (s *Source) postpone(err error) {
	step := s.next
	s.next = func() (stream.Chunk, error) {
		s.next = step
		if errors.Is(err, errNotYet) {
			return nil, nil
		}
		return nil, err
	}
}

// warn queues a warning, which is printed in its turn.
func (s *Source) warn(hint, format string, args ...any) {
	message := fmt.Sprintf(format, args...)
	s.queued = append(s.queued, s.fault(0, &diag.Warning{Topic: message, Message: message, Hint: hint}))
}

// place names a line of the input.
func (s *Source) place(line int) string {
	return stream.Origin{File: &s.input.Name, Line: line}.String()
}

// afterSkip gives a step that drops the lines that the options ask for, and then becomes another.
func (s *Source) afterSkip(then func() (stream.Chunk, error)) func() (stream.Chunk, error) {
	if s.options.Skip == nil {
		return then
	}
	return s.afterLine(*s.options.Skip, then)
}

func (s *Source) afterLine(line int, then func() (stream.Chunk, error)) func() (stream.Chunk, error) {
	return func() (stream.Chunk, error) {
		if s.blocks.line > line {
			s.next = then
			return nil, nil
		}
		return nil, s.blocks.skipLine()
	}
}

// lines gives the step that makes a chunk of each block.
func (s *Source) lines(fill func(*chunk, *stream.Batch)) func() (stream.Chunk, error) {
	return func() (stream.Chunk, error) {
		next, err := s.blocks.next(blockSize)
		if err != nil {
			return nil, err
		}
		return &chunk{next, s, fill}, nil
	}
}

func (s *Source) nameFile(err error) error {
	if path, ok := errors.AsType[*fs.PathError](err); ok {
		err = path.Err
	} else if errors.Is(err, io.ErrUnexpectedEOF) {
		err = errors.New("the compressed data is cut short")
	}
	named := &diag.Error{Cause: err}
	if known, ok := errors.AsType[*diag.Error](err); ok {
		*named = *known
	}
	named.Cause = fmt.Errorf("cannot read %s: %w", s.input.Name, named.Cause)
	return named
}

// advise makes an error with a hint.
func advise(hint, format string, args ...any) error {
	return &diag.Error{Cause: fmt.Errorf(format, args...), Hint: hint}
}
