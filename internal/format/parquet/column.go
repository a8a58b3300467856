package parquet

import (
	"io"
	"sort"
	"sync"

	meta "github.com/parquet-go/parquet-go/format"
)

// columnChunk is one leaf in one row group. It finds its pages as they are asked for, and keeps each decoded until all
// its rows have been taken. It is safe for concurrent use.
type columnChunk struct {
	*leaf
	file  *io.SectionReader
	codec meta.CompressionCodec
	rows  int

	mutex      sync.Mutex
	dictionary *page
	pages      []*listedPage
	// These say how far the search for pages has come.
	offset      int64
	entriesLeft int
	rowsFound   int
}

// listedPage is a data page whose rows are known.
type listedPage struct {
	stored *storedPage
	// It has entries of the rows from first up to end. In a repeated column the first may have begun
	// on an earlier page.
	first, end int
	// starts has the first entry of each of those rows, if the column is repeated.
	starts  []int32
	decoded *page
	taken   int
}

// span is some entries of a page.
type span struct {
	*page
	from, to int
}

func newColumnChunk(file *io.SectionReader, l *leaf, stored *meta.ColumnMetaData, rows int) *columnChunk {
	offset := stored.DataPageOffset
	if 0 < stored.DictionaryPageOffset && stored.DictionaryPageOffset < offset {
		offset = stored.DictionaryPageOffset
	}
	return &columnChunk{leaf: l, file: file, codec: stored.Codec, rows: rows, offset: offset,
		entriesLeft: int(stored.NumValues)}
}

// spans gives the entries of the rows from one up to another. The caller releases each.
func (c *columnChunk) spans(from, to int, b *budget) ([]span, error) {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	// Only the next page shows whether a repeated column's row is complete.
	for c.entriesLeft > 0 && (c.rowsFound < to || c.rowsFound == to && c.repetition > 0) {
		if err := c.findPage(b); err != nil {
			return nil, err
		}
	}
	if c.rowsFound > c.rows || c.entriesLeft <= 0 && c.rowsFound < c.rows {
		return nil, damaged("its pages hold %d rows of a group of %d", c.rowsFound, c.rows)
	}
	var spans []span
	next := sort.Search(len(c.pages), func(i int) bool { return c.pages[i].end > from })
	for ; next < len(c.pages) && c.pages[next].first < to; next++ {
		listed := c.pages[next]
		if err := c.load(listed, b); err != nil {
			return nil, err
		}
		spans = append(spans, listed.take(max(from, listed.first), min(to, listed.end)))
	}
	return spans, nil
}

// decodeAhead decodes the first page of each leaf. Whatever goes wrong is met again by the chunk that needs the page.
func decodeAhead(leaves []*columnChunk) {
	defer func() { _ = recover() }()
	b := budget{spent: maxChunkCost - aheadCost}
	for _, c := range leaves {
		if c.decodeFirst(&b) != nil {
			return
		}
	}
}

func (c *columnChunk) decodeFirst(b *budget) error {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	for len(c.pages) == 0 && c.entriesLeft > 0 {
		if err := c.findPage(b); err != nil {
			return err
		}
	}
	if len(c.pages) == 0 || c.pages[0].taken > 0 {
		return nil
	}
	return c.load(c.pages[0], b)
}

func (c *columnChunk) findPage(b *budget) error {
	stored, err := readPageHeader(c.file, c.offset)
	if err != nil {
		return err
	}
	switch {
	case stored.Type == meta.DictionaryPage:
		err = c.loadDictionary(stored, b)
	case stored.count() > c.entriesLeft:
		err = damaged("a page claims more values than its column has")
	case stored.count() > 0:
		err = c.addPage(stored, b)
	}
	if err == nil {
		c.offset = stored.end()
	}
	return err
}

func (c *columnChunk) loadDictionary(stored *storedPage, b *budget) error {
	if c.dictionary != nil || len(c.pages) > 0 {
		return damaged("a dictionary is out of place")
	}
	if err := b.spend(stored.cost()); err != nil {
		return err
	}
	dictionary, err := c.decode(stored, b)
	if err == nil {
		c.dictionary = dictionary
	}
	return err
}

func (c *columnChunk) addPage(stored *storedPage, b *budget) error {
	listed := &listedPage{stored: stored, first: c.rowsFound, end: c.rowsFound + stored.count()}
	if c.repetition > 0 {
		if err := c.load(listed, b); err != nil {
			return err
		}
		if listed.decoded.repetitions[0] != 0 {
			listed.first--
		}
		if listed.first < 0 {
			return damaged("its first page starts in the middle of a row")
		}
		listed.end = listed.first + len(listed.starts)
	}
	c.pages, c.rowsFound = append(c.pages, listed), listed.end
	c.entriesLeft -= stored.count()
	return nil
}

func (c *columnChunk) load(listed *listedPage, b *budget) error {
	if listed.decoded != nil {
		return nil
	}
	if err := b.spend(listed.stored.cost()); err != nil {
		return err
	}
	decoded, err := c.decode(listed.stored, b)
	if err != nil {
		return err
	}
	listed.decoded, listed.taken = decoded, 0
	decoded.holders.Add(1)
	for i, level := range decoded.repetitions {
		if level == 0 || i == 0 {
			listed.starts = append(listed.starts, int32(i))
		}
	}
	return nil
}

func (l *listedPage) take(from, to int) span {
	taken := span{l.decoded, l.entry(from), l.entry(to)}
	taken.holders.Add(1)
	l.taken += to - from
	if l.taken >= l.end-l.first {
		l.decoded.release()
		l.decoded, l.starts = nil, nil
	}
	return taken
}

// entry is the position of a row's first entry.
func (l *listedPage) entry(row int) int {
	switch {
	case row == l.end:
		return l.decoded.count
	case l.starts != nil:
		return int(l.starts[row-l.first])
	}
	return row - l.first
}
