package remote

import (
	"bytes"
	"context"
	"io"
	"strings"

	"marceau/internal/remote/cluster"
	"marceau/internal/remote/wire"
	"marceau/internal/stream/diag"
)

// safeLines passes on text from elsewhere a line at a time, each with a label,
// and with nothing left in it that a terminal would obey.
type safeLines struct {
	to      io.Writer
	label   string
	partial []byte
}

func labelOf(host cluster.Host) string {
	if host.Name == "" {
		return ""
	}
	return host.String() + ": "
}

func (s *safeLines) Write(text []byte) (int, error) {
	s.partial = append(s.partial, text...)
	end := bytes.LastIndexByte(s.partial, '\n') + 1
	if len(s.partial)-end > wire.BlockSize {
		end = len(s.partial)
	}
	return len(text), s.send(end)
}

// flush sends a last line that has no end.
func (s *safeLines) flush() error { return s.send(len(s.partial)) }

func (s *safeLines) send(size int) error {
	if size == 0 {
		return nil
	}
	var safe []byte
	for line := range strings.Lines(string(s.partial[:size])) {
		safe = append(safe, s.label+escape(strings.TrimRight(line, "\r\n"))+"\n"...)
	}
	s.partial = append(s.partial[:0], s.partial[size:]...)
	_, err := s.to.Write(safe)
	return err
}

// escape is diag.Escape for text that may have tabs and line ends.
func escape(text string) string {
	var safe strings.Builder
	for {
		end := strings.IndexAny(text, "\t\n")
		if end < 0 {
			return safe.String() + diag.Escape(text)
		}
		safe.WriteString(diag.Escape(text[:end]) + text[end:end+1])
		text = text[end+1:]
	}
}

// relay copies a launcher's stderr until the workers are told to stop. What a
// launcher has to say about being stopped is no news.
func relay(life context.Context, to io.Writer, from io.Reader, host cluster.Host) {
	lines, block := safeLines{to: to, label: labelOf(host)}, make([]byte, 4096)
	for {
		n, err := from.Read(block)
		if life.Err() != nil {
			lines.to = io.Discard
		}
		_, _ = lines.Write(block[:n])
		if err != nil {
			_ = lines.flush()
			return
		}
	}
}
