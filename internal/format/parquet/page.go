package parquet

import (
	"errors"
	"hash/crc32"
	"io"
	"math/bits"
	"slices"
	"sync"
	"sync/atomic"

	meta "github.com/parquet-go/parquet-go/format"

	"marceau/internal/stream"
)

// storedPage is a page in its file.
type storedPage struct {
	meta.PageHeader
	start int64 // Where its data starts.
}

// page is a decoded page, which never changes. It has an entry for each value and each gap.
type page struct {
	count int
	// definitions is nil if every entry has a value, and repetitions if the column is not repeated.
	definitions, repetitions []int32
	// values has one for each entry, unless there are indexes into it. An entry without a value has the index -1.
	values  *stream.Column
	indexes []int32
	// doubt is that of its conversion.
	doubt string
	// holders counts its column and the spans of it. The last to let go frees its indexes for another page.
	holders atomic.Int32
}

var spareIndexes = sync.Pool{New: func() any { return new([]int32) }}

// makeIndexes gives the page some, with room for all its entries.
func (p *page) makeIndexes(filled int) {
	p.indexes = slices.Grow((*spareIndexes.Get().(*[]int32))[:0], p.count)[:filled]
}

func (p *page) release() {
	if p.holders.Add(-1) == 0 && p.indexes != nil {
		spareIndexes.Put(new(p.indexes))
	}
}

func readPageHeader(file *io.SectionReader, offset int64) (*storedPage, error) {
	const mostHeader = 32 << 20 // Statistics may hold whole values.
	for room := int64(512); offset > 0 && offset < file.Size() && room <= mostHeader; room *= 16 {
		data := make([]byte, min(room, file.Size()-offset))
		if _, err := file.ReadAt(data, offset); err != nil {
			return nil, err
		}
		p := &storedPage{}
		length, err := unmarshal(data, &p.PageHeader)
		if errors.Is(err, io.ErrUnexpectedEOF) {
			continue
		}
		p.start = offset + int64(length)
		if err != nil || p.count() < 0 || p.CompressedPageSize < 0 || p.UncompressedPageSize < 0 ||
			p.end() > file.Size() {
			break
		}
		return p, nil
	}
	return nil, damaged("there is no valid page at byte %d", offset)
}

func (p *storedPage) end() int64 { return p.start + int64(p.CompressedPageSize) }

// count is the number of entries, or -1 if the header lacks it.
func (p *storedPage) count() int {
	switch {
	case p.Type == meta.DataPage && p.DataPageHeader.Valid:
		return int(p.DataPageHeader.V.NumValues)
	case p.Type == meta.DataPageV2 && p.DataPageHeaderV2.Valid:
		return int(p.DataPageHeaderV2.V.NumValues)
	case p.Type == meta.DictionaryPage && p.DictionaryPageHeader.Valid:
		return int(p.DictionaryPageHeader.V.NumValues)
	case p.Type == meta.IndexPage:
		return 0
	}
	return -1
}

func (p *storedPage) cost() int {
	return int(max(p.CompressedPageSize, p.UncompressedPageSize)) + p.count()*valueCost
}

// scratch holds a page's bytes while it is decoded.
type scratch struct{ packed, unpacked []byte }

var scratches = sync.Pool{New: func() any { return &scratch{} }}

func sized(buffer []byte, size int) []byte { return slices.Grow(buffer[:0], size)[:size] }

// read gives a page's bytes. Levels are those that version 2 keeps apart, without compression.
func (c *columnChunk) read(p *storedPage, s *scratch) (levels, data []byte, err error) {
	s.packed = sized(s.packed, int(p.CompressedPageSize))
	if _, err := c.file.ReadAt(s.packed, p.start); err != nil {
		return nil, nil, err
	}
	if p.CRC != 0 && crc32.ChecksumIEEE(s.packed) != uint32(p.CRC) {
		return nil, nil, damaged("the page at byte %d does not match its checksum", p.start)
	}
	data, compressed := s.packed, c.codec != meta.Uncompressed
	if v2 := &p.DataPageHeaderV2.V; p.Type == meta.DataPageV2 {
		size := int(v2.RepetitionLevelsByteLength) + int(v2.DefinitionLevelsByteLength)
		if min(v2.RepetitionLevelsByteLength, v2.DefinitionLevelsByteLength) < 0 ||
			size > min(len(data), int(p.UncompressedPageSize)) {
			return nil, nil, errShortPage
		}
		levels, data = data[:size], data[size:]
		compressed = compressed && (v2.IsCompressed.V || !v2.IsCompressed.Valid)
	}
	if !compressed || len(data) == 0 {
		return levels, data, nil
	}
	s.unpacked = sized(s.unpacked, int(p.UncompressedPageSize)-len(levels))
	return levels, s.unpacked, decompress(c.codec, s.unpacked, data)
}

