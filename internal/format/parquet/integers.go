package parquet

import (
	"encoding/binary"
	"math/bits"

	"github.com/parquet-go/bitpack"
)

// The library's decoders allocate whatever a run claims, and leave out where a block ends. These fill a slice whose
// length has been paid for.

var errShortPage = damaged("a page holds fewer values than it claims")

// unpack takes what is missing from packed to be zeros, as some writers leave out the padding of the last run.
func unpack[T int32 | int64](into []T, packed []byte, width int) error {
	size := bitpack.ByteCount(uint(len(into) * width))
	switch {
	case width == 0:
		clear(into)
		return nil
	case size > len(packed):
		return errShortPage
	case size+bitpack.PaddingInt64 > len(packed):
		packed = append(make([]byte, 0, size+bitpack.PaddingInt64), packed[:size]...)
	}
	bitpack.Unpack(into, packed[:size], uint(width))
	return nil
}

// run is a run of the hybrid encoding: one value repeated, or else bit-packed ones.
type run struct {
	count    int
	repeated int32
	packed   []byte // Nil for a repeat. It goes on past the run.
}

// cutRun takes a run, of which no more than most values are wanted.
func cutRun(data []byte, width, most int) (r run, rest []byte, err error) {
	head, length := binary.Uvarint(data)
	if length <= 0 || head >= 1<<32 {
		return r, nil, errShortPage
	}
	data = data[length:]
	count := int(head >> 1)
	if head&1 == 1 {
		return run{count: min(8*count, most), packed: data}, data[min(count*width, len(data)):], nil
	}
	var word [4]byte
	size := (width + 7) / 8
	if size > len(data) {
		return r, nil, errShortPage
	}
	copy(word[:], data[:size])
	return run{count: min(count, most), repeated: int32(binary.LittleEndian.Uint32(word[:]))}, data[size:], nil
}

// decodeHybrid decodes the mix of repeats and bit-packing that Parquet calls RLE.
func decodeHybrid(into []int32, data []byte, width int) error {
	if width > 32 {
		return damaged("a page has values of %d bits", width)
	}
	for len(into) > 0 {
		r, rest, err := cutRun(data, width, len(into))
		if err != nil {
			return err
		}
		if r.packed == nil {
			for i := range into[:r.count] {
				into[i] = r.repeated
			}
		} else if err := unpack(into[:r.count], r.packed, width); err != nil {
			return err
		}
		into, data = into[r.count:], rest
	}
	return nil
}

// isAll says whether hybrid data starts with count repeats of a level, as it does where nothing is null.
func isAll(data []byte, level uint8, count int) bool {
	for count > 0 {
		r, rest, err := cutRun(data, bits.Len8(level), count)
		if err != nil || r.packed != nil || r.repeated != int32(level) {
			return false
		}
		count, data = count-r.count, rest
	}
	return true
}

// decodeOldBits decodes the deprecated BIT_PACKED, which fills each byte from its top.
func decodeOldBits(into []int32, data []byte, width int) {
	for i := range into {
		into[i] = 0
		for bit := i * width; bit < (i+1)*width; bit++ {
			into[i] = into[i]<<1 | int32(data[bit/8]>>(7-bit%8)&1)
		}
	}
}

// varints reads one number after another. After a fault it gives zeros.
type varints struct {
	data   []byte
	failed bool
}

func (v *varints) unsigned() uint64 {
	n, length := binary.Uvarint(v.data)
	if length <= 0 {
		v.failed = true
		return 0
	}
	v.data = v.data[length:]
	return n
}

func (v *varints) signed() int64 {
	n := v.unsigned()
	return int64(n>>1) ^ -int64(n&1)
}

// decodeDeltas decodes DELTA_BINARY_PACKED, and gives what follows it. Sums wrap around, as the writer's did.
func decodeDeltas(count int, data []byte) (values []int64, rest []byte, err error) {
	in := varints{data: data}
	blockSize := in.unsigned()
	miniblocks := in.unsigned()
	total := in.unsigned()
	first := in.signed()
	if in.failed || total != uint64(count) || miniblocks == 0 || blockSize > 1<<30 || blockSize/miniblocks < 8 {
		return nil, nil, damaged("a page of deltas has a wrong header")
	}
	values = append(make([]int64, 0, count), first)
	miniblockSize := int(blockSize / miniblocks)
	for len(values) < count {
		least := in.signed()
		if in.failed || int(miniblocks) > len(in.data) {
			return nil, nil, errShortPage
		}
		widths := in.data[:miniblocks]
		in.data = in.data[miniblocks:]
		for ; len(widths) > 0 && len(values) < count; widths = widths[1:] {
			start, width := len(values), int(widths[0])
			values = values[:min(start+miniblockSize, count)]
			if width > 64 || unpack(values[start:], in.data, width) != nil {
				return nil, nil, errShortPage
			}
			for i := start; i < len(values); i++ {
				values[i] += values[i-1] + least
			}
			in.data = in.data[min(miniblockSize*width/8, len(in.data)):]
		}
	}
	return values[:count], in.data, nil
}
