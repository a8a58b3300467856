package reader

import (
	"bufio"
	"errors"
	"io"

	"github.com/klauspost/compress/gzip"
)

// gzipMembers reads one member after another, and passes over the zeros that tapes and block devices pad them with.
type gzipMembers struct {
	input   *bufio.Reader
	member  *gzip.Reader
	between bool
}

func newGzipMembers(input *bufio.Reader) (io.Reader, error) {
	member, err := gzip.NewReader(input)
	if err != nil {
		return nil, err
	}
	member.Multistream(false)
	return &gzipMembers{input: input, member: member}, nil
}

func (g *gzipMembers) Read(into []byte) (int, error) {
	for {
		if g.between {
			if err := g.startMember(); err != nil {
				return 0, err
			}
		}
		n, err := g.member.Read(into)
		g.between = errors.Is(err, io.EOF)
		if !g.between {
			return n, err
		} else if n > 0 {
			return n, nil
		}
	}
}

func (g *gzipMembers) startMember() error {
	for {
		next, err := g.input.Peek(1)
		if err != nil {
			return err
		} else if next[0] != 0 {
			break
		}
		_, _ = g.input.Discard(1) // It is buffered.
	}
	err := g.member.Reset(g.input)
	g.member.Multistream(false)
	return err
}
