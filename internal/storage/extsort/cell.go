package extsort

import (
	"encoding/binary"
	"math"
	"math/bits"
	"strings"

	"marceau/internal/stream"
	"marceau/internal/types/datetime"
	"marceau/internal/value"
)

// A cell is a value as bytes that sort as it does among others of its type. It starts with a tag.
const (
	endTag       = iota // After the last item of a tuple.
	noneFirstTag        // None in a descending sort, where it has to come last too.
	falseTag
	trueTag
	floatTag
	textTag        // Text follows, then a zero.
	countedTextTag // Two bytes of length follow, then text. It is quicker to read, but does not sort.
	tupleTag
	dateTag
	timeTag
	asideTag // A position among the values that are kept as they are.
	// zeroTag is an int's, plus the number of bytes that follow, or minus that for a negative one.
	zeroTag     = 32
	noneLastTag = 0xff
)

func appendInt(data []byte, n int) []byte {
	size := (bits.Len64(uint64(n^n>>63)) + 7) / 8
	tag := zeroTag + size
	if n < 0 {
		tag = zeroTag - 1 - size
	}
	data = binary.BigEndian.AppendUint64(append(data, byte(tag)), uint64(n)<<(64-8*size))
	return data[:len(data)-8+size]
}

func cutInt(data string) (n int, rest string) {
	size := int(data[0]) - zeroTag
	if size < 0 {
		n, size = -1, -1-size
	}
	for i := range size {
		n = n<<8 | int(data[1+i])
	}
	return n, data[1+size:]
}

const signBit = 1 << 63

func appendFloat(data []byte, f float64) []byte {
	rank := math.Float64bits(f) ^ signBit
	if math.Signbit(f) {
		rank = ^math.Float64bits(f)
	}
	return binary.BigEndian.AppendUint64(append(data, floatTag), rank)
}

func cutFloat(data string) (f float64, rest string) {
	rank := binary.BigEndian.Uint64([]byte(data[1:9]))
	if rank&signBit == 0 {
		return math.Float64frombits(^rank), data[9:]
	}
	return math.Float64frombits(rank ^ signBit), data[9:]
}

// fitsCell turns away text that may be shared by many rows, or that holds the zero that ends it.
func fitsCell(text string) bool { return len(text) < largeSize && strings.IndexByte(text, 0) < 0 }

func appendText(data []byte, text string) []byte {
	return append(append(append(data, textTag), text...), 0)
}

func appendCountedText(data []byte, text string) []byte {
	return append(append(data, countedTextTag, byte(len(text)), byte(len(text)>>8)), text...)
}

func cutCountedText(data string) (text, rest string) {
	end := 3 + int(data[1]) + int(data[2])<<8
	return data[3:end], data[end:]
}

func cutText(data string) (text, rest string) {
	end := strings.IndexByte(data, 0)
	return data[1:end], data[end+1:]
}

// cutValue boxes the cell that data starts with.
func cutValue(data string, aside []any) (v any, rest string) {
	switch tag := data[0]; tag {
	case noneFirstTag, noneLastTag:
		return nil, data[1:]
	case falseTag, trueTag:
		return tag == trueTag, data[1:]
	case floatTag:
		return cutFloat(data)
	case textTag:
		return cutText(data)
	case countedTextTag:
		return cutCountedText(data)
	case tupleTag:
		return cutItems(data[1:])
	case dateTag:
		ordinal, rest := cutInt(data[1:])
		return datetime.Date{Ordinal: ordinal}.Boxed(), rest
	case timeTag:
		ordinal, rest := cutInt(data[1:])
		micros, rest := cutInt(rest)
		return datetime.DateTime{Date: datetime.Date{Ordinal: ordinal}, Time: datetime.Time{Micros: micros}}, rest
	case asideTag:
		position, rest := cutInt(data[1:])
		return aside[position], rest
	}
	return cutInt(data)
}

func cutItems(data string) (items value.Tuple, rest string) {
	for data[0] != endTag {
		var item any
		item, data = cutValue(data, nil)
		items = append(items, item)
	}
	return items, data[1:]
}

// cutInto is cutValue for a cell that goes at the end of a column.
func cutInto(column *stream.Column, data string, aside []any) (rest string) {
	switch tag := data[0]; {
	case column.Kind == stream.Strs && tag == countedTextTag:
		text, rest := cutCountedText(data)
		column.AppendStr(text)
		return rest
	case column.Kind == stream.Strs && tag == textTag:
		text, rest := cutText(data)
		column.AppendStr(text)
		return rest
	case tag > asideTag && tag != noneLastTag:
		n, rest := cutInt(data)
		column.AppendInt(n)
		return rest
	case tag == floatTag:
		f, rest := cutFloat(data)
		column.AppendFloat(f)
		return rest
	}
	v, rest := cutValue(data, aside)
	column.Append(v)
	return rest
}
