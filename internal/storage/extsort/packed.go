package extsort

import (
	"runtime"

	"marceau/internal/stream"
	"marceau/internal/value"
)

// packed is rows whose keys are encoded, so that sorting them compares only bytes and cannot fail.
type packed struct {
	blocks []*block
	// entries has the place of each row: its block's number above its offset.
	entries []value.SortEntry
	types   keyTypes
	// open is the number, plus one, of the block that takes the rows that come alone.
	open int
}

const (
	offsetBits = 32
	// openSize is the size at which a block that is still growing is left for a new one.
	openSize = 256 << 10
	// entriesSize is the bytes that it takes to sort a row.
	entriesSize = 32
)

func (p *packed) at(place int) (*block, int) {
	return p.blocks[place>>offsetBits], place & (1<<offsetBits - 1)
}

func (p *packed) key(place int) string {
	k, offset := p.at(place)
	key, _ := k.keyAt(offset)
	return key
}

func (p *packed) row(place int) stream.Row {
	k, offset := p.at(place)
	return k.row(offset)
}

// reserve makes room for the entries of some more rows.
func (p *packed) reserve(t *value.Thread, rows int) {
	if len(p.entries)+rows > cap(p.entries) {
		value.CheckSize(len(p.entries), entriesSize)
		p.entries = value.Moved(t, p.entries, 2*len(p.entries)+max(rows, 8))
	}
}

func (p *packed) addEntry(number, offset int) {
	p.entries = append(p.entries, value.SortEntry{Index: number<<offsetBits | offset})
}

// begin starts a row in the open block, which it gives.
func (p *packed) begin(key []byte) *block {
	if p.open == 0 || len(p.blocks[p.open-1].data) > openSize {
		p.blocks = append(p.blocks, &block{})
		p.open = len(p.blocks)
	}
	k := p.blocks[p.open-1]
	p.addEntry(p.open-1, len(k.data))
	k.addKey(key)
	return k
}

// packedChunk is some rows, in the order in which they are to come out.
type packedChunk struct {
	*packed
	order []value.SortEntry
}

// Fill implements stream.Chunk.
func (c packedChunk) Fill(b *stream.Batch) {
	model := c.firstOfCells()
	if model == nil {
		rows := make(stream.RowChunk, len(c.order))
		for i, e := range c.order {
			rows[i] = c.row(e.Index)
		}
		rows.Fill(b)
		return
	}
	b.Reset(model.shape, model.width, stream.Values)
	for i, e := range c.order {
		if i%prefetchLength == 0 {
			c.prefetch(c.order[i:min(i+prefetchLength, len(c.order))])
		}
		k, offset := c.at(e.Index)
		cells, boxed, origin := k.open(offset)
		if boxed || k.shape != model.shape || k.width != model.width {
			b.AddOdd(k.row(offset), nil)
			continue
		}
		for j := range b.Columns {
			cells = cutInto(&b.Columns[j], cells, k.aside)
		}
		b.Files, b.Lines = append(b.Files, origin.File), append(b.Lines, origin.Line)
	}
}

func (c packedChunk) firstOfCells() *block {
	for _, e := range c.order {
		k, offset := c.at(e.Index)
		if _, boxed, _ := k.open(offset); !boxed {
			return k
		}
	}
	return nil
}

// prefetch is Rows.prefetch for rows that are packed.
func (p *packed) prefetch(entries []value.SortEntry) {
	const cacheLine = 64
	var sum byte
	for _, e := range entries {
		k, offset := p.at(e.Index)
		last := len(k.data) - 1
		sum += k.data[offset] + k.data[min(offset+cacheLine, last)] + k.data[min(offset+2*cacheLine, last)]
	}
	runtime.KeepAlive(sum)
}

// prefetchKeys is prefetch for keys alone.
func (p *packed) prefetchKeys(entries []value.SortEntry) {
	var sum byte
	for _, e := range entries {
		k, offset := p.at(e.Index)
		sum += k.data[offset]
	}
	runtime.KeepAlive(sum)
}
