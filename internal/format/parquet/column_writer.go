package parquet

import (
	"hash/crc32"
	"math/bits"
	"slices"

	"github.com/klauspost/compress/s2"
	"github.com/parquet-go/parquet-go/encoding/rle"
	"github.com/parquet-go/parquet-go/encoding/thrift"
	meta "github.com/parquet-go/parquet-go/format"
)

const (
	pageSize = 1 << 20
	// A dictionary is given up, for the rest of its row group, once it has so many values or bytes.
	dictionaryValues, dictionarySize = 1 << 14, 1 << 20
)

// columnWriter gathers one leaf of a row group.
type columnWriter struct {
	storage
	most levels
	path []string

	// The page in hand has plain values, or else indexes.
	definitions, repetitions []uint8
	plain                    []byte
	indexes                  []int32

	known      map[string]int32
	dictionary []byte
	indexing   bool

	pages     []byte
	described meta.ColumnMetaData
}

func newColumnWriter(stored storage, most levels, path []string) *columnWriter {
	c := &columnWriter{storage: stored, most: most, path: path, known: map[string]int32{}}
	c.startChunk()
	return c
}

func (c *columnWriter) startChunk() {
	clear(c.known)
	c.dictionary = c.dictionary[:0]
	c.pages = nil
	c.indexing = c.physical != meta.Boolean
	c.described = meta.ColumnMetaData{Type: c.physical, PathInSchema: c.path, Codec: meta.Snappy,
		Encoding: []meta.Encoding{meta.Plain, meta.RLE}}
}

func (c *columnWriter) addLevels(at levels) {
	c.definitions = append(c.definitions, at.definition)
	if c.most.repetition > 0 {
		c.repetitions = append(c.repetitions, at.repetition)
	}
}

func (c *columnWriter) add(v any, repetition uint8) {
	c.addLevels(levels{c.most.definition, repetition})
	c.plain = c.encode(c.plain, v)
	if !c.indexing {
		return
	}
	index, known := c.known[string(c.plain)]
	if !known {
		index = int32(len(c.known))
		c.known[string(c.plain)], c.dictionary = index, append(c.dictionary, c.plain...)
	}
	c.indexes, c.plain = append(c.indexes, index), c.plain[:0]
}

func (c *columnWriter) pageSize() int { return len(c.definitions) + len(c.plain) + 4*len(c.indexes) }

func (c *columnWriter) size() int { return c.pageSize() + len(c.dictionary) + len(c.pages) }

// endRow ends the page if it is full. Pages hold whole rows.
func (c *columnWriter) endRow() error {
	givesUp := c.indexing && (len(c.known) >= dictionaryValues || len(c.dictionary) >= dictionarySize)
	if !givesUp && c.pageSize() < pageSize {
		return nil
	}
	c.indexing = c.indexing && !givesUp
	return c.endPage()
}

func (c *columnWriter) endPage() error {
	if len(c.definitions) == 0 {
		return nil
	}
	header := meta.DataPageHeader{NumValues: int32(len(c.definitions)), Encoding: meta.Plain,
		DefinitionLevelEncoding: meta.RLE, RepetitionLevelEncoding: meta.RLE}
	for _, level := range c.definitions {
		if level != c.most.definition {
			header.Statistics.NullCount++
		}
	}
	if len(c.indexes) > 0 {
		header.Encoding = meta.RLEDictionary
	}
	data, err := c.pageData()
	if err != nil {
		return err
	}
	c.described.NumValues += int64(header.NumValues)
	c.described.Statistics.NullCount += header.Statistics.NullCount
	c.definitions = c.definitions[:0]
	c.repetitions = c.repetitions[:0]
	c.plain = c.plain[:0]
	c.indexes = c.indexes[:0]
	page, err := c.pack(meta.PageHeader{Type: meta.DataPage, DataPageHeader: thrift.New(header)}, data)
	c.pages = append(c.pages, page...)
	return err
}

func (c *columnWriter) pageData() ([]byte, error) {
	data, err := appendLevels(nil, c.repetitions, c.most.repetition)
	if err != nil {
		return nil, err
	}
	data, err = appendLevels(data, c.definitions, c.most.definition)
	switch {
	case err != nil:
		return nil, err
	case len(c.indexes) > 0:
		// Some readers refuse a width of zero.
		width := max(1, bits.Len(uint(len(c.known)-1)))
		runs, err := (&rle.Encoding{BitWidth: width}).EncodeInt32(nil, c.indexes)
		return append(append(data, byte(width)), runs...), err
	case c.physical == meta.Boolean:
		packed := make([]byte, (len(c.plain)+7)/8)
		for i, truth := range c.plain {
			packed[i/8] |= truth << (i % 8)
		}
		return append(data, packed...), nil
	}
	return append(data, c.plain...), nil
}

func appendLevels(data []byte, levels []uint8, most uint8) ([]byte, error) {
	if most == 0 {
		return data, nil
	}
	runs, err := (&rle.Encoding{BitWidth: bits.Len8(most)}).EncodeLevels(nil, levels)
	return appendSized(data, string(runs)), err
}

// pack gives a page as it is stored. Its checksum lets a reader see damage.
func (c *columnWriter) pack(header meta.PageHeader, data []byte) ([]byte, error) {
	packed := s2.EncodeSnappy(nil, data)
	header.UncompressedPageSize, header.CompressedPageSize = int32(len(data)), int32(len(packed))
	header.CRC = int32(crc32.ChecksumIEEE(packed))
	head, err := marshal(&header)
	c.described.TotalUncompressedSize += int64(len(head) + len(data))
	c.described.TotalCompressedSize += int64(len(head) + len(packed))
	return append(head, packed...), err
}

// endChunk gives all the pages, and describes them as written at an offset.
func (c *columnWriter) endChunk(offset int64) (data []byte, described meta.ColumnMetaData, err error) {
	err = c.endPage()
	if err == nil && len(c.known) > 0 {
		header := meta.DictionaryPageHeader{NumValues: int32(len(c.known)), Encoding: meta.Plain}
		data, err = c.pack(meta.PageHeader{Type: meta.DictionaryPage, DictionaryPageHeader: thrift.New(header)},
			c.dictionary)
		c.described.DictionaryPageOffset = offset
		c.described.Encoding = append(c.described.Encoding, meta.RLEDictionary)
	}
	c.described.DataPageOffset = offset + int64(len(data))
	data, described = slices.Concat(data, c.pages), c.described
	c.startChunk()
	return data, described, err
}
