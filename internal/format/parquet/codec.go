package parquet

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"sync"

	"github.com/andybalholm/brotli"
	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/snappy"
	"github.com/klauspost/compress/zstd"
	meta "github.com/parquet-go/parquet-go/format"
	"github.com/pierrec/lz4/v4"
)

var errWrongSize = errors.New("the size is not the one claimed")

var zstdDecoder = sync.OnceValues(func() (*zstd.Decoder, error) {
	return zstd.NewReader(nil, zstd.WithDecoderConcurrency(0), zstd.WithDecodeAllCapLimit(true))
})

// decompress fills all of into, or fails.
func decompress(codec meta.CompressionCodec, into, packed []byte) error {
	var err error
	switch codec {
	case meta.Snappy:
		err = decodeSnappy(into, packed)
	case meta.Gzip:
		err = decodeGzip(into, packed)
	case meta.Brotli:
		err = readExactly(into, brotli.NewReader(bytes.NewReader(packed)))
	case meta.Zstd:
		err = decodeZstd(into, packed)
	case meta.Lz4Raw:
		err = decodeLZ4(into, packed)
	case meta.Lz4:
		// Writers never agreed on what this codec is.
		if decodeHadoopLZ4(into, packed) != nil && decodeLZ4(into, packed) != nil {
			err = readExactly(into, lz4.NewReader(bytes.NewReader(packed)))
		}
	default:
		return fmt.Errorf("it is compressed with %s, which marceau cannot read", codecName(codec))
	}
	if err != nil {
		return damaged("a page is not valid %s", codec)
	}
	return nil
}

func codecName(codec meta.CompressionCodec) string {
	if codec == meta.LZO {
		return "LZO"
	}
	return fmt.Sprintf("codec %d", int(codec))
}

func decodeSnappy(into, packed []byte) error {
	if size, err := snappy.DecodedLen(packed); err != nil || size != len(into) {
		return errWrongSize
	}
	_, err := snappy.Decode(into, packed)
	return err
}

func decodeGzip(into, packed []byte) error {
	unpacked, err := gzip.NewReader(bytes.NewReader(packed))
	if err != nil {
		return err
	}
	return readExactly(into, unpacked)
}

func decodeZstd(into, packed []byte) error {
	decoder, err := zstdDecoder()
	if err != nil {
		return err
	}
	unpacked, err := decoder.DecodeAll(packed, into[:0])
	if err == nil && len(unpacked) != len(into) {
		return errWrongSize
	}
	copy(into, unpacked) // They are usually the same memory.
	return err
}

func decodeLZ4(into, packed []byte) error {
	size, err := lz4.UncompressBlock(packed, into)
	if err == nil && size != len(into) {
		return errWrongSize
	}
	return err
}

// decodeHadoopLZ4 reads blocks that each follow their two sizes.
func decodeHadoopLZ4(into, packed []byte) error {
	for len(packed) >= 8 {
		size, packedSize := int(binary.BigEndian.Uint32(packed)), int(binary.BigEndian.Uint32(packed[4:]))
		packed = packed[8:]
		if size > len(into) || packedSize > len(packed) {
			return errWrongSize
		}
		if err := decodeLZ4(into[:size], packed[:packedSize]); err != nil {
			return err
		}
		into, packed = into[size:], packed[packedSize:]
	}
	if len(into) > 0 || len(packed) > 0 {
		return errWrongSize
	}
	return nil
}

// readExactly reads on to the end, where a checksum may be.
func readExactly(into []byte, unpacked io.Reader) error {
	if _, err := io.ReadFull(unpacked, into); err != nil {
		return err
	}
	if _, err := io.ReadFull(unpacked, make([]byte, 1)); !errors.Is(err, io.EOF) {
		return errWrongSize
	}
	return nil
}
