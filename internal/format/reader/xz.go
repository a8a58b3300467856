package reader

import (
	"bufio"
	"bytes"
	"encoding/binary"
	"errors"
	"hash/crc32"
	"io"

	"github.com/ulikunitz/xz"
)

// maxXZDictionary is LZMA2's code for 512 MiB. That of xz -9 is 64 MiB.
const maxXZDictionary = 34

// UnpackXZ reads xz streams. It starts no goroutine, and so needs no Close.
func UnpackXZ(packed io.Reader) (io.Reader, error) {
	return xz.NewReader(&xzGuard{input: bufio.NewReader(packed)})
}

// xzGuard watches the packed bytes for two things that the library lets pass: it allocates whatever dictionary a block
// claims, and takes a file that is cut between two blocks for a whole one.
type xzGuard struct {
	input  *bufio.Reader
	offset int
	// last is the latest two bytes, not counting zeros, which may pad a stream.
	last [2]byte
}

func (g *xzGuard) Read(into []byte) (int, error) {
	// Headers are aligned, and the library asks for their first byte alone.
	if g.offset%4 == 0 && len(into) == 1 && g.claimsTooMuch() {
		return 0, errors.New("its xz dictionary is larger than the limit of 512 MiB")
	}
	n, err := g.input.Read(into)
	g.offset += n
	for _, b := range into[:n] {
		if b != 0 {
			g.last = [2]byte{g.last[1], b}
		}
	}
	if isEnd(err) && string(g.last[:]) != "YZ" {
		return n, io.ErrUnexpectedEOF
	}
	return n, err
}

// claimsTooMuch knows the header of a block by its checksum. LZMA2 is its last filter.
func (g *xzGuard) claimsTooMuch() bool {
	const otherFlags, lzma2 = 0x3f, "\x21\x01"
	start, _ := g.input.Peek(2)
	if len(start) < 2 || start[0] == 0 || start[1]&otherFlags != 0 {
		return false
	}
	size := 4 * int(start[0])
	header, _ := g.input.Peek(size + 4)
	if len(header) < size+4 || crc32.ChecksumIEEE(header[:size]) != binary.LittleEndian.Uint32(header[size:]) {
		return false
	}
	filter := bytes.LastIndex(header[:size], []byte(lzma2))
	return filter >= 0 && header[filter+len(lzma2)] > maxXZDictionary
}
