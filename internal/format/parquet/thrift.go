package parquet

import (
	"encoding/binary"
	"errors"
	"fmt"
	"io"

	"github.com/parquet-go/parquet-go/encoding/thrift"
)

// The types of Thrift's compact protocol.
const (
	thriftStop = iota
	thriftTrue
	thriftFalse
	thriftByte
	thriftI16
	thriftI32
	thriftI64
	thriftDouble
	thriftBinary
	thriftList
	thriftSet
	thriftMap
	thriftStruct
)

const maxThriftDepth = 32

var errMalformedThrift = errors.New("it is malformed")

// unmarshal decodes the struct at the start of data, and gives its length. The error is io.ErrUnexpectedEOF if data
// ends too soon. The library allocates whatever a list claims, and recurses without limit, so the bytes are
// measured first.
func unmarshal(data []byte, into any) (length int, err error) {
	m := measurer{data: data}
	m.value(thriftStruct, 0)
	if m.err != nil {
		return 0, m.err
	}
	length = len(data) - len(m.data)
	if err := thrift.Unmarshal(new(thrift.CompactProtocol), data[:length], into); err != nil {
		return 0, errMalformedThrift
	}
	return length, nil
}

func marshal(v any) ([]byte, error) { return thrift.Marshal(new(thrift.CompactProtocol), v) }

// measurer steps over Thrift values. After a fault it reads zeros, which end every struct and list.
type measurer struct {
	data    []byte
	structs int // How many were items of lists.
	err     error
}

func (m *measurer) fail(err error) {
	if m.err == nil {
		m.data, m.err = nil, err
	}
}

func (m *measurer) skip(count uint64) {
	if count > uint64(len(m.data)) {
		m.fail(io.ErrUnexpectedEOF)
		return
	}
	m.data = m.data[count:]
}

func (m *measurer) byte() (b byte) {
	if len(m.data) > 0 {
		b = m.data[0]
	}
	m.skip(1)
	return b
}

func (m *measurer) varint() uint64 {
	n, length := binary.Uvarint(m.data)
	if length <= 0 {
		m.fail(io.ErrUnexpectedEOF)
		return 0
	}
	m.data = m.data[length:]
	return n
}

func (m *measurer) value(typ byte, depth int) {
	if depth > maxThriftDepth {
		m.fail(errMalformedThrift)
		return
	}
	switch typ {
	case thriftTrue, thriftFalse, thriftByte:
		m.skip(1)
	case thriftI16, thriftI32, thriftI64:
		m.varint()
	case thriftDouble:
		m.skip(8)
	case thriftBinary:
		m.skip(m.varint())
	case thriftList, thriftSet:
		m.list(depth)
	case thriftStruct:
		m.fields(depth)
	default: // Parquet has no maps.
		m.fail(errMalformedThrift)
	}
}

func (m *measurer) list(depth int) {
	head := m.byte()
	count, typ := uint64(head>>4), head&0xf
	if count == 0xf {
		count = m.varint()
	}
	for ; count > 0 && m.err == nil; count-- {
		m.value(typ, depth+1)
		if typ == thriftStruct {
			m.structs++
		}
		if m.structs > maxFooterEntries {
			m.fail(fmt.Errorf("it has more than the limit of %d entries", maxFooterEntries))
		}
	}
}

func (m *measurer) fields(depth int) {
	for head := m.byte(); head != thriftStop; head = m.byte() {
		if head>>4 == 0 {
			m.varint() // The field's number is written out.
		}
		// A bool field has its value in its type.
		if typ := head & 0xf; typ != thriftTrue && typ != thriftFalse {
			m.value(typ, depth+1)
		}
	}
}
