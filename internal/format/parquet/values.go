package parquet

import (
	"encoding/binary"
	"fmt"
	"math"

	meta "github.com/parquet-go/parquet-go/format"

	"marceau/internal/stream"
)

// width is the size of a stored value, or zero if it has none in whole bytes.
func (l *leaf) width() int {
	switch l.physical {
	case meta.Int32, meta.Float:
		return 4
	case meta.Int64, meta.Double:
		return 8
	case meta.Int96:
		return 12
	case meta.FixedLenByteArray:
		return l.length
	}
	return 0
}

// decodeValues decodes count values, which share no memory with data, in any encoding but a dictionary's.
func (l *leaf) decodeValues(encoding meta.Encoding, data []byte, count int, b *budget) (stream.Column, error) {
	isBytes := l.physical == meta.ByteArray || l.physical == meta.FixedLenByteArray
	switch {
	case encoding == meta.Plain || count == 0:
		return l.decodePlain(data, count)
	case encoding == meta.RLE && l.physical == meta.Boolean:
		return decodeBoolRuns(data, count)
	case encoding == meta.DeltaBinaryPacked && (l.physical == meta.Int32 || l.physical == meta.Int64):
		return l.decodeDeltaInts(data, count)
	case encoding == meta.DeltaLengthByteArray && isBytes:
		return l.strColumn(decodeDeltaLengths(data, count))
	case encoding == meta.DeltaByteArray && isBytes:
		return l.strColumn(decodeDeltaStrs(data, count, b))
	case encoding == meta.ByteStreamSplit && l.width() > 0:
		if len(data) != count*l.width() {
			return stream.Column{}, errShortPage
		}
		return l.decodePlain(joinStreams(data, count), count)
	}
	return stream.Column{}, fmt.Errorf("it has %s in encoding %d (%s), which marceau cannot read",
		l.physical, int(encoding), encoding)
}

func (l *leaf) decodePlain(data []byte, count int) (stream.Column, error) {
	width := l.width()
	if len(data) < count*width || 8*len(data) < count {
		return stream.Column{}, errShortPage
	}
	switch l.physical {
	case meta.Boolean:
		ints := make([]int, count)
		for i := range ints {
			ints[i] = int(data[i/8] >> (i % 8) & 1)
		}
		return stream.Column{Kind: stream.Bools, Ints: ints}, nil
	case meta.Int32, meta.Int64:
		return stream.Column{Kind: stream.Ints, Ints: plainInts(data, count, width)}, nil
	case meta.Float, meta.Double:
		return stream.Column{Kind: stream.Floats, Floats: plainFloats(data, count, width)}, nil
	case meta.ByteArray:
		return l.strColumn(plainStrs(data, count))
	}
	strs, text := make([]string, count), string(data[:count*width])
	for i := range strs {
		strs[i] = text[i*width:][:width]
	}
	return stream.Column{Kind: stream.Strs, Strs: strs}, nil
}

func plainInts(data []byte, count, width int) []int {
	ints := make([]int, count)
	if width == 4 {
		for i := range ints {
			ints[i] = int(int32(binary.LittleEndian.Uint32(data[4*i:])))
		}
		return ints
	}
	for i := range ints {
		ints[i] = int(binary.LittleEndian.Uint64(data[8*i:]))
	}
	return ints
}

func plainFloats(data []byte, count, width int) []float64 {
	floats := make([]float64, count)
	if width == 4 {
		for i := range floats {
			floats[i] = float64(math.Float32frombits(binary.LittleEndian.Uint32(data[4*i:])))
		}
		return floats
	}
	for i := range floats {
		floats[i] = math.Float64frombits(binary.LittleEndian.Uint64(data[8*i:]))
	}
	return floats
}

func plainStrs(data []byte, count int) ([]string, error) {
	strs, text := make([]string, count), string(data)
	at := 0
	for i := range strs {
		if at+4 > len(data) {
			return nil, errShortPage
		}
		end := at + 4 + int(binary.LittleEndian.Uint32(data[at:]))
		if end > len(data) {
			return nil, errShortPage
		}
		strs[i], at = text[at+4:end], end
	}
	return strs, nil
}

func (l *leaf) strColumn(strs []string, err error) (stream.Column, error) {
	if l.physical == meta.FixedLenByteArray {
		for _, s := range strs {
			if len(s) != l.length {
				return stream.Column{}, damaged("a value does not have its column's fixed length")
			}
		}
	}
	return stream.Column{Kind: stream.Strs, Strs: strs}, err
}

func decodeBoolRuns(data []byte, count int) (stream.Column, error) {
	runs, _, err := cutSized(data)
	if err != nil {
		return stream.Column{}, err
	}
	truths, ints := make([]int32, count), make([]int, count)
	err = decodeHybrid(truths, runs, 1)
	for i, truth := range truths {
		ints[i] = int(truth & 1)
	}
	return stream.Column{Kind: stream.Bools, Ints: ints}, err
}

// cutSized takes bytes that follow their length.
func cutSized(data []byte) (sized, rest []byte, err error) {
	if len(data) < 4 || int(binary.LittleEndian.Uint32(data)) > len(data)-4 {
		return nil, nil, errShortPage
	}
	end := 4 + int(binary.LittleEndian.Uint32(data))
	return data[4:end], data[end:], nil
}

func (l *leaf) decodeDeltaInts(data []byte, count int) (stream.Column, error) {
	sums, _, err := decodeDeltas(count, data)
	ints := make([]int, len(sums))
	for i, n := range sums {
		ints[i] = int(n)
		if l.physical == meta.Int32 {
			ints[i] = int(int32(n))
		}
	}
	return stream.Column{Kind: stream.Ints, Ints: ints}, err
}

func decodeDeltaLengths(data []byte, count int) ([]string, error) {
	lengths, data, err := decodeDeltas(count, data)
	if err != nil {
		return nil, err
	}
	strs, text := make([]string, count), string(data)
	for i, sum := range lengths {
		length := int(uint32(sum))
		if length > len(text) {
			return nil, errShortPage
		}
		strs[i], text = text[:length], text[length:]
	}
	return strs, nil
}

// decodeDeltaStrs decodes strings that each start with some of the one before.
func decodeDeltaStrs(data []byte, count int, b *budget) ([]string, error) {
	prefixes, data, err := decodeDeltas(count, data)
	if err != nil {
		return nil, err
	}
	shared := 0
	for _, prefix := range prefixes {
		shared += int(uint32(prefix))
	}
	if err := b.spend(shared); err != nil {
		return nil, err
	}
	strs, err := decodeDeltaLengths(data, count)
	previous := ""
	for i, suffix := range strs {
		prefix := int(uint32(prefixes[i]))
		if prefix > len(previous) {
			return nil, damaged("a string shares more than there is of the one before it")
		}
		previous = previous[:prefix] + suffix
		strs[i] = previous
	}
	return strs, err
}

// joinStreams undoes BYTE_STREAM_SPLIT, which stores all the first bytes, then all the second, and so on.
func joinStreams(data []byte, count int) []byte {
	joined, width := make([]byte, len(data)), len(data)/count
	for j := range width {
		for i, b := range data[j*count:][:count] {
			joined[i*width+j] = b
		}
	}
	return joined
}