// decode decodes a data page or a dictionary.
func (c *columnChunk) decode(stored *storedPage, b *budget) (*page, error) {
	s := scratches.Get().(*scratch)
	defer scratches.Put(s)
	levels, data, err := c.read(stored, s)
	if err != nil {
		return nil, err
	}
	p, encoding := &page{count: stored.count()}, meta.Plain
	switch stored.Type {
	case meta.DataPage:
		encoding = stored.DataPageHeader.V.Encoding
		data, err = p.cutLevels(c.levels, &stored.DataPageHeader.V, data)
	case meta.DataPageV2:
		encoding = stored.DataPageHeaderV2.V.Encoding
		split := stored.DataPageHeaderV2.V.RepetitionLevelsByteLength
		err = p.setLevels(c.levels, storedLevels{data: levels[:split]}, storedLevels{data: levels[split:]})
	}
	if err != nil {
		return nil, err
	}
	filled := p.count
	for _, level := range p.definitions {
		if level != int32(c.definition) {
			filled--
		}
	}
	//nolint:staticcheck // The older name is what many files have.
	if filled > 0 && (encoding == meta.PlainDictionary || encoding == meta.RLEDictionary) {
		err = p.setIndexes(c.dictionary, data, filled)
	} else {
		err = p.setValues(c.leaf, encoding, data, filled, b)
	}
	if err == nil && filled < p.count {
		p.spread(int32(c.definition))
	}
	return p, err
}

// storedLevels is the levels of one kind that a page has.
type storedLevels struct {
	data    []byte
	oldBits bool
}

// cutLevels takes the levels at the start of a page of version 1.
func (p *page) cutLevels(most levels, header *meta.DataPageHeader, data []byte) ([]byte, error) {
	repetitions, data, err := cutLevels(data, most.repetition, header.RepetitionLevelEncoding, p.count)
	if err != nil {
		return nil, err
	}
	definitions, data, err := cutLevels(data, most.definition, header.DefinitionLevelEncoding, p.count)
	if err != nil {
		return nil, err
	}
	return data, p.setLevels(most, repetitions, definitions)
}

func cutLevels(data []byte, most uint8, encoding meta.Encoding, count int) (l storedLevels, rest []byte, err error) {
	size := (count*bits.Len8(most) + 7) / 8
	switch {
	case most == 0:
		return l, data, nil
	case encoding == meta.RLE:
		l.data, rest, err = cutSized(data)
		return l, rest, err
	case encoding == meta.BitPacked && size <= len(data):
		return storedLevels{data[:size], true}, data[size:], nil
	}
	return l, nil, damaged("a page's levels cannot be read")
}

func (p *page) setLevels(most levels, repetitions, definitions storedLevels) (err error) {
	if most.repetition > 0 {
		p.repetitions, err = repetitions.decode(most.repetition, p.count)
	}
	if err != nil || most.definition == 0 || !definitions.oldBits && isAll(definitions.data, most.definition, p.count) {
		return err
	}
	p.definitions, err = definitions.decode(most.definition, p.count)
	return err
}

func (l storedLevels) decode(most uint8, count int) ([]int32, error) {
	decoded := make([]int32, count)
	if l.oldBits {
		decodeOldBits(decoded, l.data, bits.Len8(most))
	} else if err := decodeHybrid(decoded, l.data, bits.Len8(most)); err != nil {
		return nil, err
	}
	if !allBelow(decoded, int(most)+1) {
		return nil, damaged("a page has a level that its column cannot have")
	}
	return decoded, nil
}

func allBelow(numbers []int32, limit int) bool {
	for _, n := range numbers {
		if uint(uint32(n)) >= uint(limit) {
			return false
		}
	}
	return true
}

func (p *page) setIndexes(dictionary *page, data []byte, filled int) error {
	if dictionary == nil || len(data) == 0 {
		return damaged("a page lacks its dictionary or its indexes")
	}
	p.values = dictionary.values
	p.doubt = dictionary.doubt
	p.makeIndexes(filled)
	if err := decodeHybrid(p.indexes, data[1:], int(data[0])); err != nil {
		return err
	}
	if !allBelow(p.indexes, dictionary.count) {
		return damaged("a page points outside its dictionary")
	}
	return nil
}

func (p *page) setValues(l *leaf, encoding meta.Encoding, data []byte, filled int, b *budget) error {
	stored, err := l.decodeValues(encoding, data, filled, b)
	if err != nil {
		return err
	}
	p.values = new(l.convert(stored, &p.doubt))
	if filled < p.count {
		p.indexes = make([]int32, filled, p.count)
		for i := range p.indexes {
			p.indexes[i] = int32(i)
		}
	}
	return nil
}

// spread moves the indexes apart, to leave the gaps.
func (p *page) spread(filledLevel int32) {
	last := len(p.indexes) - 1
	p.indexes = p.indexes[:p.count]
	for i, level := range slices.Backward(p.definitions) {
		if level == filledLevel {
			p.indexes[i] = p.indexes[last]
			last--
		} else {
			p.indexes[i] = -1
		}
	}
}

// value boxes an entry's value.
func (p *page) value(entry int) any {
	if p.indexes != nil {
		entry = int(p.indexes[entry])
	}
	if entry < 0 {
		return nil
	}
	return p.values.Value(entry)
}
