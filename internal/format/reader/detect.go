package reader

import (
	"errors"
	"maps"
	"slices"
	"strings"

	"marceau/internal/format"
	"marceau/internal/stream"
)

// replay gives the bytes that were read to learn an input's format, and then the rest.
type replay struct {
	decodedReader
	head []byte
	end  error
}

func (r *replay) Read(into []byte) (int, error) {
	if len(r.head) > 0 {
		n := copy(into, r.head)
		r.head = r.head[n:]
		return n, nil
	} else if r.end != nil {
		return 0, r.end
	}
	return r.decodedReader.Read(into)
}

// blanking empties the first lines, so that the others keep their numbers.
type blanking struct {
	decodedReader
	lines int
}

func (b *blanking) Read(into []byte) (int, error) {
	for {
		n, err := b.decodedReader.Read(into)
		kept, rest := 0, into[:n]
		for ; b.lines > 0 && len(rest) > 0; rest = rest[1:] {
			if rest[0] == '\n' {
				into[kept] = '\n'
				kept, b.lines = kept+1, b.lines-1
			}
		}
		kept += copy(into[kept:], rest)
		if kept > 0 || err != nil || n == 0 {
			return kept, err
		}
	}
}

// look reads the head. It settles for a line that has some text or the start of a JSON table, rather than wait.
func (r *replay) look() error {
	buffer := make([]byte, headSample)
	for len(r.head) < headSample && r.end == nil {
		n, err := r.decodedReader.Read(buffer)
		r.head = append(r.head, buffer[:n]...)
		switch text := strings.TrimLeft(string(r.head), jsonSpace); {
		case !errors.Is(err, errNotYet):
			r.end = err
		case strings.ContainsAny(text, "\r\n"), strings.HasPrefix(text, `[{"`):
			return nil
		default:
			return err
		}
	}
	return nil
}

// startByHead gives the step that looks at the first bytes, and then chooses the reader.
func (s *Source) startByHead() func() (stream.Chunk, error) {
	input := &replay{}
	return func() (stream.Chunk, error) {
		input.decodedReader = s.blocks.input
		if err := input.look(); err != nil {
			return nil, err
		}
		s.blocks.input = input
		head := string(input.head)
		if head == "" && input.end != nil && !isEnd(input.end) {
			return nil, input.end
		}
		if s.options.Format == Unknown {
			s.options = s.options.With(s.findFormat(head))
		}
		if err := s.checkFlags(); err != nil {
			return nil, err
		}
		switch {
		case s.options.Format == Other:
			if s.options.Skip != nil && !s.options.registered.Binary {
				s.blocks.input = &blanking{s.blocks.input, *s.options.Skip}
			}
			s.next = s.hosted(func(h *host) error { return s.options.registered.Reading.Read(h) })
		case s.options.Format == Table:
			s.next = s.startTable
		case s.options.Flags.Has("at"), s.options.Format == JSON && s.startsArray(head):
			s.next = s.hosted(readElements)
		default:
			s.next = s.afterSkip(s.startJSON)
		}
		return nil, nil
	}
}

func (s *Source) findFormat(head string) *format.Format {
	if s.found.binary != nil {
		return s.found.binary
	}
	if named := format.ByName(s.found.member); named != nil && named.Reading != nil && !named.Binary {
		return named
	}
	if found := format.ByContent(head, false); found != nil && s.options.Separator == "" {
		return found
	}
	return format.ByName(".csv")
}

// checkFlags refuses a flag that the input's format would ignore.
func (s *Source) checkFlags() error {
	chosen := s.options.registered
	for _, name := range slices.Sorted(maps.Keys(s.options.Flags)) {
		if !format.HasFlag(chosen.Reading.Flags, name) && name != chosen.Name && name != "skip" {
			return advise("if it is something else, name its format with a flag",
				"it is read as --%s, which has no --%s",
				chosen.Name, name)
		}
	}
	return nil
}

// startsArray says whether the first value, after any lines that are skipped, may be an array.
func (s *Source) startsArray(head string) bool {
	text := strings.TrimLeft(head, betweenDocuments)
	return s.options.Skip != nil || text == "" || text[0] == '[' || opensFence(text)
}
