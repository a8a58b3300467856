package writer

import (
	"bufio"
	"bytes"
	"fmt"
	"io"
	"math"
	"os"

	"marceau/internal/storage/spool"
	"marceau/internal/sys/process"
)

const bufferSize = 256 << 10

// heldLines keeps a table's text until its last column is known, in a temporary file once there is much.
type heldLines struct {
	environ *process.Environ
	file    *os.File
	tail    []byte // What follows the file's content.
	runs    []run
}

// run is lines that have the same number of cells.
type run struct {
	width int
	size  int64
}

func (h *heldLines) add(lines []byte, width int) error {
	width = max(width, 1)
	if len(h.runs) == 0 || h.runs[len(h.runs)-1].width != width {
		h.runs = append(h.runs, run{width: width})
	}
	h.runs[len(h.runs)-1].size += int64(len(lines))
	h.tail = append(h.tail, lines...)
	if len(h.tail) < bufferSize {
		return nil
	}
	return h.spill()
}

func (h *heldLines) spill() (err error) {
	dir := spool.TempDir(h.environ)
	if h.file == nil {
		h.file, err = spool.Scratch(dir)
	}
	if err == nil {
		_, err = h.file.Write(h.tail)
	}
	if err != nil {
		return fmt.Errorf("cannot keep rows in a temporary file in %s (TMPDIR chooses the folder): %w", dir, err)
	}
	h.tail = h.tail[:0]
	return nil
}

// copyTo writes the lines, each with so many cells.
func (h *heldLines) copyTo(out io.Writer, style *cellStyle, width int) error {
	var all io.Reader = bytes.NewReader(h.tail)
	if h.file != nil {
		all = io.MultiReader(io.NewSectionReader(h.file, 0, math.MaxInt64), all)
	}
	buffer := make([]byte, bufferSize)
	for _, r := range h.runs {
		pad := padder{lineEnd: style.lineEnd[0], padding: bytes.Repeat([]byte(style.separator), width-r.width)}
		pieces := bufio.NewScanner(io.LimitReader(all, r.size))
		pieces.Buffer(buffer, math.MaxInt)
		pieces.Split(cutAtLineEnd)
		for pieces.Scan() {
			if _, err := out.Write(pad.apply(pieces.Bytes())); err != nil {
				return err
			}
		}
		if err := pieces.Err(); err != nil {
			return err
		}
	}
	return nil
}

// cutAtLineEnd is a bufio.SplitFunc that takes as many lines as it can, so that no character is cut in two.
func cutAtLineEnd(data []byte, _ bool) (int, []byte, error) {
	end := bytes.LastIndexAny(data, "\r\n") + 1
	if end == 0 {
		return 0, nil, nil
	}
	return end, data[:end], nil
}

// padder adds empty cells to the end of each line.
type padder struct {
	lineEnd byte
	padding []byte
	quoted  bool
	padded  []byte
}

func (p *padder) apply(text []byte) []byte {
	if len(p.padding) == 0 {
		return text
	}
	p.padded = p.padded[:0]
	for _, c := range text {
		if c == '"' {
			p.quoted = !p.quoted
		} else if c == p.lineEnd && !p.quoted {
			p.padded = append(p.padded, p.padding...)
		}
		p.padded = append(p.padded, c)
	}
	return p.padded
}

func (h *heldLines) close() error {
	if h.file == nil {
		return nil
	}
	return h.file.Close()
}
