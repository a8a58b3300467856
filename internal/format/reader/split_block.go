package reader

import (
	"encoding/binary"
	"math/bits"
	"strings"
	"sync"
	"unsafe"
)

// stride is how many bytes are looked at together, one for each bit of a mask.
const stride = 64

// cellEnds lends room for the position of every byte of a block.
var cellEnds = sync.Pool{New: func() any { return new([2*blockSize + stride]int32) }}

// splitBlock is splitQuickly for all the lines of a block at once, which takes less than half the time,
// and next to none for a column that is nil. It says no unless every line is ordinary.
func (t *table) splitBlock(text string, lines int, columns [][]string) bool {
	if len(text) > 2*blockSize {
		return false
	}
	room := cellEnds.Get().(*[2*blockSize + stride]int32)
	defer cellEnds.Put(room)
	hasReturns := strings.IndexByte(text, '\r') >= 0
	ends, ok := findEnds(room[:], text, t.separator[0])
	step := len(columns)
	if hasReturns {
		step++
	}
	if !ok || len(ends) != lines*step || !t.areOrdinary(text, ends, step, hasReturns) {
		return false
	}
	for j, column := range columns {
		for row := range column {
			column[row] = cellAt(text, ends, row*step+j)
		}
	}
	return true
}

// cellAt gives a cell, by its position among all those of the block, without its quotes.
func cellAt(text string, ends []int32, i int) string {
	start, end := int32(0), ends[i]
	if i > 0 {
		start = ends[i-1] + 1
	}
	if text[start] == '"' {
		return text[start+1 : end-1]
	}
	return text[start:end]
}

// areOrdinary says whether each line has its share of the ends, and is neither blank nor the headings again.
func (t *table) areOrdinary(text string, ends []int32, step int, hasReturns bool) bool {
	start, noContent := 0, t.separator+"\"\r"
	for first := 0; first < len(ends); first += step {
		end := int(ends[first+step-1])
		if text[end] != '\n' || hasReturns && (end == 0 || text[end-1] != '\r') {
			return false
		}
		if c := text[start]; (c == t.separator[0] || c <= '"') && strings.Trim(text[start:end], noContent) == "" {
			return false
		}
		if t.mayRepeat(cellAt(text, ends, first+t.width-1)) {
			return false
		}
		start = end + 1
	}
	return true
}

// findEnds lists the separators, \r and \n that are outside quotes. It says no if a quote is anywhere
// but around a whole cell. The masks are those of simdjson, made without vector instructions.
func findEnds(room []int32, text string, separator byte) (ends []int32, ok bool) {
	data, count := unsafe.Slice(unsafe.StringData(text), len(text)), 0
	// Each of these is about the last byte of the stride before.
	wasEnd, wasInside, wasClosing := uint64(1), uint64(0), uint64(0)
	var padded [stride]byte
	for at := 0; at < len(data); at += stride {
		part := &padded
		if at+stride <= len(data) {
			part = (*[stride]byte)(data[at:])
		} else {
			copy(padded[:], data[at:])
		}
		breaks, quotes := classify(part, separator)
		inside := prefixParity(quotes) ^ -wasInside
		breaks &^= inside
		opening, closing := quotes&inside, quotes&^inside
		if opening&^(breaks<<1|wasEnd) != 0 || (closing<<1|wasClosing)&^breaks != 0 {
			return nil, false
		}
		wasEnd, wasInside, wasClosing = breaks>>63, inside>>63, closing>>63
		for ; breaks != 0; breaks &= breaks - 1 {
			room[count] = int32(at + bits.TrailingZeros64(breaks))
			count++
		}
	}
	return room[:count], wasInside == 0
}

// classify gives a bit for each byte that is the separator or a line end, and for each quote.
func classify(part *[stride]byte, separator byte) (breaks, quotes uint64) {
	const ones, lows, highs = 0x0101010101010101, 0x7f7f7f7f7f7f7f7f, 0x8080808080808080
	separators := ones * uint64(separator)
	// The high bit of a byte of the sum is set unless that byte was zero. These gather the bytes that are neither.
	for at := 0; at <= stride-8; at += 8 {
		word := binary.LittleEndian.Uint64(part[at:])
		low := word & lows
		others := ((low ^ separators) + lows) & ((low ^ ones*'\n') + lows) & ((low ^ ones*'\r') + lows)
		breaks = breaks>>1 | (others|word)&highs
		quotes = quotes>>1 | (((low^ones*'"')+lows)|word)&highs
	}
	return transpose(^breaks), transpose(^quotes)
}

// transpose turns a square of eight bits by eight, as in Hacker's Delight.
func transpose(x uint64) uint64 {
	t := (x ^ x>>7) & 0x00aa00aa00aa00aa
	x ^= t ^ t<<7
	t = (x ^ x>>14) & 0x0000cccc0000cccc
	x ^= t ^ t<<14
	t = (x ^ x>>28) & 0x00000000f0f0f0f0
	return x ^ t ^ t<<28
}

// prefixParity sets each bit that has an odd number of those given at or below it.
func prefixParity(x uint64) uint64 {
	x ^= x << 1
	x ^= x << 2
	x ^= x << 4
	x ^= x << 8
	x ^= x << 16
	return x ^ x<<32
}
